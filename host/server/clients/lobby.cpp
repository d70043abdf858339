#include "host/server/clients/lobby.h"

#include <sha2.h>

#include "host/server/clients/connectionless.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

// A challenge is good in the period that it was given in, and in the next.
constexpr Duration kChallengePeriod = std::chrono::seconds(30);
constexpr std::size_t kMaxServerinfo = 1000;  // The rest of the packet is for the players.
constexpr std::size_t kRoomForHeading = 16;

using Digest = std::array<std::uint8_t, SHA256_DIGEST_LENGTH>;

Digest digest_of(const Lobby::Key& key, ByteView data) {
  SHA2_CTX context;
  SHA256Init(&context);
  SHA256Update(&context, key.data(), key.size());
  SHA256Update(&context, data.data(), data.size());
  Digest digest;
  SHA256Final(digest.data(), &context);
  return digest;
}

// What follows the first word of `text`, as typed.
std::string after_first_word(std::string_view text) { return split_words(text).rest; }

}  // namespace

void Lobby::read(const Address& from, std::string_view text) {
  const Words words = split_words(text.substr(0, text.find('\0')));
  const std::string_view name = words[0];
  const auto answer = [&](std::string_view reply) { send_connectionless(services_.network, from, reply); };

  if (name == "rcon") return rcon(from, words);
  if (name == "connect") return connect(from, words);
  if (name == "ping") return answer("ack");
  if (name == "getchallenge")
    return answer(fmt::format("challenge {} p={}", challenge_for(from, 0), kProtocolVersion));
  if (services_.settings.mapname.value.empty()) return;  // There is no game to list.
  if (name == "status") return answer("print\n" + status());
  if (name == "info") return answer(info());
}

std::string Lobby::status() const {
  std::string text = services_.cvars.info_string(kCvarServerinfo, kMaxServerinfo) + "\n";

  for (const Client* client : roster_.players()) {
    const std::string line =
        fmt::format("{} {} \"{}\"\n", roster_.frags_of(*client), client->frames.ping(), client->name);
    if (kRoomForHeading + text.size() + line.size() > kMaxPacket) break;
    text += line;
  }
  return text;
}

std::string Lobby::info() const {
  return fmt::format("info\n{:>16.63} {:>8} {:2}/{:2}\n", services_.settings.hostname.value,
                     services_.settings.mapname.value, roster_.players().size(), roster_.size());
}

std::int32_t Lobby::challenge_for(const Address& from, int periods_ago) const {
  Writer subject;
  subject.put(from.ip);
  subject.put(services_.now.time_since_epoch() / kChallengePeriod - periods_ago);
  const Digest digest = digest_of(key_, subject.view());
  return Reader(digest).get<std::int32_t>() & 0x7fffffff;
}

// connect PROTOCOL QPORT CHALLENGE "USERINFO"
void Lobby::connect(const Address& from, const Words& words) {
  const auto refuse = [&](std::string_view why) { send_notice(services_.network, from, why); };
  if (parse_number<int>(words[1]) != kProtocolVersion) {
    return refuse(fmt::format("Unsupported protocol version: this server speaks {}.", kProtocolVersion));
  }
  const std::optional<int> qport = parse_number<int>(words[2]);
  const std::optional<std::int32_t> challenge = parse_number<std::int32_t>(words[3]);
  if (!qport || words.size() < 5) return refuse("Malformed request to connect.");
  if (challenge != challenge_for(from, 0) && challenge != challenge_for(from, 1))
    return refuse("Bad challenge.");
  // With no mod to ask, only the local player is let in, for the interludes that there may be.
  if (from.is_loopback() ? !match_.has_something_to_show() : match_.phase == Match::Phase::kStopped)
    return refuse("The server is running no map.");
  roster_.knock(from, static_cast<std::uint16_t>(*qport), *challenge, words[4]);
}

// rcon PASSWORD COMMAND
void Lobby::rcon(const Address& from, const Words& words) {
  const std::string& password = services_.settings.rcon_password.value;
  // Comparing digests takes no longer for a guess that starts right.
  if (!password.empty() && digest_of(key_, as_bytes(words[1])) == digest_of(key_, as_bytes(password))) {
    return rcon_(from, after_first_word(words.rest));
  }
  if (complaints_.allows(services_.now)) {
    complaints_.spend(1);
    services_.log.line("Bad rcon from {}", from.text());
  }
  send_notice(services_.network, from, "Bad rcon_password.");
}

}  // namespace bulkhead
