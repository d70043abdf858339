// The black-box checks of the acceptance kit, and real maps, where that material is at hand.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <unistd.h>

#include <cstdlib>

#include "tests/harness/test_server.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;

void run_check(const std::string& name, const fs::path& server = BULKHEAD_SERVER) {
  const std::optional<fs::path> script = material("kit/" + name);
  if (!script) GTEST_SKIP() << "the kit is not at hand";
  setenv("KIT_SLACK", "4", 1);
  setenv("KIT_SCRIPT", script->c_str(), 1);
  setenv("KIT_SERVER", server.c_str(), 1);
  EXPECT_EQ(std::system(R"(python3 -B "$KIT_SCRIPT" --server "$KIT_SERVER")"), 0);
}

TEST(Kit, Conformance) { run_check("check_conformance.py"); }
TEST(Kit, Play) { run_check("check_play.py"); }
TEST(Kit, Recovery) { run_check("check_recovery.py"); }
TEST(Kit, Reload) { run_check("check_reload.py"); }

// Under root, the kit runs the server as an ordinary user if that user can reach it.
TEST(Kit, Sandbox) {
  for (const bool reachable : {false, true}) {
    if (reachable && geteuid() != 0) continue;
    const Scratch programs;
    const fs::path server = BULKHEAD_SERVER;
    for (const fs::path& program : {server, server.parent_path() / "bulkhead-gameproc"}) {
      fs::copy(program, programs.path());
    }
    if (reachable) fs::permissions(programs.path(), fs::perms::others_exec, fs::perm_options::add);
    for (const int layers : {1, 0}) {
      SCOPED_TRACE(fmt::format("ordinary user: {}, layers: {}", reachable, layers));
      const fs::path script = programs.put(
          "start",
          fmt::format("#!/bin/sh\nexec \"${{0%/*}}/bulkhead-server\" +set sv_game_layers {} \"$@\"\n",
                      layers));
      fs::permissions(script, fs::perms::owner_all | fs::perms::others_read | fs::perms::others_exec);
      run_check("check_sandbox.py", script);
    }
  }
}

// The kit builds its mod with the `cc` on the PATH.
class Kit32 : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(fs::path(BULKHEAD_SERVER).replace_filename("bulkhead-gameproc32")))
      GTEST_SKIP() << "bulkhead-gameproc32 is not built";
    const fs::path compiler = tools_.put("cc", "#!/bin/sh\nexec '" C_COMPILER "' -m32 \"$@\"\n");
    fs::permissions(compiler, fs::perms::owner_all);
    setenv("PATH", fmt::format("{}:{}", tools_.path().string(), path_).c_str(), 1);
  }
  void TearDown() override { setenv("PATH", path_.c_str(), 1); }

 private:
  Scratch tools_;
  std::string path_ = std::getenv("PATH");
};

TEST_F(Kit32, Play) { run_check("check_play.py"); }
TEST_F(Kit32, Recovery) { run_check("check_recovery.py"); }
TEST_F(Kit32, Sandbox) { run_check("check_sandbox.py"); }

TEST(Material, EveryMapIsServed) {
  const std::optional<fs::path> data = material("data");
  if (!data) GTEST_SKIP() << "the data is not at hand";
  TestServer server;
  server.folder().put("home/puppet/game.so", TestServer::mod("puppet"));
  server.start({"+set", "basedir", *data, "+map lqdm2"});
  const TestClient& client = server.join("ann");
  for (const auto& map : fs::directory_iterator(*data / "baseq2/maps")) {
    const int before = client.levels_loaded;
    const std::string name = map.path().stem();
    ASSERT_THAT(server.run("gamemap " + name), ::testing::HasSubstr("Playing " + name));
    server.until([&] { return client.levels_loaded > before && client.playing(); });
    EXPECT_EQ(client.configstrings.at(33), "maps/" + name + ".bsp");
  }
}

}  // namespace
}  // namespace bulkhead::testing
