#include "shared/protocol/shedding.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "shared/protocol/dialect.h"
#include "tests/support/chance.h"

namespace bulkhead::testing {
namespace {

TEST(Shedding, TakesOutWhatGoingFromTheFarthestWould) {
  Chance chance(3);
  for (int round = 0; round < 1000; round++) {
    std::vector<Contender> contenders;
    for (int number = 1, count = chance.below(300); number <= count; number++)
      contenders.emplace_back(static_cast<float>(chance.below(50) - 2), number)
          .set_cost(chance.below(20) - 4);
    const int excess = chance.below(1200) - 200;

    std::vector<Contender> sorted = contenders;
    std::sort(sorted.begin(), sorted.end());
    sorted.resize(std::min(sorted.size(), Dialect().most_entities()));
    std::set<unsigned> expected, kept;
    int left = excess;
    std::for_each(sorted.rbegin(), sorted.rend(), [&](const Contender& each) {
      if (left > 0 && each.cost() > 0) {
        left -= each.cost();
      } else {
        expected.insert(each.number());
      }
    });
    for (const Contender& each : save_bytes(keep_nearest(contenders, Dialect().most_entities()), excess))
      kept.insert(each.number());
    ASSERT_EQ(kept, expected) << "round " << round;
  }
}

}  // namespace
}  // namespace bulkhead::testing
