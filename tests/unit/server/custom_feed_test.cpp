#include "host/server/clients/custom_feed.h"

#include <gtest/gtest.h>

#include <deque>

#include "shared/protocol/server_reader.h"
#include "tests/support/chance.h"

namespace bulkhead {
namespace {

using Things = std::map<EntityId, Bytes>;

void hear_feed(ByteView packet, Things& things) {
  for (Reader in(packet); !in.at_end();) {
    ASSERT_EQ(in.get<ServerOp>(), ServerOp::kExtension);
    const auto thing = std::get<svc::CustomEntity>(read_extension(in));
    thing.life == 0 ? void(things.erase(thing.entity))
                    : void(things[thing.entity] = Bytes(thing.data.begin(), thing.data.end()));
  }
}

// Far more changes than fit, with frames and acknowledgements lost and late.
TEST(CustomFeed, BringsEveryNewestVersionWhateverIsLost) {
  for (unsigned seed = 0; seed < 20; seed++) {
    testing::Chance chance(seed);
    CustomFeed feed;
    Things truth, heard;
    std::deque<int> acknowledgements(seed % 8, -1);
    Writer packet;
    for (int frame = 0; frame < 600; frame++) {
      CustomChanges changes{ClientSlot{0}, 1};
      for (int i = frame < 100 ? chance.below(12) : 0; i > 0; i--) {
        const auto id = static_cast<EntityId>(1 + chance.below(60));
        const auto state = chance.one_in(4) ? CustomChanges::State::kGone : CustomChanges::State::kShown;
        changes.entities.push_back(
            {id, state, chance.bytes(chance.one_in(8) ? kMaxCustomBytes : chance.below(40))});
        state == CustomChanges::State::kGone ? void(truth.erase(id))
                                             : void(truth[id] = changes.entities.back().data);
      }
      feed.take(changes);
      packet.truncate(0);
      feed.write(packet, CustomFeed::room_in(kMaxPayload), frame);
      ASSERT_LE(packet.size(), CustomFeed::room_in(kMaxPayload));

      const bool arrives = chance.below(10) >= 3;
      if (arrives) hear_feed(packet.view(), heard);
      acknowledgements.push_back(arrives && chance.below(10) >= 3 ? frame : -1);
      feed.acknowledge(acknowledgements.front());
      acknowledgements.pop_front();
    }
    EXPECT_EQ(heard, truth) << seed;
    EXPECT_EQ(packet.size(), 0U) << seed;
  }
}

}  // namespace
}  // namespace bulkhead
