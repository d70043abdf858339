#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/supervisor/recovery/checkpoints.h"
#include "host/supervisor/recovery/remedies.h"
#include "tests/support/chance.h"

namespace bulkhead {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using Verdict = Remedies::Verdict;

Input command(int slot, std::string_view text) {
  return {input::ClientCommand{split_words(text)}, static_cast<ClientSlot>(slot)};
}
Input move(int slot) { return {input::ClientThink{}, static_cast<ClientSlot>(slot)}; }

std::vector<std::string> described(const std::vector<Input>& inputs) {
  std::vector<std::string> list;
  for (const Input& input : inputs) {
    const auto* removal = std::get_if<input::RemoveEntity>(&input.call);
    list.push_back(removal != nullptr
                       ? fmt::format("{} {}", removal->wipe ? "wipe" : "remove", number(removal->entity))
                       : input.describe() + (input.client ? fmt::format(" {}", number(*input.client)) : ""));
  }
  return list;
}

// Of the remedies' present attempt. With no index, in its frame.
Verdict fail_at(Remedies& remedies, std::optional<std::size_t> index,
                std::initializer_list<int> suspects = {}, const std::string& how = "crashed") {
  Fault fault{how};
  fault.step.inputs = remedies.inputs();
  fault.input_index = index.value_or(fault.step.inputs.size() - 1);
  for (const int suspect : suspects) fault.suspects.push_back(static_cast<EntityId>(suspect));
  return remedies.answer(fault);
}

TEST(Remedies, APlayersSecondFaultInAStepCostsThemTheRestOfIt) {
  Remedies remedies(
      {command(0, "a"), move(1), command(0, "b"), move(0), command(0, "c"), {input::RunFrame{}}},
      {8, 2, true});
  fail_at(remedies, 0);
  EXPECT_EQ(remedies.inputs().size(), 5U);
  fail_at(remedies, 1);
  EXPECT_THAT(described(remedies.inputs()), ElementsAre("ClientThink 1", "RunFrame"));
  EXPECT_EQ(remedies.culprits().size(), 2U);
}

TEST(Remedies, AFrameIsTriedAgainThenWithoutEachSuspectThenWithoutCommands) {
  Remedies remedies({command(0, "a"), {input::RunFrame{}}}, {8, 2, true});
  const auto next = [&](const std::string& how = "crashed") {
    EXPECT_EQ(fail_at(remedies, {}, {20, 3, 30}, how), Verdict::kTryAgain);
    return described(remedies.inputs());
  };
  const std::string said = "ClientCommand \"a\" 0";
  EXPECT_THAT(next(), ElementsAre(said, "RunFrame"));
  EXPECT_THAT(next(), ElementsAre(said, "wipe 20", "RunFrame"));
  EXPECT_THAT(next("crashed elsewhere"), ElementsAre(said, "remove 20", "RunFrame"));
  EXPECT_THAT(next(), ElementsAre(said, "wipe 30", "RunFrame"));
  EXPECT_THAT(next(), ElementsAre("RunFrame"));
  EXPECT_EQ(fail_at(remedies, {}), Verdict::kExhausted);
}

TEST(Remedies, NothingReplacesALevelsSpawning) {
  Remedies remedies({{input::SpawnEntities{}}, {input::RunFrame{}}}, {8, 0, true});
  EXPECT_EQ(fail_at(remedies, 0), Verdict::kHopeless);
}

TEST(Remedies, ComeToAnEndWhateverFails) {
  for (unsigned seed = 0; seed < 300; seed++) {
    testing::Chance chance(seed);
    std::vector<Input> inputs;
    for (int i = chance.below(30); i > 0; i--) {
      const int slot = chance.below(4);
      const Input kinds[] = {move(slot),
                             command(slot, "x"),
                             {input::ClientBegin{}, static_cast<ClientSlot>(slot)},
                             {input::ClientDisconnect{}, static_cast<ClientSlot>(slot)},
                             {input::ServerCommand{}}};
      inputs.push_back(kinds[chance.below(std::size(kinds))]);
    }
    inputs.push_back({input::RunFrame{}});
    Remedies remedies(inputs, {4, 4, true});
    for (int attempts = 0; fail_at(remedies, chance.below(remedies.inputs().size()),
                                   {chance.below(900) + 1, 5}) == Verdict::kTryAgain;
         attempts++) {
      ASSERT_LT(attempts, 300) << "seed " << seed;
      ASSERT_TRUE(remedies.inputs().back().is<input::RunFrame>());
      for (const EntityId removed : remedies.removed()) ASSERT_GT(number(removed), 4);
    }
  }
}

class CheckpointsTest : public ::testing::Test {
 protected:
  StepId next_id() { return static_cast<StepId>(++steps); }

  // Returns whether a checkpoint was due after it.
  bool play_frame(Duration cost, const std::string& why_lost = "") {
    checkpoints.note_step({next_id(), PackedRequest({{}, {{input::RunFrame{}}}}), {}, frame + 1}, cost);
    if (!checkpoints.due(++frame, false)) return false;
    const StepId id = next_id();
    checkpoints.add({id, frame, {}});
    checkpoints.note_step({id, {}, {}, frame}, {});
    checkpoints.take_news({id, why_lost});
    return true;
  }

  Checkpoints checkpoints;
  std::uint64_t steps = 0;
  std::int64_t frame = 0;
};

TEST_F(CheckpointsTest, AreFourAtGrowingAgesAndNeverFarToReplay) {
  for (int i = 0; i < 3000; i++) {
    play_frame(2ms);
    ASSERT_LE(checkpoints.past_steps().size(), 12U);
    ASSERT_EQ(checkpoints.replayable(), checkpoints.list().back().step);
    if (i < 500) continue;
    ASSERT_EQ(checkpoints.list().size(), Checkpoints::kMost);
    ASSERT_GE(frame - checkpoints.list().front().frame, 200);
    ASSERT_LE(frame - checkpoints.list().front().frame, 450);
  }
}

TEST_F(CheckpointsTest, TheLastAreGivenUpWhenNoMoreCanBeMade) {
  ASSERT_TRUE(play_frame(2ms));
  for (int i = 0; i < 100; i++) play_frame(2ms, "the mod has threads");
  EXPECT_TRUE(checkpoints.replayable());
  for (int i = 0; i < 1000; i++) play_frame(2ms, "the mod has threads");
  EXPECT_TRUE(checkpoints.list().empty() && checkpoints.past_steps().empty());
}

TEST_F(CheckpointsTest, EveryRecentFrameCanBeReachedByAReplay) {
  testing::Chance chance(3);
  for (int i = 0; i < 500; i++) play_frame(1ms);
  for (int round = 0; round < 50; round++) {
    const std::int64_t wanted = frame - chance.below(150);
    const Checkpoints::Moment moment = *checkpoints.moment_at(wanted);
    ASSERT_EQ(moment.frame, wanted);
    checkpoints.go_back_to(moment);
    ASSERT_EQ(checkpoints.replayable(), moment.checkpoint);
    frame = checkpoints.list().back().frame;
    for (const Checkpoints::PastStep& step : checkpoints.past_steps())
      frame += step.request.unpack().frames();
    ASSERT_EQ(frame, wanted);
    for (int i = 0; i < 200; i++) play_frame(1ms);
  }
}

TEST(PackedRequest, KeepsTheOrderOfMovesAndAllElse) {
  testing::Chance chance(4);
  Request request;
  for (int i = 0; i < 200; i++) {
    const auto slot = static_cast<ClientSlot>(i);
    request.inputs.push_back(chance.one_in(3) ? Input{input::ClientBegin{}, slot}
                                              : Input{input::ClientThink{}, slot});
  }
  const Request again = PackedRequest(request).unpack();
  EXPECT_TRUE(std::ranges::equal(again.inputs, request.inputs, [](const Input& a, const Input& b) {
    return a.call.index() == b.call.index() && a.client == b.client;
  }));
}

TEST(Ledger, TellsAModThatWentBackWhoCameAndWent) {
  Ledger ledger;
  std::uint64_t steps = 0;
  const auto tell = [&](int slot, decltype(Input::call) call) {
    steps++;
    ledger.note(static_cast<StepId>(steps),
                {{{{"cvar", std::to_string(steps), {}}}, {{std::move(call), static_cast<ClientSlot>(slot)}}},
                 {{0, effect::Reply{true, ""}}}});
  };
  const auto join = [&](int slot) {
    tell(slot, input::ClientConnect{});
    tell(slot, input::ClientBegin{});
  };
  for (const int slot : {0, 1, 2}) join(slot);
  const Ledger::Page then = ledger.page();
  tell(0, input::ClientUserinfoChanged{"\\name\\new"});
  for (const int slot : {1, 2}) tell(slot, input::ClientDisconnect{});
  for (const int slot : {2, 3}) join(slot);
  tell(3, input::ClientDisconnect{});

  const Request request = ledger.catch_up(StepId{6}, then);
  EXPECT_THAT(described(request.inputs),
              ElementsAre("ClientDisconnect 1", "ClientDisconnect 2", "ClientUserinfoChanged 0",
                          "ClientConnect 2", "ClientBegin 2"));
  EXPECT_EQ(request.cvars.at(0).value, std::to_string(steps));
}

}  // namespace
}  // namespace bulkhead
