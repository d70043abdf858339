#include "host/server/access/admission.h"

#include <algorithm>

#include "shared/base/text.h"
#include "shared/protocol/info_string.h"

namespace bulkhead {
namespace {

constexpr int kIpLimitV6Bits = 48;
constexpr std::size_t kLongestHost = 255;

}  // namespace

// It becomes part of a command in the client's console.
Status Admission::check_host(std::string_view text) {
  if (text.size() <= kLongestHost &&
      to_lower(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:[]") == std::string::npos)
    return kOk;
  return fail("must be HOST[:PORT], or empty");
}

std::optional<Admission::Refusal> Admission::refusal_for(const Address& from, const Client* earlier,
                                                         std::string_view userinfo) {
  if (from.is_loopback()) return std::nullopt;
  bans_.refresh();
  if (const Ban* ban = bans_.match(Ban::Kind::kBan, from)) {
    return Refusal{(ban->comment.empty() ? "Your address is banned from this server." : ban->comment) +
                   "\nConnection refused."};
  }
  const bool is_new = earlier == nullptr || !earlier->connected();
  if (locked_.is_on() && is_new) return Refusal{"Server is locked."};

  const AddressRange network = AddressRange::around(from, kIpLimitV6Bits);
  int others = 0, neighbours = 0;
  roster_.for_each([&](const Client& client) {
    if (&client == earlier || client.state == Client::State::kLeaving) return;
    others++;
    if (network.contains(client.address)) neighbours++;
  });
  if (is_new && ip_limit_.integer() > 0 && neighbours >= ip_limit_.integer())
    return Refusal{
        fmt::format("Too many connections from your {}.", from.is_v4() ? "IP address" : "IPv6 network")};

  const Result<bool> privileged = try_password(from, info_value(userinfo, "password"));
  if (!privileged) return Refusal{privileged.error().message};
  // Before the first map there are no slots to count.
  if (is_new && roster_.size() > 0 && others >= (*privileged ? roster_.size() : public_slots()))
    return Refusal{"Server is full.", *privileged ? "" : redirect_address_.value};
  return std::nullopt;
}

Result<bool> Admission::try_password(const Address& from, std::string_view password) {
  const bool is_needed = !password_.value.empty();
  if (!is_needed && (reserved_password_.value.empty() || password.empty())) return false;
  if (password.empty()) return fail("Please set your password before connecting.");
  if (!throttle_.allows_password(from)) {
    if (is_needed) return fail("Too many wrong passwords. Try again in a moment.");
    return false;
  }
  if (matches_secret(password, (is_needed ? password_ : reserved_password_).value)) {
    throttle_.note_right_password();
    return true;
  }
  if (is_needed) return fail("Invalid password.");
  return false;  // It may be the mod's.
}

bool Admission::is_secret(std::string_view password) const {
  // The mod knows its own `password`, and would refuse those who came without it.
  if (password == services_.cvars.value_for(Rights::kMod, "password")) return false;
  return matches_secret(password, password_.value) || matches_secret(password, reserved_password_.value);
}

std::string Admission::without_secrets(std::string userinfo) const {
  if (!is_secret(info_value(userinfo, "password"))) return userinfo;
  return without_info_key(userinfo, "password");
}

int Admission::public_slots() const {
  return roster_.size() - std::clamp(reserved_slots_.integer(), 0, std::max(roster_.size() - 1, 0));
}

}  // namespace bulkhead
