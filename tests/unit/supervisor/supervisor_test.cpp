#include "host/supervisor/supervisor.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <csignal>

#include "answers.h"
#include "shared/abi/edict.h"
#include "tests/support/chance.h"

namespace bulkhead {
namespace {

using namespace std::chrono_literals;
using testing::answer;

constexpr EdictLayout kLayout{kEdictPages,
                              sizeof(Edict),
                              kMaxEdicts,
                              offsetof(Edict, inuse),
                              offsetof(Edict, placement),
                              offsetof(Edict, svflags)};

// The game process's side of the shared region.
class RegionTest : public ::testing::Test {
 protected:
  static constexpr std::size_t kUsed = kEdictPages + sizeof(Edict) * kMaxEdicts;

  ~RegionTest() noexcept override = default;  // KJ's destructors may throw.

  SharedRegion region;
  Mapping mapping{region.fd(), 0, kUsed, PROT_READ | PROT_WRITE};
  Board& board = *reinterpret_cast<Board*>(mapping.data());
  Edict* edicts = reinterpret_cast<Edict*>(mapping.data() + kEdictPages);
  Snapshot snapshot;
};

TEST_F(RegionTest, ASnapshotHoldsWhatThereIsToShow) {
  for (const int i : {0, 1, 2, 3}) edicts[i].s.modelindex[0] = 1;
  edicts[1].inuse = edicts[2].inuse = edicts[4].inuse = edicts[5].inuse = 1;
  edicts[2].svflags = kSvfNoClient;
  edicts[5].s.sound = 1;
  const auto shown = [&](Features features) {
    snapshot.read(region, kLayout, features, 3);
    std::vector<int> numbers;
    numbers.reserve(snapshot.entities.size());
    for (const Snapshot::Entity& entity : snapshot.entities) numbers.push_back(entity.state.number);
    return numbers;
  };
  EXPECT_EQ(shown({}), (std::vector{1, 3, 5}));
  EXPECT_EQ(shown(Features{}.with(Feature::kProperInuse)), (std::vector{1, 5}));
  EXPECT_EQ(snapshot.slots_in_use, 0b011);
}

TEST_F(RegionTest, GarbageGivesASnapshotThatIsSafeToUse) {
  testing::Chance chance(1);
  for (const int clients : {1, 17, kMaxClients}) {
    std::memcpy(mapping.data(), chance.bytes(kUsed).data(), kUsed);
    snapshot.read(region, kLayout, {}, clients);
    EXPECT_GT(snapshot.entities.size(), 100U);
    int previous = 0;
    for (const auto& [state, placement, owner] : snapshot.entities) {
      ASSERT_TRUE(state.number > previous && state.number < kMaxEdicts && number(owner) < kMaxEdicts);
      ASSERT_TRUE(placement.num_clusters >= -1 && placement.num_clusters <= kMaxEntityClusters);
      previous = state.number;
    }
    ASSERT_EQ(std::ssize(snapshot.players), clients);
    for (const Snapshot::Player& player : snapshot.players) {
      ASSERT_TRUE(number(player.viewed) >= 1 && number(player.viewed) <= clients);
    }
    Fault fault{"crashed", Fault::Kind::kCrash, {{}, std::vector<Input>(3)}};
    read_last_words(region, fault);
    EXPECT_LE(fault.earlier_prints.size() + fault.last_prints.size(), board.progress.prints.ring.size());
    EXPECT_LT(fault.input_index, 3U);
    EXPECT_LE(fault.stack.size(), board.progress.crash.frames.size());
    EXPECT_LE(fault.step.clock.size(), board.progress.clock.readings.size());
    for (const EntityId suspect : fault.suspects) EXPECT_LT(number(suspect), kMostEdicts);
  }
}

TEST_F(RegionTest, TheLastPrintsAreReadFromTheOldest) {
  board.progress.prints.ring.fill('.');
  std::memcpy(board.progress.prints.ring.data(), "newold", 6);
  board.progress.prints.total = board.progress.prints.ring.size() + 3;
  Fault fault{"crashed", Fault::Kind::kCrash, {{}, std::vector<Input>(1)}};
  read_last_words(region, fault);
  const std::string& prints = fault.last_prints;
  EXPECT_TRUE(prints.starts_with("old.") && prints.ends_with(".new"));
}

struct FakeProcess : GameProcess {
  explicit FakeProcess(const SharedRegion& shared) : shared(shared) {}

  void send(const Request&, const StepRole&) override {}
  void accept_answer() override {}
  void ask_for_last_words() override { asked = true; }
  bool has_changed_files() const override { return false; }
  void drop_standby(StepId) override {}
  bool wake(StepId, bool) override { return false; }
  Confinement confinement() const override { return {}; }
  Holdup holdup() const override { return {}; }
  std::shared_ptr<CoreFile> take_core() override { return nullptr; }
  void kill() override { killed = true; }
  const SharedRegion& region() const override { return shared; }

  const SharedRegion& shared;
  bool asked = false, killed = false;
};

class SupervisorTest : public RegionTest {
 protected:
  static constexpr Time kStart{1h};

  void send(std::initializer_list<Input> inputs) { supervisor.send({{}, inputs}, kStart, 1s); }

  Supervisor::Outcome reply(const testing::AnswerWords& words) {
    return supervisor.handle({supervisor.id(), GameEvent::Answered{Unchecked(words)}});
  }
  Supervisor::Outcome complete() {
    return reply(testing::one_effect([](auto out) { out.setConsolePrint("done"); }));
  }
  Fault end(const ProcessEnd& how = {"was killed"}) {
    return std::get<Fault>(supervisor.handle({supervisor.id(), how}));
  }

  std::unique_ptr<FakeProcess> made = std::make_unique<FakeProcess>(region);
  FakeProcess& process = *made;
  Supervisor supervisor{ProcessId{1}, std::move(made)};
};

TEST_F(SupervisorTest, AStepComesBackWithItsInputsEffectsAndClock) {
  send({{input::ClientBegin{}}, {input::RunFrame{}}});
  EXPECT_TRUE(supervisor.busy());
  board.progress.clock = {1, {ClockReading{5, 0, 2}}};
  const Step step = std::get<Step>(complete());
  EXPECT_EQ(step.request.inputs.size(), 2U);
  EXPECT_EQ(step.effects.size(), 1U);
  EXPECT_EQ(step.request.clock, (std::vector{ClockReading{5, 0, 2}}));
  supervisor.check_deadline(kStart + 1h);
  EXPECT_FALSE(supervisor.busy() || process.asked || process.killed);
}

TEST_F(SupervisorTest, ASignalThatWasSentIsNotTheModsFault) {
  board.progress.crash.signal = SIGSEGV;
  board.progress.crash.was_sent = 1;
  const Fault fault = end({"exited", 0, kSignalExitBase + SIGSEGV});
  EXPECT_EQ(fault.how, "was killed by SIGSEGV");
  EXPECT_EQ(fault.kind, Fault::Kind::kOutside);
}

TEST_F(SupervisorTest, AStallOfTheHostIsNotChargedToTheMod) {
  send({{input::RunFrame{}}});
  supervisor.check_deadline(kStart + 1h);
  EXPECT_FALSE(process.asked);
  EXPECT_TRUE(std::holds_alternative<Step>(complete()));
}

TEST_F(SupervisorTest, AMissedDeadlineStandsEvenIfTheAnswerThenComes) {
  send({{input::RunFrame{}}});
  while (supervisor.deadline() < kStart + 1s) supervisor.check_deadline(supervisor.deadline());
  supervisor.check_deadline(kStart + 1s - 1ns);
  EXPECT_FALSE(process.asked);
  supervisor.check_deadline(kStart + 1s);
  EXPECT_TRUE(process.asked && !process.killed);
  supervisor.check_deadline(supervisor.deadline());
  EXPECT_TRUE(process.killed);
  EXPECT_EQ(supervisor.deadline(), kNever);
  EXPECT_TRUE(std::holds_alternative<std::monostate>(complete()));
  EXPECT_TRUE(supervisor.busy());
  EXPECT_EQ(end().how, "did not return within 1000 ms");
}

TEST_F(SupervisorTest, ACrashNamesItsInputAndKeepsTheLastPrints) {
  send({{input::ClientBegin{}}, {input::ClientCommand{split_words("login secret")}}, {input::RunFrame{}}});
  board.progress.inputs_begun = 2;
  board.progress.prints = {3, 1, {'.', 'h', 'i', '!'}};
  const Fault fault = end();
  EXPECT_EQ(fault.how, "was killed");
  EXPECT_EQ(fault.input()->describe(), "ClientCommand \"login\"");
  EXPECT_EQ(fault.last_prints, "hi");
}

TEST_F(SupervisorTest, AnEndBetweenStepsBlamesNoInput) {
  send({{input::RunFrame{}}});
  complete();
  EXPECT_EQ(end().input(), nullptr);
}

TEST_F(SupervisorTest, TheFirstCauseIsTheOneReported) {
  send({{input::RunFrame{}}});
  reply(answer([](auto out) { out.setError("no spawn point\n"); }));
  EXPECT_TRUE(process.killed);
  supervisor.handle({supervisor.id(), GameEvent::Broke{"ended the connection"}});
  EXPECT_EQ(end().how, "raised the error \"no spawn point\"");
}

TEST_F(SupervisorTest, AnAnswerThatFailsItsChecksIsAFault) {
  send({{input::ClientConnect{}}});
  EXPECT_TRUE(std::holds_alternative<std::monostate>(complete()));
  EXPECT_EQ(end().how, "broke the protocol: the replies do not match the inputs");
}

TEST_F(SupervisorTest, ARefusalToLoadIsFinal) {
  send({{input::Load{}}});
  reply(answer([](auto out) { out.setRefusal("is no library"); }));
  EXPECT_EQ(end().kind, Fault::Kind::kRefusal);
}

TEST_F(SupervisorTest, ARunningModCannotClaimToBeUnloadable) {
  send({{input::RunFrame{}}});
  reply(answer([](auto out) { out.setRefusal("is no library"); }));
  EXPECT_NE(end().kind, Fault::Kind::kRefusal);
}

}  // namespace
}  // namespace bulkhead
