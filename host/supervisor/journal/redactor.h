#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "host/supervisor/inputs.h"

namespace bulkhead {

// Replaces passwords and addresses, so that a journal can be given to a stranger. The same text always
// becomes the same, of the same length, and addresses in one network stay in one, so a mod that compares them
// decides as it did.
//
// A password is known by where it stands: in a cvar or a userinfo key with a telling name, or after a command
// with one. From then on it is replaced wherever it appears.
class Redactor {
 public:
  // `key` must be secret, or the replacements could be tried against guesses.
  explicit Redactor(std::uint64_t key) : key_(key) {}

  void redact(Request& request);
  std::string redact(std::string_view text) const;

 private:
  void learn(std::string_view secret, bool from_cvar = false);
  const std::string* stand_in_at(std::string_view text, std::size_t at) const;
  void learn_from(std::string_view userinfo);
  void learn_from(const Words& words);
  std::string stand_in(std::string_view secret) const;
  std::string without_secrets(std::string_view text) const;
  std::string without_addresses(std::string text) const;
  std::string redact_userinfo(std::string_view userinfo) const;

  std::uint64_t key_;
  struct Secret {
    std::string stand_in;
    bool from_cvar;  // The others are forgotten when there are too many, since players can make any number.
  };
  std::map<std::string, Secret, std::greater<>> secrets_;
};

}  // namespace bulkhead
