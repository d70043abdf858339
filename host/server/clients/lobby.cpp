#include "host/server/clients/lobby.h"

#include <sha2.h>

#include <algorithm>

#include "host/server/clients/connectionless.h"
#include "shared/base/text.h"
#include "shared/protocol/info_string.h"

namespace bulkhead {
namespace {

// A challenge is good in the period that it was given in, and in the next.
constexpr Duration kChallengePeriod = std::chrono::seconds(30);
// Holds a request's name, and a connect's numbers. No more is parsed until a limit has let it through.
constexpr std::size_t kRequestHead = 48;

// The client is let into a connection that lasts for one packet, since only there can it be given a command.
void redirect(Network& network, const Address& client, const Dialect& dialect,
              const Admission::Refusal& refusal) {
  Writer messages, packet;
  messages.bytes(print_message(PrintLevel::kHigh,
                               fmt::format("{} Sending you to {}.\n", refusal.reason, refusal.elsewhere)));
  messages.bytes(stuff_text_message(fmt::format("connect {}\n", refusal.elsewhere)));
  Netchan(Netchan::End::kServer).write_packet(packet, messages.view());
  send_connectionless(network, client, fmt::format("client_connect{}", dialect.confirmation()));
  network.send(client, packet.view());
}

}  // namespace

void Lobby::read(const Address& from, std::string_view text) {
  text = text.substr(0, text.find('\0'));
  const Words head = split_words(text.substr(0, kRequestHead));
  const std::string_view name = head[0];
  // A mod cannot come between the admin and rcon.
  if (access_.bans.match(Ban::Kind::kBlackhole, from, name == "rcon" ? Rights::kAutoexec : Rights::kMod) !=
      nullptr)
    return;

  Throttle& throttle = access_.throttle;
  const auto answer = [&](std::string_view reply) { send_connectionless(services_.network, from, reply); };
  const bool has_game = !services_.settings.mapname.value.empty();
  if (name == "rcon") {
    if (throttle.allows_rcon(from)) rcon(from, split_words(text));
  } else if (name == "connect") {
    connect(from, head, text);
  } else if (name == "ping") {
    if (throttle.allows_greeting(from)) answer("ack");
  } else if (name == "getchallenge") {
    if (throttle.allows_greeting(from))
      answer(fmt::format("challenge {} p={}", challenge_for(from, 0), Dialect::kAll));
  } else if (name == "status") {
    if (has_game && advert_.answers_status() && throttle.allows_query(from)) answer("print\n" + status());
  } else if (name == "info") {
    if (has_game && throttle.allows_query(from)) answer("info\n" + advert_.info());
  }
}

std::int32_t Lobby::challenge_for(const Address& from, int periods_ago) const {
  const std::int64_t period = services_.now.time_since_epoch() / kChallengePeriod - periods_ago;
  const auto period_bytes = std::bit_cast<std::array<std::uint8_t, sizeof period>>(period);
  SHA2_CTX context;
  SHA256Init(&context);
  for (const ByteView part : {ByteView(key_), ByteView(from.ip), ByteView(period_bytes)})
    SHA256Update(&context, part.data(), part.size());
  std::array<std::uint8_t, SHA256_DIGEST_LENGTH> digest{};
  SHA256Final(digest.data(), &context);
  return Reader(digest).get<std::int32_t>() & 0x7fffffff;
}

// connect PROTOCOL QPORT CHALLENGE "USERINFO" OPTIONS
void Lobby::connect(const Address& from, const Words& head, std::string_view text) {
  const auto complain = [&](std::string_view why) {
    if (access_.throttle.allows_complaint(from)) send_notice(services_.network, from, why);
  };
  const int version = parse_number<int>(head[1]).value_or(0);
  if (const Result<Dialect> known = Dialect::agree(version, {}); !known)
    return complain(known.error().message);
  const std::optional<int> qport = parse_number<int>(head[2]);
  const std::optional<std::int32_t> challenge = parse_number<std::int32_t>(head[3]);
  if (!qport || head.size() < 5) return complain("Malformed request to connect.");
  if (challenge != challenge_for(from, 0) && challenge != challenge_for(from, 1))
    return complain("Bad challenge.");

  Knock knock{from, Dialect::newest(version).qport_from(*qport), *challenge, Dialect::newest(version)};
  const Client* earlier = roster_.earlier_connection(knock);
  if (earlier != nullptr && earlier->state == Client::State::kKnocking) return;  // Its answer is on the way.
  if (!access_.throttle.allows_connect(from)) return;
  const Words words = split_words(text);
  knock.dialect =
      *Dialect::agree(version, std::span(words.list).subspan(std::min<std::size_t>(5, words.size())));
  admit(std::move(knock), words[4], earlier);
}

void Lobby::admit(Knock knock, std::string_view sent_userinfo, const Client* earlier) {
  const auto refuse = [&](std::string_view why) { send_notice(services_.network, knock.from, why); };
  // With no mod to ask, only the local player is let in, for the interludes that there may be.
  if (knock.from.is_loopback() ? !match_.has_something_to_show() : match_.phase == Match::Phase::kStopped)
    return refuse("The server is running no map.");
  Result<std::string> userinfo = clean_userinfo(sent_userinfo, "");
  if (!userinfo) return refuse(userinfo.error().message);
  if (const auto refusal = access_.admission.refusal_for(knock.from, earlier, *userinfo)) {
    return refusal->elsewhere.empty() ? refuse(refusal->reason)
                                      : redirect(services_.network, knock.from, knock.dialect, *refusal);
  }
  knock.own_userinfo = *userinfo;
  knock.userinfo = access_.admission.without_secrets(std::move(*userinfo));
  knock.acceptance = access_.welcome.acceptance(knock.dialect);
  roster_.knock(knock);
}

// rcon PASSWORD COMMAND
void Lobby::rcon(const Address& from, const Words& words) {
  if (matches_secret(words[1], services_.settings.rcon_password.value)) {
    access_.throttle.note_right_rcon(from);
    return rcon_(from, split_words(words.rest).rest);
  }
  if (complaints_.allows(services_.now)) {
    complaints_.spend(1);
    services_.log.line("Bad rcon from {}", from.text());
  }
  send_notice(services_.network, from, "Bad rcon_password.");
}

}  // namespace bulkhead
