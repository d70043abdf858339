// A reload of an equivalent build changes nothing.
#include "fixture.h"
#include "host/server/match/launcher.h"
#include "host/server/replay/stage.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;

// Plays a bundle's steps on the library that it began with, and `next` is what it reloads, or null to leave
// that out. Returns the hash of each frame from the reload on.
std::vector<WorldHash> hashes_after_reload(const fs::path& bundle, const fs::path& first,
                                           const std::shared_ptr<Build>& next) {
  const std::string bytes = read_file(bundle);
  BundleReader reader = *BundleReader::open(std::make_shared<Bytes>(bytes.begin(), bytes.end()));
  Log log([](std::string_view) {});
  ReplayStage stage(log, reader.header());
  CommandLine line;
  line.replay_game = first;
  EXPECT_TRUE(stage.set_up({}, line, {}, {{{reader.header().library, {}}, 0}}));

  EventLoop loop;
  Launcher launcher(loop, fs::path(BULKHEAD_SERVER).replace_filename("bulkhead-gameproc"), {});
  const std::unique_ptr<Supervisor> game = *launcher.start(stage.mod(), stage.mod().terms);
  std::vector<WorldHash> hashes;
  bool has_reloaded = false;
  while (std::optional<Record> record = reader.next()) {
    if (const auto* map = std::get_if<record::Map>(&*record)) std::ignore = stage.load_map(*map);
    auto* step = std::get_if<record::Step>(&*record);
    if (step == nullptr) continue;
    std::vector<Input>& inputs = step->request.inputs;
    const auto place = static_cast<std::ptrdiff_t>(step->request.place_of_reload());
    const bool reloads =
        std::erase_if(inputs, [](const Input& input) { return input.is<input::Reload>(); }) > 0;
    stage.fit(step->request);
    if (reloads && next) inputs.insert(inputs.begin() + place, {input::Reload{next}});
    has_reloaded = has_reloaded || reloads;

    game->send(std::move(step->request), {}, std::chrono::hours(1));
    Supervisor::Outcome outcome;
    while (std::holds_alternative<std::monostate>(outcome)) {
      const Event event = loop.next(kNever);
      if (const auto* news = std::get_if<GameEvent>(&event.what)) outcome = game->handle(*news);
    }
    if (const auto* fault = std::get_if<Fault>(&outcome)) throw std::runtime_error(fault->describe());
    if (const Step& done = std::get<Step>(outcome); has_reloaded && done.request.frames() > 0)
      hashes.push_back(done.hash);
  }
  return hashes;
}

TEST_F(ReloadTest, AnEquivalentBuildLeavesEveryWorldHashAsItWouldHaveBeen) {
  fs::copy(ARENA_BASEDIR "/arena", server.folder().path() / "base/arena", fs::copy_options::recursive);
  library_name = "base/arena/game.so";
  server.start({"+set game arena", "+set bots 6", "+set fraglimit 0", "+map foundry"});
  server.wait_for("Playing foundry");
  server.join("ann");
  server.run("game_step 50");
  const std::string relinked = TestServer::mod("arena_relinked");
  install(relinked);
  ASSERT_THAT(server.run("game_reload"), HasSubstr("Reloaded"));
  server.run("game_step 600");
  server.type("sv crash segv");
  const fs::path bundle = fs::path(server.wait_for("Crash report: ")).replace_extension(".replay");

  const fs::path first = ARENA_BASEDIR "/arena/game.so";
  const std::vector<WorldHash> without = hashes_after_reload(bundle, first, nullptr);
  ASSERT_GT(without.size(), 600U);
  EXPECT_NE(without[0].edicts, without[600].edicts);
  EXPECT_TRUE(without ==
              hashes_after_reload(bundle, first, Build::of("", Bytes(relinked.begin(), relinked.end()))));
}

}  // namespace
}  // namespace bulkhead::testing
