#include "gameproc/csqc/report.h"

#include "gameproc/quakec/cell.h"

namespace bulkhead::csqc {

std::string checked_name(std::string_view name) {
  if (name.size() > Outcome::kLongestName)
    quakec::trap("uses a name of more than {} letters: {:.32}...", Outcome::kLongestName, name);
  return std::string(name);
}

// Both ends number the assets as they come, so there is always room for those.
void Report::add(Deed deed) {
  const bool is_numbered =
      std::holds_alternative<deed::AddModel>(deed) || std::holds_alternative<deed::AddPicture>(deed);
  if (is_numbered || outcome.deeds.size() < Outcome::kMostDeeds - 2 * Outcome::kMostAssets)
    outcome.deeds.push_back(std::move(deed));
}

void Report::begin_turn() {
  outcome.deeds.clear();
  outcome.taken.clear();
  outcome.listener.reset();
  Drawing& drawing = outcome.drawing;
  drawing.flats.clear();
  drawing.letters.clear();
  drawing.views.clear();
  drawing.models.clear();
  drawing.lights.clear();
}

}  // namespace bulkhead::csqc
