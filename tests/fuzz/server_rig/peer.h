#pragma once

#include <map>
#include <string>

#include "shared/protocol/frame.h"
#include "shared/protocol/netchan.h"

namespace bulkhead::fuzz {

// A client's end of a connection. It does nothing of its own accord, and expects all that it is sent to
// parse.
class Peer {
 public:
  static constexpr std::uint16_t kQport = 7;

  explicit Peer(int protocol)
      : channel_(Netchan::End::kClient, kQport, extended(Dialect::newest(protocol))) {}

  const Dialect& dialect() const { return channel_.dialect(); }
  void receive(ByteView packet);

  std::string connect_request(std::string_view userinfo);
  std::vector<Bytes> packets(ByteView payload);

  std::int32_t load_id() const { return load_id_; }
  // -1 until it has had one.
  std::int32_t last_frame() const { return last_frame_; }

 private:
  static Dialect extended(Dialect dialect) {
    dialect.has_extensions = true;
    return dialect;
  }

  void read_messages(ByteView messages);
  void read_message(Reader& in);

  Netchan channel_;
  bool expects_admission_ = false;
  bool is_lost_ = false;  // An input has connected in its name, perhaps in another dialect.
  std::string challenge_;
  std::int32_t load_id_ = 0, last_frame_ = -1;
  std::map<int, Frame> frames_;
};

}  // namespace bulkhead::fuzz
