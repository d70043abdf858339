#include "host/client/session/connection.h"

#include <utility>

#include "shared/base/text.h"
#include "shared/console/tokens.h"

namespace bulkhead {
namespace {

constexpr Duration kResendInterval = std::chrono::seconds(1);
constexpr Duration kKeepAliveInterval = std::chrono::milliseconds(200);
constexpr std::size_t kLongestCommand = 1000;
constexpr std::size_t kMostBacklog = 64 << 10;  // A server can stuff commands faster than it takes them.

bool offers(const Words& challenge, int protocol) {
  return std::ranges::any_of(challenge.list, [&](const std::string& word) {
    return word.starts_with("p=") &&
           fmt::format(",{},", word.substr(2)).find(fmt::format(",{},", protocol)) != word.npos;
  });
}

}  // namespace

Status Connection::shake_hands(Time now, std::string_view userinfo) {
  if (established()) return kOk;
  if (now - heard_at_ > kHandshakePatience) return fail("it does not answer; check the address and the port");
  if (now < sent_at_ + kResendInterval) return kOk;
  sent_at_ = now;
  userinfo_ = userinfo;
  const std::string request =
      stage_ == Stage::kChallenging
          ? "getchallenge"
          : fmt::format("connect {} {} {} \"{}\"{}", dialect_.version, dialect_.qport_from(qport_),
                        challenge_, userinfo, dialect_.options());
  send_(as_bytes(fmt::format("{}{}\n", kConnectionless, request)));
  return kOk;
}

Result<Connection::Received> Connection::receive(ByteView packet, Time now) {
  if (const std::string_view text = as_text(packet); text.starts_with(kConnectionless)) {
    const Stage before = stage_;
    Result<Received> heard = hear(text.substr(kConnectionless.size()));
    if (stage_ != before) {
      heard_at_ = now;
      sent_at_ = Time::min();
    }
    return heard;
  }
  const bool parity = channel_.received().parity;
  const std::optional<Netchan::Incoming> incoming = established() ? channel_.receive(packet) : std::nullopt;
  if (!incoming) return Received{};
  heard_at_ = now;
  owes_receipt_ = owes_receipt_ || channel_.received().parity != parity;
  channel_.acknowledge(channel_.received());
  return Received{Received::Kind::kMessages, *incoming};
}

Result<Connection::Received> Connection::hear(std::string_view text) {
  text = text.substr(0, text.find('\0'));
  const Words words = split_words(text);
  if (stage_ == Stage::kChallenging && words[0] == "challenge") {
    challenge_ = parse_number<std::int64_t>(words[1]).value_or(0);
    if (offers(words, protocol_)) dialect_ = Dialect::newest(protocol_);
    dialect_.has_extensions = offers_extensions_;
    stage_ = Stage::kConnecting;
  } else if (stage_ == Stage::kConnecting && words[0] == "print") {
    return fail("it says: {}", trim(text.substr(words[0].size())));
  } else if (stage_ == Stage::kConnecting && words[0] == "client_connect") {
    // Not from the words, where the // of a URL could start a comment.
    constexpr std::string_view kKey = " dlserver=";
    if (const std::size_t at = text.find(kKey); at != text.npos) {
      const std::string_view rest = text.substr(at + kKey.size());
      download_url_ = rest.substr(0, rest.find_first_of(" \n"));
    }
    if (std::ranges::count(words.list, "nc=0") > 0) dialect_.has_fragments = false;
    if (std::ranges::count(words.list, Dialect::kExtensionWord) == 0) dialect_.has_extensions = false;
    channel_ = Netchan(Netchan::End::kClient, dialect_.qport_from(qport_), dialect_);
    stage_ = Stage::kEstablished;
    return Received{Received::Kind::kAdmitted};
  }
  return Received{};
}

void Connection::send_command(std::string_view text) {
  send_reliably(CommandMessage{text.substr(0, kLongestCommand)});
}

void Connection::send_setting(SettingMessage::Name name, int value) {
  if (dialect_.has_settings()) send_reliably(SettingMessage{name, static_cast<std::int16_t>(value)});
}

void Connection::send_userinfo(std::string_view userinfo) {
  if (!established() || userinfo == userinfo_) return;
  userinfo_ = userinfo;
  send_reliably(UserinfoMessage{userinfo});
}

void Connection::send_reliably(const ClientMessage& message) {
  if (!established() || channel_.backlog() > kMostBacklog) return;
  Writer out;
  write_client_message(out, message, dialect_);
  channel_.send_reliably(out.view());
}

std::uint32_t Connection::send_move(const UserCmd& move, std::int32_t last_frame, Time now) {
  sent_at_ = now;
  moves_ = {last_frame, {moves_.moves[1], moves_.moves[2], move}, channel_.next_sequence()};
  Writer out;
  if (dialect_.has_move_batches() && std::ranges::all_of(moves_.moves, fits_in_batch)) {
    write_client_message(
        out, MoveBatches{last_frame, {moves_.moves.begin(), moves_.moves.end()}, {1, 1, 1}, 3}, dialect_);
  } else {
    write_client_message(out, moves_, dialect_);
  }
  transmit(out.view());
  return moves_.sequence;
}

void Connection::keep_alive(Time now, bool moving) {
  if (!established()) return;
  const bool urgent = !moving && (owes_receipt_ || channel_.reliable_due() > 0);
  if (!urgent && now < sent_at_ + kKeepAliveInterval) return;
  sent_at_ = now;
  transmit({});
}

void Connection::say_goodbye() {
  if (!established()) return;
  Writer out;
  write_client_message(out, CommandMessage{"disconnect"});
  for (int i = 0; i < 3; i++) transmit(out.view());
}

void Connection::transmit(ByteView unreliable) {
  Writer packet;
  channel_.write_packet(packet, unreliable);
  owes_receipt_ = false;
  do {
    send_(packet.view());
  } while (channel_.write_fragment(packet));
}

}  // namespace bulkhead
