#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include "shared/base/result.h"
#include "shared/base/time.h"
#include "shared/protocol/client_messages.h"
#include "shared/protocol/netchan.h"

namespace bulkhead {

// The client's end of a connection: the handshake, and then the netchan. It knows nothing of levels.
//
//   getchallenge ─▶ challenge N p=34,36 ─▶ connect 36 QPORT N "USERINFO" … ─▶ client_connect [dlserver=URL]
class Connection {
 public:
  using Send = std::function<void(ByteView packet)>;

  static constexpr Duration kHandshakePatience = std::chrono::seconds(12);

  struct Received {
    enum class Kind { kNothing, kAdmitted, kMessages };

    Kind kind = Kind::kNothing;
    Netchan::Incoming packet{};
  };

  // It speaks `protocol` if the server offers that, and otherwise 34.
  Connection(Send send, std::uint16_t qport, Time now, int protocol = Dialect::kOriginal,
             bool offers_extensions = false)
      : send_(std::move(send)),
        qport_(qport),
        protocol_(protocol),
        offers_extensions_(offers_extensions),
        heard_at_(now) {}

  // Once it is established.
  const Dialect& dialect() const { return dialect_; }
  // The server names its revision only with the level.
  void settle_on(int revision) { dialect_.revision = std::min(dialect_.revision, revision); }
  bool established() const { return stage_ == Stage::kEstablished; }
  Time heard_at() const { return heard_at_; }
  const std::string& download_url() const { return download_url_; }

  // Sends what the handshake is due to send. An error says that it has failed.
  Status shake_hands(Time now, std::string_view userinfo);
  // Takes a packet from the server's address. An error is a refusal, in the server's words.
  Result<Received> receive(ByteView packet, Time now);

  // These are reliable, and go with a later packet. A setting goes only where the dialect has them.
  void send_setting(SettingMessage::Name name, int value);
  void send_command(std::string_view text);
  void send_userinfo(std::string_view userinfo);

  // Returns the number of the packet.
  std::uint32_t send_move(const UserCmd& move, std::int32_t last_frame, Time now);
  // Sends a packet without a move, if there is something to say or the server needs a sign of life.
  // While `moving`, what is to be said waits for the next move.
  void keep_alive(Time now, bool moving);
  // Says so several times, since nobody waits for the answer.
  void say_goodbye();

 private:
  enum class Stage { kChallenging, kConnecting, kEstablished };

  Result<Received> hear(std::string_view text);
  void send_reliably(const ClientMessage& message);
  void transmit(ByteView unreliable);

  Send send_;
  std::uint16_t qport_;
  int protocol_;
  bool offers_extensions_;
  Dialect dialect_;
  Stage stage_ = Stage::kChallenging;
  Time heard_at_, sent_at_ = Time::min();
  std::int64_t challenge_ = 0;
  std::string userinfo_, download_url_;
  Netchan channel_{Netchan::End::kClient};
  MoveMessage moves_;
  bool owes_receipt_ = false;  // For a reliable block, after which the server holds back the next.
};

}  // namespace bulkhead
