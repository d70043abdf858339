#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <thread>

#include "host/server/saves/savegame.h"
#include "shared/protocol/configstrings.h"
#include "tests/harness/test_server.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr int kStatGold = 20, kStatMark = 21;

class Campaign : public ::testing::Test {
 protected:
  Campaign() { install("keeper"); }

  void install(const std::string& mod) const {
    server->folder().put("base/puppet/game.so", TestServer::mod(mod));
  }
  void play(std::vector<std::string> arguments = {}) {
    arguments.emplace_back("+set coop 1");
    server->play(std::move(arguments));
    run("");
  }
  std::string run(const std::string& line) { return server->run(line); }

  fs::path home() const { return server->folder().path() / "home/puppet"; }
  fs::path file(const std::string& name) const { return home() / "save" / (name + ".save"); }
  Savegame read(const std::string& name) const { return *Savegame::decode(as_bytes(read_file(file(name)))); }
  void write(const std::string& name, const Savegame& save) const {
    server->folder().put(file(name), as_text(save.encode()));
  }

  // Another server, in other folders, that has no map and only this save.
  void move_house(const std::string& name) {
    const std::string bytes = read_file(file(name));
    server = std::make_unique<TestServer>();
    install("keeper");
    server->folder().put(file(name), bytes);
    server->start({});
  }

  std::unique_ptr<TestServer> server = std::make_unique<TestServer>();
};

TEST_F(Campaign, ASaveBringsBackTheGameItsRulesAndItsUnitOnAnotherServer) {
  play({"+set skill 3"});
  server->join("ann");
  run("sv set 5 11; gamemap \"two$gate\"");
  server->wait_for("player 1 is spawned");
  server->wait_for("player 1 is spawned");
  EXPECT_THAT(run("sv set 6 22; save Mine; listsaves"),
              AllOf(HasSubstr("Saved mine"), HasSubstr("entering The Keep (coop)")));

  move_house("mine");
  EXPECT_THAT(run("load mine; sv show"),
              AllOf(HasSubstr("spawning two at [gate]"), HasSubstr("gold 6, mark 22, skill 3, autosaved 0")));
  const std::string frames = server->wait_for("frames ");
  EXPECT_THAT(run("wait 3; sv show"), HasSubstr("frames " + frames)) << "nothing happens to the bodies";
  const TestClient& ann = server->join("ann");
  EXPECT_EQ(server->count("player 1 takes a body"), 1);
  EXPECT_EQ(ann.frame().player.stats[kStatGold], 6);
  EXPECT_EQ(ann.configstrings.at(kCsGeneral), "22");

  run("gamemap one");
  server->until([&] { return ann.playing() && ann.levels_loaded == 2; });
  EXPECT_EQ(ann.frame().player.stats[kStatMark], 11);
  EXPECT_EQ(server->count("player 1 is spawned"), 1);
}

TEST_F(Campaign, CoopPlayersGetTheirOwnBodiesInWhateverOrderTheyCome) {
  play();
  server->join("ann");
  server->join("bob");
  run("save two");
  move_house("two");
  run("load two");
  EXPECT_EQ(server->join("bob").slot, 1);
  EXPECT_EQ(server->join("cy").slot, 2);
  EXPECT_EQ(server->join("ann").slot, 0);
}

TEST_F(Campaign, TheAutosaveIsOfEnteringALevel) {
  play();
  run("sv set 5 11; gamemap two; sv set 6 22; gamemap one; sv set 7 33");
  EXPECT_THAT(run("load save0; sv show"), HasSubstr("gold 6, mark 11, skill 1, autosaved 1"));
  EXPECT_THAT(run("gamemap two; sv show"), HasSubstr("mark 22"));
  EXPECT_THAT(run("sv_noreload 1; gamemap one; sv show"), HasSubstr("mark 0"));
  run("gamemap *two");
  EXPECT_EQ(read("save0").files.size(), 1U) << "the last unit is left out";
  EXPECT_THAT(run("delsave save0; sv_autosave 0; gamemap one; listsaves"), HasSubstr("has no saves"));
}

TEST_F(Campaign, AFaultThatCostsTheLevelGoesBackToTheAutosave) {
  play({"+set sv_game_checkpoints 0"});
  run("sv set 5 11; gamemap two; sv set 6 22; sv doom");
  server->wait_for("Going back to the save of two");
  server->wait_for("Playing two");
  EXPECT_THAT(run("sv show"), HasSubstr("gold 5, mark 0"));
}

TEST_F(Campaign, AReloadRenewsTheAutosave) {
  play();
  run("sv set 5 11; gamemap two");
  install("keeper_other");
  const std::string before = read_file(file("save0"));
  EXPECT_THAT(run("game_reload"), HasSubstr("Reloaded"));
  server->until([&] { return read_file(file("save0")) != before; });
  EXPECT_THAT(run("map one; load save0; sv show"), HasSubstr("gold 5"));
}

TEST_F(Campaign, AFaultOnLeavingALevelKeepsWhatThePlayersBroughtToIt) {
  play({"+set sv_game_checkpoints 0"});
  run("sv set 5 11; gamemap two; set keeper_fault WriteLevel; gamemap one");
  EXPECT_THAT(run("sv show"), HasSubstr("gold 5"));
}

TEST_F(Campaign, AServerThatStartsAfreshLeavesTheAutosave) {
  play();
  run("sv set 5 11; gamemap two");
  EXPECT_THAT(run("map one; load save0; sv show"), HasSubstr("gold 5"));
}

TEST_F(Campaign, ASaveMayBeLargerThanAnAnswerAndNeedTheModsOwnFiles) {
  play({"+set keeper_ballast 17000000", "+set keeper_ledger 1"});
  EXPECT_THAT(run("sv set 5 11; save big; sv set 6 22; load big; sv show"),
              HasSubstr("gold 5, mark 11, skill 1, autosaved 0"));
  EXPECT_EQ(server->count("spawning one"), 2);
}

TEST_F(Campaign, ABundleOfALoadedGameReplaysWithoutTheSave) {
  play();
  run("sv set 5 11; save one; load one; sv doom");
  const std::string bundle = server->wait_for("To see it again: bulkhead-server --replay ");
  fs::remove_all(home());
  TestServer replayer;
  replayer.spawn({"--replay", bundle});
  replayer.wait_for_exit();
  EXPECT_THAT(replayer.output(),
              AllOf(HasSubstr("the same fault as in the recording"), Not(HasSubstr("warning"))));
}

TEST_F(Campaign, AModThatFailsWhileWritingCostsOnlyThatSave) {
  play({"+set sv_game_checkpoints 0", "+set keeper_fault WriteGame"});
  run("gamemap one");
  EXPECT_EQ(server->count("no autosave of this level: the mod failed in WriteGame"), 1);
  run("keeper_fault none; sv set 5 11; save one; sv set 6 22");
  for (const std::string fault : {"WriteGame", "WriteLevel"})
    EXPECT_THAT(run("keeper_fault " + fault + "; save one"),
                HasSubstr("Not saved: the mod failed in " + fault));
  EXPECT_THAT(run("sv show; load one; sv show"),
              AllOf(HasSubstr("gold 6, mark 22"), HasSubstr("gold 5, mark 11")));
}

TEST_F(Campaign, AWriteThatIsCutShortLeavesTheEarlierSave) {
  play({"+set sv_game_disk 1", "+set sv_game_journal 0"});
  run("save one");
  const std::string earlier = read_file(file("one"));
  EXPECT_THAT(run("keeper_ballast 2000000; save one"),
              AllOf(HasSubstr("Not saved"), HasSubstr("sv_game_disk")));

  const rlimit limit{10000, RLIM_INFINITY};
  ASSERT_EQ(prlimit(server->pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  EXPECT_THAT(run("keeper_ballast 50000; save one"), HasSubstr("one.save cannot be written"));
  EXPECT_EQ(read_file(file("one")), earlier);
  EXPECT_EQ(std::distance(fs::directory_iterator(home() / "save"), {}), 1) << "no draft is left";
}

TEST_F(Campaign, AKillAtAnyMomentLeavesAWholeSave) {
  for (int round = 0; round < 8; round++) {
    server = std::make_unique<TestServer>();
    install("keeper");
    play({"+set keeper_ballast 300000"});
    run("save one");
    server->type("save one; save one; save one; save one; save one; save one");
    std::this_thread::sleep_for(std::chrono::milliseconds(4 * round));
    kill(server->pid(), SIGKILL);
    server->wait_for_exit();
    EXPECT_TRUE(Savegame::decode(as_bytes(read_file(file("one"))))) << round;
  }
}

TEST_F(Campaign, ABadSaveLeavesTheRunningGameAndItsUnitAlone) {
  play();
  const TestClient& ann = server->join("ann");
  run("sv set 5 11; gamemap two; sv set 6 22; save good");
  server->until([&] { return ann.playing() && ann.levels_loaded == 2; });
  Savegame save = read("good");
  save.files["two.sav"] = save.files["one.sav"] = std::make_shared<Bytes>(1000, 0xff);
  save.cvars["skill"] = "9";
  write("spoilt", save);
  save.unit["two.sav"].map_checksum++;
  write("remapped", save);
  save.label.slots = 1;
  write("single", save);
  server->folder().put(file("cut"), read_file(file("good")).substr(0, 200));
  server->folder().put("base/puppet/save/theirs/server.ssv", "SSV2");

  for (const auto& [name, why] : {std::pair{"spoilt", "function pointers have moved\" in ReadLevel"},
                                  {"remapped", "another version of the map two"},
                                  {"single", "only the client"},
                                  {"cut", "cut off"},
                                  {"theirs", "another engine's"},
                                  {"absent", "has no save absent"},
                                  {"../good", "before the /"},
                                  {"other/good", "other has no save good"}}) {
    EXPECT_THAT(run(fmt::format("load {}", name)), AllOf(HasSubstr(why), HasSubstr("still running two")));
  }
  EXPECT_EQ(ann.levels_loaded, 2);
  EXPECT_THAT(run("gamemap one; sv show; game"),
              AllOf(HasSubstr("gold 6, mark 11, skill 1"), Not(HasSubstr("other"))));
}

TEST_F(Campaign, AnotherBuildIsNamedAndCanBeForced) {
  play();
  run("sv set 5 11; gamemap two; save old");
  install("keeper_other");
  EXPECT_THAT(run("load old; sv show"), HasSubstr("gold 5")) << "the running build made it";
  EXPECT_THAT(run("map one; load old"), AllOf(HasSubstr("another build of"), HasSubstr("still running one")));
  EXPECT_THAT(run("load old force; gamemap one; sv show"), HasSubstr("gold 5, mark 11"));
}

TEST_F(Campaign, ASaveAfterAReloadLoadsAndLevelsOfTheEarlierBuildStartAfresh) {
  install("keeper_other");
  play();
  run("sv set 5 11; gamemap two; sv set 6 22");
  install("keeper");
  EXPECT_THAT(run("game_reload; save new"), AllOf(HasSubstr("Reloaded"), HasSubstr("Saved")));
  move_house("new");
  EXPECT_THAT(run("load new; sv show"), HasSubstr("gold 6, mark 22"));
  EXPECT_THAT(run("gamemap one; sv show"),
              AllOf(HasSubstr("one starts afresh"), HasSubstr("gold 6, mark 0")));
}

TEST_F(Campaign, AStrangersSaveSetsNothingThatAModCannot) {
  play({"+set rcon_password hush"});
  run("save one");
  Savegame save = read("one");
  EXPECT_FALSE(save.cvars.contains("sv_game_allow") || save.cvars.contains("port"));
  save.cvars = {{"RCON_PASSWORD", "mine"}, {"sv_game_disk", "9999"}, {"game", "mine"}, {"maxclients", "99"}};
  write("one", save);
  EXPECT_THAT(run("load one; echo $rcon_password $sv_game_disk $game; echo $maxclients"),
              HasSubstr("hush 256 puppet\n4"));
}

TEST_F(Campaign, OnlyPlainFilesOfTheModsAreTaken) {
  play();
  const fs::path current = home() / "moddata/save/current";
  server->folder().put(current / "bots.dat", "routes");
  fs::create_symlink(server->folder().put("secret", "hush"), current / "link");
  mkfifo((current / "pipe").c_str(), 0666);
  run("save one");
  EXPECT_THAT(read("one").files,
              ::testing::ElementsAre(::testing::Key("bots.dat"), ::testing::Key("game.ssv"),
                                     ::testing::Key("one.sav")));
  fs::resize_file(current / "bots.dat", 100 << 20);
  EXPECT_THAT(run("save one"), HasSubstr("more than 64 MiB"));
  run("load one");
  EXPECT_EQ(read_file(current / "bots.dat"), "routes");
}

TEST_F(Campaign, NeitherTheModNorAClientGetsAtTheSaves) {
  play();
  for (const char* command : {"save x", "load save0", "delsave save0"}) {
    run(fmt::format("sv command \"{}\"; wait 2", command));
    server->wait_for("the mod may not");
  }
  TestClient& ann = server->join("ann");
  ann.downloading = true;
  ann.command("download save/save0.save");
  server->until([&] { return !ann.downloading; });
  EXPECT_FALSE(ann.download);
  EXPECT_THAT(run("save ../x"), HasSubstr("a save's name"));
  EXPECT_THAT(run("coop 0; deathmatch 1; map two; save x"), HasSubstr("only single-player and coop"));
}

}  // namespace
}  // namespace bulkhead::testing
