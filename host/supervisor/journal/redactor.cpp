#include "host/supervisor/journal/redactor.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "shared/base/hash.h"
#include "shared/base/overloaded.h"
#include "shared/base/text.h"
#include "shared/protocol/info_string.h"

namespace bulkhead {
namespace {

constexpr std::string_view kSecretNames[] = {"pass", "pwd", "secret", "token", "webhook"};
constexpr std::string_view kSecretEndings[] = {"pw", "code", "apikey", "_key", "login", "auth"};
constexpr std::string_view kSecretCommands[] = {"admin", "logon", "ref", "rcon", "register"};
// Settings, not passwords, which mods compare with these very words.
constexpr std::string_view kNoSecrets[] = {"", "none", "on", "off", "yes", "no", "true", "false"};

// A shorter secret is replaced only where it is a word of its own.
constexpr std::size_t kDistinctive = 6;
constexpr std::size_t kMaxSecrets = 4096;

bool has_secret_name(std::string_view name) {
  const std::string lower = to_lower(name);
  return std::ranges::any_of(kSecretEndings,
                             [&](std::string_view ending) { return lower.ends_with(ending); }) ||
         std::ranges::any_of(kSecretNames,
                             [&](std::string_view part) { return lower.find(part) != lower.npos; });
}

bool takes_secret(std::string_view command) {
  const std::string lower = to_lower(command);
  return has_secret_name(lower) || lower == "referee" ||
         std::ranges::any_of(kSecretCommands, [&](std::string_view name) { return lower.ends_with(name); });
}

bool is_word_at(std::string_view text, std::size_t index) {
  return index < text.size() && std::isalnum(static_cast<unsigned char>(text[index])) != 0;
}

// Turns `value` round within its range, by an amount that follows from `seed` and is never 0.
int turned(int value, int lowest, int highest, std::uint64_t seed) {
  const int count = highest - lowest + 1;
  return lowest + (value - lowest + 1 + static_cast<int>(seed % (count - 1))) % count;
}

// A part that is 0 stays, since ban lists use it for "any".
void replace_v4(std::span<char> text, std::uint64_t seed) {
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view rest(&text[start], text.size() - start);
    const std::string_view digits = rest.substr(0, rest.find('.'));
    const int part = *parse_number<int>(digits);
    const int other = part == 0    ? 0
                      : part < 10  ? turned(part, 1, 9, seed)
                      : part < 100 ? turned(part, 10, 99, seed)
                                   : turned(part, 100, 255, seed);
    seed = hash_of(as_bytes(digits), seed);
    std::ranges::copy(std::to_string(other), &text[start]);
    start += digits.size() + 1;
  }
}

void replace_v6(std::span<char> text, std::uint64_t seed) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (char& c : text) {
    const std::size_t digit = kDigits.find(static_cast<char>(std::tolower(c)));
    const std::uint64_t next = hash_of(as_bytes({&c, 1}), seed);
    if (digit != kDigits.npos) c = kDigits[turned(static_cast<int>(digit), 0, 15, seed)];
    seed = next;
  }
}

// Calls `replace` for each longest run of `alphabet` that is an address of that family.
void replace_addresses(std::string& text, std::string_view alphabet, int family, std::uint64_t seed,
                       void (*replace)(std::span<char>, std::uint64_t)) {
  for (std::size_t start = 0; (start = text.find_first_of(alphabet, start)) != text.npos;) {
    const std::size_t end = std::min(text.find_first_not_of(alphabet, start), text.size());
    std::string run = text.substr(start, end - start);
    while (run.ends_with('.')) run.pop_back();
    std::array<char, 16> parsed;
    // "::" and hex letters alone are more likely a name in C++.
    const bool inside_word =
        family == AF_INET6 && ((start > 0 && is_word_at(text, start - 1)) || is_word_at(text, end));
    if (!inside_word && inet_pton(family, run.c_str(), parsed.data()) == 1)
      replace({&text[start], run.size()}, seed);
    start = end;
  }
}

}  // namespace

// A number of one or two digits is a switch, such as needpass, and replacing it everywhere would change the
// game.
void Redactor::learn(std::string_view secret, bool from_cvar) {
  const bool is_switch = secret.size() <= 2 && parse_number<int>(secret);
  if (is_switch || std::ranges::count(kNoSecrets, to_lower(secret)) > 0) return;
  Secret& known = secrets_[std::string(secret)];
  known = {stand_in(secret), known.from_cvar || (from_cvar && secrets_.size() < kMaxSecrets / 2)};
}

// A spectator's password stands where 1 would.
void Redactor::learn_from(std::string_view userinfo) {
  for (const auto& [key, value] : info_pairs(userinfo)) {
    if (has_secret_name(key) || key == "spectator") learn(value);
  }
}

void Redactor::learn_from(const Words& words) {
  const std::size_t verb = words[0] == "sv" ? 1 : 0;
  if (!takes_secret(words[verb])) return;
  for (std::size_t i = verb + 1; i < words.size(); i++) learn(words[i]);
}

// Digits stay digits, in case the mod reads the password as a number.
std::string Redactor::stand_in(std::string_view secret) const {
  std::string text(secret);
  std::uint64_t state = hash_of(as_bytes(to_lower(secret)), key_);
  for (char& c : text) {
    state = hash_of({}, state);
    const auto letter = static_cast<unsigned char>(c);
    if (std::isdigit(letter) != 0) {
      c = static_cast<char>(turned(std::max(c, '1'), '1', '9', state));
    } else if (c != ' ') {
      c = static_cast<char>((std::isupper(letter) != 0 ? 'A' : 'a') + state % 26);
    }
  }
  return text;
}

// For the longest secret that starts there. The nearest in order is either one, or shows how long one can be.
const std::string* Redactor::stand_in_at(std::string_view text, std::size_t at) const {
  for (std::string_view rest = text.substr(at); !rest.empty();) {
    const auto nearest = secrets_.lower_bound(rest);
    if (nearest == secrets_.end()) break;
    const std::size_t size = nearest->first.size();
    const auto common =
        static_cast<std::size_t>(std::ranges::mismatch(rest, nearest->first).in1 - rest.begin());
    const bool alone = (at == 0 || !is_word_at(text, at - 1)) && !is_word_at(text, at + size);
    if (common == size && (size >= kDistinctive || alone)) return &nearest->second.stand_in;
    rest = rest.substr(0, std::min(common, size - 1));
  }
  return nullptr;
}

std::string Redactor::without_secrets(std::string_view text) const {
  std::string result(text);
  for (std::size_t at = 0; at < text.size();) {
    const std::string* other = stand_in_at(text, at);
    if (other != nullptr) result.replace(at, other->size(), *other);
    at += other != nullptr ? other->size() : 1;
  }
  return result;
}

std::string Redactor::without_addresses(std::string text) const {
  if (text.find('.') != text.npos) replace_addresses(text, "0123456789.", AF_INET, key_, replace_v4);
  if (text.find(':') != text.npos)
    replace_addresses(text, "0123456789abcdefABCDEF:", AF_INET6, key_, replace_v6);
  return text;
}

std::string Redactor::redact(std::string_view text) const { return without_addresses(without_secrets(text)); }

// Keys stay, even if someone's password is "name".
std::string Redactor::redact_userinfo(std::string_view userinfo) const {
  std::string result(userinfo);
  for (const auto& [key, value] : info_pairs(userinfo))
    result.replace(value.data() - userinfo.data(), value.size(), redact(value));
  return result;
}

void Redactor::redact(Request& request) {
  for (const Cvar& cvar : request.cvars) {
    if (!has_secret_name(cvar.name)) continue;
    learn(cvar.value, true);
    learn(cvar.latched.value_or(""), true);
  }
  for (Cvar& cvar : request.cvars) {
    // Where the files are is no secret, and a replay needs it.
    if (cvar.name.ends_with("dir") || cvar.name == "game" || cvar.name == "mapname") continue;
    cvar.value = redact(cvar.value);
    if (cvar.latched) cvar.latched = redact(*cvar.latched);
  }

  const auto userinfo = [&](std::string& text) {
    learn_from(text);
    text = redact_userinfo(text);
  };
  // The command's own name stays, even if someone's password is "admin", unless it is one typed by mistake.
  const auto command = [&](Words& words) {
    learn_from(words);
    if (words.size() == 1 && words[0].size() >= kDistinctive) words.list[0] = redact(words[0]);
    for (std::size_t i = 1; i < words.size(); i++) words.list[i] = redact(words.list[i]);
    words.rest = redact(words.rest);
  };
  for (Input& input : request.inputs) {
    if (secrets_.size() > kMaxSecrets)
      std::erase_if(secrets_, [](const auto& entry) { return !entry.second.from_cvar; });
    std::visit(Overloaded{[&](input::ClientConnect& call) {
                            userinfo(call.userinfo);
                            call.extra = without_addresses(call.extra);
                          },
                          [&](input::ClientUserinfoChanged& call) { userinfo(call.userinfo); },
                          [&](input::ClientCommand& call) { command(call.words); },
                          [&](input::ServerCommand& call) { command(call.words); }, [](auto&) {}},
               input.call);
  }
}

}  // namespace bulkhead
