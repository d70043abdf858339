// The SDK as a mod's author meets it: from a folder outside the project.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/harness/test_server.h"
#include "tests/support/shell.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr int kButtonAttack = 1, kStatHealth = 1;

// Two starts in the main hall of the bundled game's map, which face each other.
constexpr std::string_view kDuel = R"(
  { "classname" "worldspawn" }
  { "classname" "info_player_deathmatch" "origin" "416 368 24" "angle" "270" }
  { "classname" "info_player_deathmatch" "origin" "416 168 24" "angle" "90" }
)";

// Builds the project in source/ into build/, with the flags of a release, which ask for no debug information.
::testing::AssertionResult builds(const Scratch& folder, const std::string& options) {
  return succeeds(folder, fmt::format("'{0}' -S source -B build -G '{1}' -DCMAKE_BUILD_TYPE=Release {2} && "
                                      "'{0}' --build build",
                                      CMAKE_PROGRAM, GENERATOR, options));
}

void send_move(TestClient& client, const UserCmd& move) {
  Writer payload;
  write_client_message(payload, MoveMessage{client.frame().number, {UserCmd{}, UserCmd{}, move}});
  client.send_raw(payload.view());
}

TEST(Sdk, HeadersStandAloneInEveryLanguage) {
  const Scratch folder;
  fs::copy(SDK_SOURCE_DIR "/include/bulkhead", folder.path());
  folder.put("mod", "#include \"game.h\"\n#include \"extensions.h\"\n");
  folder.put("module", "#include \"cgame.h\"\n");
  const std::pair<const char*, const char*> languages[] = {{C_COMPILER, "-xc -std=c99"},
                                                           {C_COMPILER, "-xc -std=c11"},
                                                           {CXX_COMPILER, "-xc++ -std=c++11"},
                                                           {CXX_COMPILER, "-xc++ -std=c++20"}};
  for (const auto& [compiler, language] : languages) {
    EXPECT_TRUE(succeeds(
        folder,
        fmt::format("'{}' {} -Wall -Wextra -pedantic -Werror -fsyntax-only mod module", compiler, language)));
  }
}

TEST(Sdk, InstalledPackageBuildsACppModInTheChosenFolder) {
  const Scratch folder;
  ASSERT_TRUE(succeeds(folder, "'" CMAKE_PROGRAM "' --install '" BUILD_DIR "' --component sdk --prefix sdk"));
  folder.put("source/CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.16)
    project(Duel LANGUAGES CXX)
    find_package(BulkheadSDK REQUIRED)
    bulkhead_add_mod(duel duel.cpp FOLDER "../my games/duel")
    bulkhead_add_csprogs(hud "my hud.qc" FOLDER "../my games/duel"))");
  folder.put("source/my hud.qc", "void() CSQC_UpdateView = { drawfill('0 0 0', '9 9 0', '1 0 0', 1); };\n");
  folder.put("source/duel.cpp", R"(
    #include <bulkhead/game.h>
    game_export_t duel_exports;
    game_export_t* GetGameAPI(game_import_t*) { return &duel_exports; })");
  ASSERT_TRUE(builds(folder, "-DCMAKE_CXX_COMPILER='" CXX_COMPILER "' -DCMAKE_PREFIX_PATH=\"$PWD/sdk\""));

  EXPECT_TRUE(succeeds(folder, "nm -D --defined-only 'my games/duel/game.so' >exported"));
  EXPECT_THAT(read_file(folder.path() / "exported"),
              AllOf(HasSubstr(" T GetGameAPI\n"), ::testing::Not(HasSubstr("duel_exports"))));
  EXPECT_TRUE(succeeds(folder, "nm 'my games/duel/game.so' | grep duel_exports"));
  // Only full debug information names a struct's fields.
  EXPECT_THAT(read_file(folder.path() / "my games/duel/game.so"), HasSubstr("max_edicts"));
  EXPECT_THAT(read_file(folder.path() / "my games/duel/csprogs.dat"), HasSubstr("CSQC_UpdateView"));
}

TEST(Sdk, BundledGameDescribesItsStructs) {
  EXPECT_NE(read_file(ARENA_DATA_DIR "/game.so").find("max_edicts"), std::string::npos);
}

// The steps of docs/modding.md.
TEST(Sdk, CopyOfTheTemplateBuildsAndPlays) {
  TestServer server;
  const Scratch& folder = server.folder();
  fs::copy(SDK_SOURCE_DIR "/template", folder.path() / "source");
  ASSERT_TRUE(
      builds(folder, "-DCMAKE_C_COMPILER='" C_COMPILER "' -DBulkheadSDK_DIR='" SDK_SOURCE_DIR "/cmake'"));
  fs::create_directory_symlink(ARENA_DATA_DIR, folder.path() / "build/baseq2");
  folder.put("build/mymod/maps/foundry.ent", kDuel);
  server.start({"+set basedir build", "+set game mymod", "+map foundry"});
  server.wait_for("Playing foundry");

  TestClient& ann = server.join("ann");
  TestClient& bob = server.join("bob");
  EXPECT_EQ(ann.game, "mymod");
  ann.command("say on guard");
  server.until([&] { return bob.printed.find("ann: on guard\n") != std::string::npos; });

  const int start = ann.frame().player.origin[1];
  UserCmd walk{};
  walk.msec = 100;
  walk.forward = 300;
  send_move(ann, walk);
  server.until([&] { return ann.frame().player.origin[1] < start; });

  EXPECT_EQ(bob.frame().player.stats[kStatHealth], 100);
  UserCmd fire{};
  fire.buttons = kButtonAttack;
  send_move(ann, fire);
  server.wait_for("ann hit bob for 25");
  server.until([&] { return bob.frame().player.stats[kStatHealth] == 75; });
}

}  // namespace
}  // namespace bulkhead::testing
