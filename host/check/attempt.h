#pragma once

#include <span>
#include <string>

#include "host/supervisor/confine/terms.h"

namespace bulkhead {

// Something that the mod tried and was denied, and how much that counts against it.
struct Attempt {
  enum class Topic { kNetwork, kProgram, kSecret, kOther };
  enum class Weight {
    kGranted,  // Only a check denies it.
    kUsual,    // Honest mods and their libraries do it as a matter of course.
    kSerious,
  };

  std::string denial;  // As the server's log has it.
  Topic topic = Topic::kOther;
  Weight weight = Weight::kSerious;

  // A denial that is not known to be harmless is serious.
  static Attempt judge(std::string denial, std::span<const NetworkGrant> withheld);

  bool fails(bool strict) const { return weight == Weight::kSerious || (strict && weight == Weight::kUsual); }
};

}  // namespace bulkhead
