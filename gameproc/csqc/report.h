#pragma once

#include <algorithm>

#include "ipc/rpc/outcome.h"

namespace bulkhead::csqc {

// The nearest that an Outcome may hold; 0 for what is no number.
inline float tamed(float number) {
  return std::isnan(number) ? 0 : std::clamp(number, -Outcome::kFarthest, Outcome::kFarthest);
}
inline Vec3 tamed(const Vec3& vector) { return {tamed(vector[0]), tamed(vector[1]), tamed(vector[2])}; }

// Traps if it is too long for a file, a command or a cvar.
std::string checked_name(std::string_view name);

// The outcome of the turn so far. It leaves out the deeds that are beyond the limits.
class Report {
 public:
  void add(Deed deed);
  void print(std::string_view text) { add_in_pieces<deed::Print>(text); }
  void command(std::string_view text) { add_in_pieces<deed::Command>(text); }

  // Keeps what lasts from turn to turn.
  void begin_turn();

  Outcome outcome;

 private:
  template <typename Kind>
  void add_in_pieces(std::string_view text) {
    for (std::size_t done = 0; done < text.size(); done += Outcome::kLongestText)
      add(Kind{std::string(text.substr(done, Outcome::kLongestText))});
  }
};

}  // namespace bulkhead::csqc
