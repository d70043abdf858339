#include "host/core/net/pacer.h"

#include <gtest/gtest.h>

#include "tests/support/chance.h"

namespace bulkhead {
namespace {

using namespace std::chrono_literals;

TEST(Pacer, EvensOutFramesAndNeverHoldsOneForLong) {
  testing::Chance chance(1);
  Pacer pacer;
  Time last{};
  for (int frame = 1; frame < 500; frame++) {
    const Time due = Time() + frame * 100ms;
    const bool is_hitch = frame == 200;
    const Time ready = due + (is_hitch ? 80ms : 1500us + chance.below(1000) * 1us);
    const Time sent = pacer.release(due, ready, 2ms);
    ASSERT_GE(sent, ready);
    ASSERT_LE(sent, ready + 2ms);
    if (frame > 50 && !is_hitch) {
      ASSERT_LE(sent - last, 100500us) << frame;
    }
    last = sent;
  }
}

}  // namespace
}  // namespace bulkhead
