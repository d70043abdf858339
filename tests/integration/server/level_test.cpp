// Changing maps and mods, and what a mod finds when it runs.
#include "fixture.h"

namespace bulkhead::testing {
namespace {

using LevelTest = ServerTest;
using ModTest = ServerTest;

TEST_F(LevelTest, GamemapKeepsTheModAndCallsOnlyClientBegin) {
  server.play();
  const TestClient& ann = server.join("ann");
  EXPECT_THAT(
      server.run("gamemap \"*intro.cin+two$gate+three\"; nextserver"),
      AllOf(HasSubstr("call: WriteLevel, player 1 in use: 0"),
            HasSubstr("call: SpawnEntities two at [gate], mapname [one]"), HasSubstr("gamemap \"three\"")));
  wait_for_level(ann, 1);
  EXPECT_EQ(map_of(ann), "maps/two.bsp");
  EXPECT_EQ(server.count("call: Init"), 1);
  EXPECT_EQ(server.count("call: ClientConnect"), 1);
  EXPECT_EQ(server.count("call: ClientDisconnect"), 0);
  EXPECT_EQ(server.count("call: ClientBegin"), 2);
  EXPECT_EQ(ann.frame().player.stats[kStatFrames], ann.frame().number + 2) << "two frames run while loading";
}

TEST_F(LevelTest, MapRestartsTheModAndMovesClientsIntoFewerSlots) {
  server.play();
  TestClient& first = server.join("first");
  const TestClient *second = &server.join("second"), *third = &server.join("third"),
                   *fourth = &server.join("fourth");
  first.command("disconnect");
  server.wait_for("call: ClientDisconnect 1");
  EXPECT_THAT(server.run("set maxclients 2; gamemap two"), Not(HasSubstr("call: Init")));
  wait_for_level(*third, 1);
  EXPECT_THAT(server.run("map one"), AllOf(HasSubstr("call: Shutdown"), HasSubstr("call: Init for 2")));
  wait_for_level(*third, 2);
  server.until([&] { return second->playing() && fourth->state == TestClient::State::kDropped; });
  EXPECT_EQ(second->slot, 1);
  EXPECT_EQ(third->slot, 0);
  EXPECT_THAT(fourth->printed, HasSubstr("fewer slots"));
}

TEST_F(LevelTest, MaxclientsAndTheModeAreSettledBeforeInit) {
  server.play({"+set maxclients 1", "+set deathmatch 0"});
  EXPECT_EQ(server.count("call: Init for 8"), 1);
  EXPECT_THAT(server.run("sv cvar deathmatch"), HasSubstr("[1]"));
  EXPECT_THAT(server.run("maxclients 999; map one"), HasSubstr("call: Init for 256"));
  EXPECT_THAT(server.run("coop 1; map one; sv cvar deathmatch"),
              AllOf(HasSubstr("call: Init for 4"), HasSubstr("[0]")));
}

TEST_F(LevelTest, CoopReturnsToALevelAsItWasLeft) {
  server.play({"+set coop 1"});
  const TestClient& ann = server.join("ann");
  server.run("sv configstring 1600 5; sv portal 1 1; gamemap two");
  EXPECT_THAT(server.run("gamemap one; sv frames"),
              AllOf(HasSubstr("call: ReadLevel one after 2 frames"), HasSubstr("frames: 10")));
  server.until([&] { return ann.playing() && ann.configstrings.contains(1600); });
  server.act("sv put 50 288 0 24");
  EXPECT_NE(ann.entity(50), nullptr) << "the portal is still open";
  EXPECT_THAT(server.run("gamemap *two; gamemap one"), Not(HasSubstr("ReadLevel")));
}

TEST_F(LevelTest, ABadMapIsNamedAndTheGameGoesOn) {
  put("base/baseq2/maps/short.bsp", TestServer::map_bytes().substr(0, 500));
  put("base/baseq2/maps/two.ent", "{\r\n\"classname\" \"worldspawn\"\r\n}\r\n{\r\n\"classname\"\r\n}");
  put("base/baseq2/pak0.pak", "PACK damaged");
  server.play();
  EXPECT_EQ(server.count("pak0.pak"), 1);
  const TestClient& ann = server.join("ann");
  const std::pair<std::string, std::string> cases[] = {{"map absent", "maps/absent.bsp"},
                                                       {"gamemap short", "short.bsp: "},
                                                       {"gamemap \"\"", "name is empty"},
                                                       {"gamemap ../../x", "../../x"},
                                                       {"gamemap two", "two.ent: line 5"}};
  for (const auto& [command, complaint] : cases) {
    EXPECT_THAT(server.act(command), AllOf(HasSubstr(complaint), HasSubstr("; still running one")));
  }
  EXPECT_TRUE(ann.playing());
  EXPECT_EQ(ann.levels_loaded, 1);
}

TEST_F(LevelTest, AnIntermissionThatLeadsNowhereEndsOnTheSameMap) {
  server.play();
  const TestClient& ann = server.join("ann");
  server.run("sv command \"gamemap absent\"");
  server.pass_frames(ann, 55);
  EXPECT_EQ(ann.levels_loaded, 1) << "a level that has not ended goes on";
  server.run("sv freeze 1; sv command \"gamemap absent\"");
  wait_for_level(ann, 1);
  EXPECT_EQ(map_of(ann), "maps/one.bsp");
  EXPECT_EQ(server.count("call: Init"), 1);
}

TEST_F(LevelTest, AModsCommandsOutliveItsOwnMap) {
  server.play();
  server.run("sv command \"map two; sv say behind\"");
  server.wait_for("Playing two");
  server.wait_for("said: behind");
}

TEST_F(LevelTest, ThePortMovesOnlyWithAMapThatLoads) {
  put("base/other/game.so", "MZ");
  server.play();
  TestServer neighbour;
  neighbour.play();
  EXPECT_THAT(server.run("ip localhost; game other; map two"), Not(HasSubstr("Listening")));
  EXPECT_THAT(
      server.run(fmt::format("game puppet; port {}; map two; port", neighbour.port())),
      AllOf(HasSubstr("Address already in use"), HasSubstr("Playing two"), HasSubstr("\"port\" is \"0\"")));
  EXPECT_THAT(server.query("status"), HasSubstr("\\mapname\\two")) << "it is still at the same port";
}

TEST_F(LevelTest, AHomedirThatCannotBeWrittenCostsOnlyTheModsFiles) {
  put("home", "a file in the folder's place");
  server.play({"+set coop 1"});
  EXPECT_EQ(server.count("moddata cannot be written"), 1);
  EXPECT_THAT(server.run("gamemap two; gamemap one"),
              AllOf(HasSubstr("Playing one"), Not(HasSubstr("game fault"))));
}

TEST_F(LevelTest, AnEntFileReplacesTheEntities) {
  put("home/puppet/Maps/TWO.ENT",
      "\xef\xbb\xbf{\r\n\"classname\" \"worldspawn\" \"message\" \"replaced\"\r\n}");
  server.play();
  EXPECT_EQ(server.count("own entities"), 1);
  EXPECT_THAT(server.run("gamemap two"), HasSubstr("replaced entities"));
}

TEST_F(LevelTest, SettingGameSwitchesModsAtTheNextMap) {
  put("base/admin/game.so", TestServer::mod("wrapper"));
  put("base/admin/inner.so", TestServer::mod("puppet"));
  put("base/admin/autoexec.cfg", "set maxclients 6");
  server.play();
  const TestClient& ann = server.join("ann");
  EXPECT_THAT(server.run("set game admin; gamemap two"), Not(HasSubstr("wrapped")));
  wait_for_level(ann, 1);
  EXPECT_THAT(server.run("map one"),
              AllOf(HasSubstr("wrapped admin/inner.so"), HasSubstr("call: Init for 6")));
  wait_for_level(ann, 2);
  EXPECT_EQ(ann.game, "admin");
  EXPECT_THAT(server.run("sv sounds 1"), HasSubstr("last index: 1001")) << "the wrapper patched the imports";
}

TEST_F(LevelTest, ALibraryThatIsNoModIsNamedAndTheGameGoesOn) {
  const std::string good = TestServer::mod("puppet");
  const auto for_machine = [&](char machine) { return std::string(good).replace(18, 1, 1, machine); };
  const std::pair<std::string, std::string> cases[] = {
      {"MZ\x90", "is a Windows DLL"},
      {for_machine(3), "is a library for 32-bit x86"},
      {for_machine('\xb7'), "is a library for 64-bit ARM"},
      {"<html>", "is not a shared library"},
      {"", "is empty"},
      {good.substr(0, 3000), "is cut short"},
      {TestServer::mod("mangled"), "has GetGameAPI only under the C++ name _Z10GetGameAPIP13game_import_t"},
      {TestServer::mod("puppet_api4"), "is for version 4 of the game API"},
      {TestServer::mod("wrapper"), "raised the error"}};
  server.play();
  const TestClient& ann = server.join("ann");
  EXPECT_THAT(server.run("game other; map two"), HasSubstr("there is no folder other in"));
  put("base/other/readme.txt", "");
  EXPECT_THAT(server.run("map two"), AllOf(HasSubstr("game.so"), HasSubstr("; still running one")));
  put("base/baseq2/game.so", good);  // It must not run in the other's place.
  for (const auto& [library, complaint] : cases) {
    put("base/other/game.so", library);
    EXPECT_THAT(server.run("map two"),
                AllOf(HasSubstr("other/game.so " + complaint), HasSubstr("; still running one")));
  }
  server.pass_frames(ann, 2);
  EXPECT_TRUE(ann.playing());
  EXPECT_EQ(ann.levels_loaded, 1);
  EXPECT_EQ(server.game_processes().size(), 1U);
}

TEST_F(LevelTest, AFirstLibraryThatIsNoModLeavesTheConsole) {
  put("base/puppet/game.so", "MZ");
  server.start({"+map one"});
  server.wait_for("is a Windows DLL");
  put("base/puppet/game.so", TestServer::mod("puppet"));
  EXPECT_THAT(server.run("map one"), HasSubstr("Playing one"));
}

TEST_F(ModTest, AModMayNotChangeMaxclients) {
  server.start({"+set puppet_maxclients 1", "+map one"});
  server.wait_for("changed maxclients from 8 to 3");
  EXPECT_THAT(server.run("status"), HasSubstr("No map is running"));
}

TEST_F(ModTest, ItHasLibmAndASeededRand) {
  server.play();
  EXPECT_THAT(server.run("sv root 27"), HasSubstr("root: 3\n"));
  const std::string first = server.run("sv rand");
  server.run("map one");
  EXPECT_NE(server.run("sv rand"), first);
}

TEST_F(ModTest, ItSeesTheEnginesCvars) {
  server.play();
  EXPECT_THAT(
      server.run("sv cvar sv_features; sv cvar sv_fps; sv cvar dedicated; sv cvar gamedir; sv cvar absent"),
      AllOf(HasSubstr("[22539]"), HasSubstr("[10]"), HasSubstr("[1]"), HasSubstr("[puppet]"),
            HasSubstr("[none]")));
  EXPECT_THAT(server.run("host_timescale 2; sv cvar timescale"), HasSubstr("[2]"));
  EXPECT_THAT(server.run("timescale 11"), HasSubstr("from 0 to 10"));
}

TEST_F(ModTest, ItFindsItsFilesAndWritesToModdata) {
  put("base/puppet/MapList.txt", "one two");
  put("secret.txt", "secret");
  server.play();
  server.run("sv read ./puppet/maplist.txt; sv read " + (server.folder().path() / "secret.txt").string());
  EXPECT_EQ(server.wait_for("read: "), "one two");
  EXPECT_EQ(server.wait_for("read: "), "unreadable");
}

TEST_F(ModTest, ItsEdictsMayMove) {
  server.play();
  const TestClient& ann = server.join("ann");
  int number = 50;
  for (const std::string place : {"heap", "heap", "static"}) {
    server.act(fmt::format("sv move {}; sv put {} -288 40 24", place, ++number));
    EXPECT_NE(ann.entity(number), nullptr) << place;
  }
  EXPECT_EQ(server.count("game fault"), 0);
}

TEST_F(ModTest, OneSoundTooManyGetsIndexZeroAndOneWarning) {
  server.play();
  EXPECT_THAT(server.run("sv sounds 255"), HasSubstr("last index: 255"));
  EXPECT_THAT(server.run("sv sounds 256; sv sounds 256"), HasSubstr("last index: 0"));
  EXPECT_EQ(server.count("no room for a/rather/long/path/to/fill/packets/256.wav"), 1);
  EXPECT_THAT(server.join("ann").configstrings.at(kCsSounds + 255), HasSubstr("/255.wav"));
}

TEST_F(ModTest, NonsenseGetsWarningsAndCostsNothing) {
  server.play();
  const TestClient& ann = server.join("ann");
  EXPECT_THAT(
      server.act("sv nonsense; sv tell 5 2 bot; sv tell 900 2 monster; sv bytes 1 99; sv bytes 1 3 0 1"),
      AllOf(HasSubstr("passed linkentity a pointer"), HasSubstr("*99"), HasSubstr("configstring -5"),
            HasSubstr("cannot send a message of type 99"), HasSubstr("type 3 is cut short")));
  EXPECT_TRUE(ann.playing());
  EXPECT_EQ(server.count("game fault"), 0);
}

}  // namespace
}  // namespace bulkhead::testing
