#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/harness/test_server.h"

namespace bulkhead::testing {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

// A match in which ann plays, on a mod that is compiled from the test's own text around scaffold.h.
class ReloadTest : public ::testing::Test {
 protected:
  static constexpr int kStatBuild = 21, kStatFrames = 22, kStatAge = 23;

  std::string compile(const std::string& text, int build, const std::string& more_flags = "") const {
    const bool includes = text.find("scaffold.h") != text.npos || text.find("GetGameAPI") != text.npos;
    workshop.put(is_cpp ? "mod.cpp" : "mod.c", (includes ? "" : "#include \"scaffold.h\"\n") + text);
    const std::string command =
        fmt::format("cd '{}' && '{}' -shared -fPIC -w -I'{}' -I'{}' -DB={} {} -o mod.so {} {} 2>log",
                    workshop.path().string(), is_cpp ? CXX_COMPILER : c_compiler, SCAFFOLD_DIR,
                    SDK_INCLUDE_DIR, build, flags, is_cpp ? "mod.cpp" : "mod.c", more_flags);
    if (std::system(command.c_str()) != 0) throw std::runtime_error(read_file(workshop.path() / "log"));
    return read_file(workshop.path() / "mod.so");
  }

  // In place, as cp does it.
  void install(const std::string& library) const { server.folder().put(library_name, library); }

  void play(std::string text, std::vector<std::string> arguments = {}) {
    source = std::move(text);
    install(compile(source, 1));
    server.play(std::move(arguments));
    ann = &server.join("ann");
    server.pass_frames(*ann, 2);
  }

  // All that the console says of it.
  std::string reload(int build, const std::string& more_flags = "") {
    install(compile(source, build, more_flags));
    return server.act("game_reload");
  }

  // What the mod passes to SHOW for `sv WORD`.
  std::string show(const std::string& word = "show") {
    const std::string text = server.run("sv " + word);
    const std::size_t start = text.find("shown: ");
    return start == text.npos ? text : text.substr(start + 7, text.find('\n', start) - start - 7);
  }

  int stat(int index) const { return ann->frame().player.stats[index]; }

  // The build runs, and ann has seen every frame of one unbroken match.
  void expect_unbroken_on(int build) {
    server.pass_frames(*ann, 2);
    EXPECT_EQ(stat(kStatBuild), build) << server.output();
    EXPECT_EQ(ann->levels_loaded, 1) << server.output();
    for (std::size_t i = 2; i < ann->frames.size(); i++) {
      const Frame &before = ann->frames[i - 1], &after = ann->frames[i];
      for (const int index : {kStatFrames, kStatAge})
        ASSERT_EQ(after.player.stats[index] - before.player.stats[index], after.number - before.number);
    }
  }

  void expect_reloaded(int build) {
    EXPECT_THAT(reload(build), HasSubstr("Reloaded game.so in "));
    expect_unbroken_on(build);
  }

  void expect_restarted(const std::string& said, const std::string& why) {
    EXPECT_THAT(said,
                AllOf(HasSubstr("Cannot move the state: "), ContainsRegex(why), HasSubstr("Playing one")));
    server.until([&] { return ann->levels_loaded == 2 && ann->playing() && ann->frames.size() > 1; });
    EXPECT_EQ(stat(kStatBuild), 2);
  }

  TestServer server;
  Scratch workshop;
  TestClient* ann = nullptr;
  std::string c_compiler = C_COMPILER;
  std::string source, flags = "-g -O1", library_name = "base/puppet/game.so";
  bool is_cpp = false;
};

}  // namespace bulkhead::testing
