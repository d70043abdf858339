#pragma once

#include "fixture.h"
#include "tests/support/chance.h"

namespace bulkhead::testing {

// A match between ann, who only watches, and bob.
class RecoveryTest : public ServerTest {
 protected:
  void play(std::vector<std::string> arguments = {}) {
    server.play(std::move(arguments));
    ann = &server.join("ann");
    bob = &server.join("bob");
    server.pass_frames(*ann, 2);
  }

  // The rest of the next such line, once ann has seen its outcome.
  std::string recovery() {
    std::string line = server.wait_for("Recovery: ");
    server.pass_frames(*ann, 2);
    return line;
  }

  // As it is after all that has been typed.
  int stat(int index) {
    server.act("echo");
    return ann->frame().player.stats[index];
  }

  // The one that game_status names, since a helper or a new standby may be running too.
  // ann has had no level load, and the mod's frames have gone on as hers have. After a hang, the server may
  // have turned moves down.
  void expect_unbroken(bool with_every_move) {
    EXPECT_TRUE(ann->playing());
    EXPECT_EQ(ann->levels_loaded, 1);
    for (std::size_t i = 2; i < ann->frames.size(); i++) {
      const Frame &before = ann->frames[i - 1], &after = ann->frames[i];
      const auto rise = [&](int index) { return after.player.stats[index] - before.player.stats[index]; };
      ASSERT_EQ(rise(kStatFrames), after.number - before.number) << "frame " << after.number;
      if (!with_every_move || before.player.stats[kStatMoves] == 0) continue;
      ASSERT_EQ(rise(kStatMoves) & 255, rise(kStatLastMove) & 255) << "frame " << after.number;
    }
  }

  TestClient *ann = nullptr, *bob = nullptr;
};

}  // namespace bulkhead::testing
