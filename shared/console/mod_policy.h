#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "shared/base/result.h"

namespace bulkhead {

// What the running mod may do at the console beyond its rights, and what it has been denied there.
class ModPolicy {
 public:
  using Names = std::set<std::string, std::less<>>;

  struct Grants {
    Names cvars;  // A secret one can be read, and a protected one changed.
    Names commands;
  };

  // A client gives a server the place of a mod, and grants it nothing.
  void speak_of_a_server() { of_server_ = true; }
  void forget_denials() { denials_.clear(); }

  const Grants& grants() const { return grants_; }
  // For a mod that is about to start. The denials so far are forgotten if its grants differ.
  void set_grants(Grants grants);

  // `what` follows "the mod may not", and `grant` would allow it, if one would. Each is said once: the error
  // for a denial that has been made before has no message.
  Error deny(std::string_view what, std::string_view grant = {});
  const std::vector<std::string>& denials() const { return denials_; }
  // Of all that have been said, forgotten or not.
  std::uint64_t denial_count() const { return denial_count_; }

 private:
  Grants grants_;
  std::vector<std::string> denials_;
  std::uint64_t denial_count_ = 0;
  bool of_server_ = false;
};

}  // namespace bulkhead
