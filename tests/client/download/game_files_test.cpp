#include "host/client/files/game_files.h"

#include <gtest/gtest.h>

#include "archives.h"
#include "host/core/files/disk.h"
#include "host/core/files/whole_file.h"
#include "tests/support/scratch.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

struct GameFilesTest : ::testing::Test {
  std::string read(std::string_view name) const {
    const Result<Bytes> bytes = files.read(name);
    return bytes ? std::string(as_text(*bytes)) : bytes.error().message;
  }

  Scratch root;
  Strings warnings;
  GameFiles files{{root.path() / "base", root.path() / "home", root.path() / "bundled"},
                  [this](std::string_view text) { warnings.emplace_back(text); }};
};

TEST_F(GameFilesTest, TheBundledGameLendsOnlyWhatAGameLacks) {
  root.put("bundled/arena/pics/font.pcx", "lent");
  root.put("bundled/arena/pics/logo.pcx", "lent");
  root.put("base/baseq2/pics/LOGO.pcx", "own");
  ASSERT_TRUE(files.select("ctf"));
  EXPECT_EQ(read("pics/font.pcx"), "lent");
  EXPECT_EQ(read("pics/logo.pcx"), "own");
  EXPECT_TRUE(files.has("pics/font.pcx"));
  EXPECT_FALSE(files.has_own("pics/font.pcx"));
  root.put("bundled/arena/pics/logo.tga", "lent");
  EXPECT_FALSE(files.has("pics/logo.tga")) << "it would pass for a replacement of the game's own";

  ASSERT_TRUE(files.select("arena"));
  EXPECT_EQ(files.folders().basedir, root.path() / "bundled");
  root.put("base/arena/readme", "");
  ASSERT_TRUE(files.select("arena"));
  EXPECT_EQ(files.folders().basedir, root.path() / "base");
}

TEST_F(GameFilesTest, NothingPrivateIsReadAsAnAsset) {
  const fs::path config = root.put("home/baseq2/config.cfg", "secret");
  root.put("home/baseq2/moddata/a.pcx", "secret");
  root.put("home/outside.pcx", "secret");
  fs::create_symlink(config, root.path() / "home/baseq2/link.pcx");
  for (const char* name : {"config.cfg", "link.pcx", "moddata/a.pcx", "a.pcx", "../outside.pcx"}) {
    EXPECT_FALSE(files.has(name)) << name;
    EXPECT_FALSE(files.read(name)) << name;
  }
}

TEST_F(GameFilesTest, AHugeAssetIsRefusedUnread) {
  fs::resize_file(root.put("base/baseq2/pics/big.pcx", ""), 1 << 30);
  EXPECT_NE(read("pics/big.pcx").find("the limit is"), std::string::npos);
}

TEST_F(GameFilesTest, AGameIsOnePlainFolder) {
  for (const char* game : {"..", "a/b", "a\\b", ".ssh", "a;quit", "a\n", "policy.cfg"})
    EXPECT_FALSE(files.select(game)) << game;
  EXPECT_EQ(files.folders().game, "baseq2");
}

TEST_F(GameFilesTest, PlacesStayInTheGamesFolder) {
  EXPECT_EQ(*files.place_for("demos\\a.dm2"), root.path() / "home/baseq2/demos/a.dm2");
  root.put("home/baseq2/moddata/x", "");
  fs::create_symlink(root.path(), root.path() / "home/baseq2/out");
  fs::create_symlink("moddata", root.path() / "home/baseq2/in");
  for (const char* name : {"", "/a", "../a", "./ModData/a", "out/a", "in/a"})
    EXPECT_FALSE(files.place_for(name)) << name;
}

TEST_F(GameFilesTest, ListsLooseAndPackedFilesOnce) {
  root.put("base/baseq2/pak0.pak", pak({{"maps/b.bsp", ""}, {"mapsx/no.bsp", ""}, {"maps/../no.bsp", ""}}));
  root.put("base/ctf/Maps/B.BSP", "");
  root.put("home/ctf/maps/old/a.bsp", "");
  root.put("home/ctf/maps/a.ent", "");
  root.put("home/ctf/moddata/maps/no.bsp", "");
  EXPECT_EQ(files.list("ctf", "maps", ".bsp"), (Strings{"B", "old/a"}));
}

TEST_F(GameFilesTest, PlayableGamesHaveALibrary) {
  for (const char* name : {"bundled/arena/game.so", "base/ctf/game.so", "home/CTF/x",
                           "home/action/gamex86_64.so", "base/windows/gamex86.dll"})
    root.put(name, "");
  EXPECT_EQ(files.playable_games(), (Strings{"arena", "action", "ctf"}));
}

TEST_F(GameFilesTest, AWarningIsToldOnce) {
  files.warn("a\x1b");
  files.warn("a\x1b");
  EXPECT_EQ(warnings, Strings{"a."});
}

TEST_F(GameFilesTest, AnAtomicWriteLeavesNoDraft) {
  const fs::path path = root.path() / "new/config.cfg";
  ASSERT_TRUE(write_atomically(path, as_bytes("one")));
  ASSERT_TRUE(write_atomically(path, as_bytes("two")));
  EXPECT_FALSE(write_atomically(path.parent_path(), as_bytes("three")));
  EXPECT_EQ(read_file(path), "two");
  EXPECT_EQ(files_under(root.path()), Strings{"new/config.cfg"});
}

}  // namespace
}  // namespace bulkhead::testing
