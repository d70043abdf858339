#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <random>

#include "session.h"
#include "tests/support/scratch.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::read_file;
using testing::Session;

class ModFiles : public ::testing::TestWithParam<bool> {
 protected:
  std::string at(const std::string& name) const { return root.path() / name; }
  std::string own(const std::string& name) const { return read_file(at("home/mod/moddata/" + name)); }

  testing::Scratch root;
  Session mod{root.path(), testing::terms_with_layers(GetParam())};
};

INSTANTIATE_TEST_SUITE_P(, ModFiles, ::testing::Bool(), testing::layers_name);

TEST_P(ModFiles, AreFoundAtEveryPathThatModsUse) {
  root.put("base/mod/Cfg/Maps.txt", "maps");
  for (const std::string& path : std::vector<std::string>{
           "mod/Cfg/Maps.txt", "./MOD/cfg/maps.TXT", "cfg/maps.txt", ".\\mod\\cfg\\maps.txt",
           "mod//cfg//maps.txt", "baseq2/../mod/cfg/maps.txt", at("base/mod/cfg/maps.txt"),
           at("home/mod/cfg/maps.txt"), at("base/./mod/cfg/maps.txt"), at("home/mod/moddata/cfg/maps.txt")}) {
    EXPECT_EQ(mod.ask({"read", path}), "maps") << path;
  }
  EXPECT_EQ(mod.ask({"read_at", "mod/cfg", "maps.txt"}), "maps");
  EXPECT_EQ(mod.ask({"stat", "mod/cfg/maps.txt"}), "4 bytes");
  EXPECT_EQ(mod.ask({"realpath", "mod/cfg/maps.txt"}), at("base/mod/cfg/maps.txt"));
  EXPECT_EQ(mod.ask({"chdir", "mod/cfg"}), "ok");
  EXPECT_EQ(mod.ask({"read", "maps.txt"}), "maps");
  EXPECT_EQ(mod.ask({"read", "missing.txt"}), "ENOENT");
  EXPECT_THAT(mod.notices, IsEmpty());
}

TEST_P(ModFiles, OwnComeBeforeHomedirsAndThoseBeforeBasedirs) {
  for (const char* folder : {"base/mod/", "home/mod/", "home/mod/moddata/"}) {
    root.put(folder + std::string("x"), folder);
    EXPECT_EQ(mod.ask({"read", "mod/x"}), folder);
  }
}

TEST_P(ModFiles, WritesLandInModData) {
  root.put("base/mod/logs/readme", "");
  EXPECT_EQ(mod.ask({"write", "mod\\LOGS\\Today.log", "w", "one"}), "ok");
  EXPECT_EQ(mod.ask({"write", at("base/mod/logs/today.log"), "a", " two"}), "ok");
  EXPECT_EQ(own("LOGS/Today.log"), "one two");
  EXPECT_EQ(mod.ask({"write", "items.txt", "w", "bare"}), "ok");
  EXPECT_EQ(own("items.txt"), "bare");
  EXPECT_EQ(mod.ask({"write", "ITEMS.txt", "wx", ""}), "EEXIST");
  EXPECT_EQ(mod.ask({"write", "mod/nowhere/x", "w", ""}), "ENOENT");
  EXPECT_EQ(mod.ask({"write", "mod/items.txt/x", "w", ""}), "ENOTDIR");
  EXPECT_EQ(mod.ask({"write", "mod/logs", "w", ""}), "EISDIR");
  EXPECT_EQ(mod.ask({"tmpfile"}), "scratch");
}

TEST_P(ModFiles, AnInstalledFileIsCopiedBeforeItChanges) {
  for (const auto& [mode, result] : {std::pair{"a", "installed!"}, {"r+", "!nstalled"}, {"w", "!"}}) {
    const fs::path installed = root.put(fs::path("base/mod/sub") / mode, "installed");
    EXPECT_EQ(mod.ask({"write", installed, mode, "!"}), "ok");
    EXPECT_EQ(own(fs::path("sub") / mode), result);
    EXPECT_EQ(read_file(installed), "installed");
  }
  fs::resize_file(root.put("base/mod/huge", ""), 1 << 30);
  EXPECT_EQ(mod.ask({"write", "huge", "a", "!"}), "EFBIG");
}

TEST_P(ModFiles, CanBeMadeRenamedAndRemoved) {
  root.put("base/mod/Scores.txt", "installed");
  EXPECT_EQ(mod.ask({"mkdir", at("home")}), "EEXIST");
  EXPECT_EQ(mod.ask({"mkdir", "mod"}), "EEXIST");
  EXPECT_EQ(mod.ask({"mkdir", "mod/new/"}), "ok");
  for (const char* text : {"first", "second"}) {
    EXPECT_EQ(mod.ask({"write", "mod/new/draft", "w", text}), "ok");
    EXPECT_EQ(mod.ask({"remove", "mod/new"}), "ENOTEMPTY");
    EXPECT_EQ(mod.ask({"rename", "mod/NEW/draft", "mod/scores.TXT"}), "ok");
    EXPECT_EQ(own("Scores.txt"), text);
  }
  EXPECT_EQ(mod.ask({"rename", "scores.txt", "new"}), "EISDIR");
  EXPECT_EQ(mod.ask({"remove", "mod/new"}), "ok");
  EXPECT_EQ(mod.ask({"remove", "mod/scores.txt"}), "ok");
  EXPECT_TRUE(fs::is_empty(at("home/mod/moddata")));
  EXPECT_EQ(mod.ask({"remove", "mod"}), "EBUSY");
  EXPECT_EQ(mod.ask({"remove", "mod/scores.txt"}), "EACCES");
  EXPECT_EQ(mod.ask({"rename", "mod/scores.txt", "mod/old.txt"}), "EACCES");
  EXPECT_THAT(mod.notices, ElementsAre(HasSubstr("Scores.txt: it is installed")));
}

TEST_P(ModFiles, AListingIsMerged) {
  for (const char* name :
       {"base/mod/a", "base/mod/sub/x", "home/mod/A", "home/mod/private.cfg", "home/mod/moddata/c"}) {
    root.put(name, "");
  }
  EXPECT_EQ(mod.ask({"list", "mod"}), "A c sub/");
  EXPECT_EQ(mod.ask({"list", "mod/a"}), "ENOTDIR");
  std::string many;
  for (int i = 1000; i < 3000; ++i)
    many += root.put("base/mod/many/" + std::to_string(i), "").filename().string() + " ";
  EXPECT_EQ(mod.ask({"list", "mod/many"}) + " ", many);
}

TEST_P(ModFiles, WritesToTheBaseGameLandInModDataToo) {
  root.put("base/baseq2/maps/dm1.bsp", "map");
  EXPECT_EQ(mod.ask({"read", "baseq2/maps/DM1.bsp"}), "map");
  EXPECT_EQ(mod.ask({"list", at("home/baseq2/maps")}), "dm1.bsp");
  EXPECT_EQ(mod.ask({"writable", "baseq2/maps"}), "ok");
  EXPECT_EQ(mod.ask({"write", "baseq2/maps/dm1.bsp", "a", "!"}), "ok");
  EXPECT_EQ(mod.ask({"mkdir", "baseq2/players"}), "ok");
  EXPECT_EQ(mod.ask({"rename", "baseq2/maps/dm1.bsp", "mod/dm1.bsp"}), "EXDEV");
  EXPECT_EQ(mod.ask({"list", "baseq2"}), "maps/ players/");
  EXPECT_EQ(own("baseq2/maps/dm1.bsp"), "map!");
  EXPECT_EQ(read_file(at("base/baseq2/maps/dm1.bsp")), "map");

  Session base(root.path(), "baseq2", "base");
  EXPECT_EQ(base.ask({"write", "baseq2/log", "w", "text"}), "ok");
  EXPECT_EQ(read_file(at("base/baseq2/moddata/log")), "text");
  EXPECT_EQ(mod.ask({"read", "baseq2/moddata/log"}), "ENOENT");
}

TEST_P(ModFiles, NothingOutsideCanBeSeenOrChanged) {
  root.put("home/mod/moddata/mine", "");
  const std::vector<fs::path> secrets = {root.put("secret", "secret"),
                                         root.put("home/other/secret", "secret"),
                                         root.put("base/other/secret", "secret")};
  for (const fs::path& secret : secrets) {
    const std::string dotted = secret.lexically_relative(at("base/mod"));
    for (const std::string& path : {secret.string(), "mod/" + dotted, "/proc/self/root" + secret.string(),
                                    "/usr/lib/../.." + secret.string()}) {
      EXPECT_EQ(mod.ask({"read", path}), "ENOENT") << path;
      EXPECT_EQ(mod.ask({"stat", path}), "ENOENT") << path;
      EXPECT_NE(mod.ask({"write", path, "w", ""}), "ok") << path;
      EXPECT_NE(mod.ask({"remove", path}), "ok") << path;
      EXPECT_NE(mod.ask({"rename", "mine", path}), "ok") << path;
      EXPECT_NE(mod.ask({"rename", path, "mine"}), "ok") << path;
    }
    EXPECT_EQ(mod.ask({"read_at", "mod", dotted}), "ENOENT");
    EXPECT_EQ(mod.ask({"link", secret, "link"}), "EPERM");
    EXPECT_EQ(mod.ask({"symlink", secret, "link"}), "EPERM");
    EXPECT_EQ(read_file(secret), "secret");
  }
  EXPECT_EQ(mod.ask({"list", at("home")}), "EACCES");
  EXPECT_EQ(mod.ask({"read", "/proc/self/maps"}), "ENOENT");
  EXPECT_EQ(mod.ask({"read", "/dev/zero"}), "ENOENT");
  EXPECT_EQ(mod.ask({"fchmod", "mine"}), "ok");
  EXPECT_EQ(fs::status(at("home/mod/moddata/mine")).permissions() & fs::perms::others_write, fs::perms::none);
  EXPECT_THAT(mod.notices,
              Contains(HasSubstr("read " + at("secret") + ": it is outside the game's folders")));
}

TEST_P(ModFiles, LinksAndFifosThatCameWithThePackageLeadNowhere) {
  const fs::path secret = root.put("outside/secret", "secret");
  for (const char* layer : {"base/mod", "home/mod/moddata"}) {
    fs::create_directories(at(layer));
    fs::create_symlink(secret, at(layer) + "/file");
    fs::create_directory_symlink(at("outside"), at(layer) + "/folder");
    ASSERT_EQ(mkfifo((at(layer) + "/fifo").c_str(), 0666), 0);
  }
  for (const char* path : {"file", "folder/secret", "fifo"}) {
    EXPECT_EQ(mod.ask({"read", path}), "ENOENT") << path;
    EXPECT_NE(mod.ask({"write", path, "w", ""}), "ok") << path;
  }
  EXPECT_EQ(mod.ask({"list", "mod"}), "");
  fs::remove_all(at("home/mod/moddata"));
  fs::create_directory_symlink(at("outside"), at("home/mod/moddata"));
  EXPECT_EQ(mod.ask({"read", "secret"}), "ENOENT");
  EXPECT_EQ(mod.ask({"write", "new", "w", ""}), "ELOOP");
  EXPECT_EQ(mod.ask({"mkdir", "new"}), "ELOOP");
  EXPECT_EQ(mod.ask({"mkdir", "baseq2/new"}), "ELOOP");
  EXPECT_EQ(std::distance(fs::directory_iterator(at("outside")), {}), 1);
  EXPECT_EQ(read_file(secret), "secret");
}

TEST_P(ModFiles, AHardLinkChangesNothingOutside) {
  const fs::path secret = root.put("secret", "secret");
  root.put("home/mod/moddata/mine", "mine");
  fs::create_hard_link(secret, at("home/mod/moddata/link"));
  EXPECT_EQ(mod.ask({"read", "link"}), "ENOENT");
  EXPECT_EQ(mod.ask({"write", "link", "w", "changed"}), "EEXIST");
  EXPECT_EQ(mod.ask({"rename", "mine", "link"}), "EACCES");
  EXPECT_EQ(read_file(secret), "secret");
}

TEST_P(ModFiles, AListingCannotBeMapped) {
  EXPECT_EQ(mod.ask({"map_file", mod.ask({"hold", "mod", "r"})}), "EACCES");
}

TEST_P(ModFiles, RenamingCannotBuryAFolderDeeperThanPathsGo) {
  const std::string nine = "1/2/3/4/5/6/7/8/9";
  root.put("home/mod/moddata/a/" + nine, "");
  root.put("home/mod/moddata/b/" + nine + "/file", "");
  EXPECT_EQ(mod.ask({"rename", "a", "b/" + nine + "/a"}), "ENAMETOOLONG");
  EXPECT_EQ(mod.ask({"rename", "a", "b/1/a"}), "ok");
}

TEST_P(ModFiles, TheGameFolderItselfMayBeALinkOrInAnotherCase) {
  root.put("elsewhere/x", "linked");
  root.put("home/LINKED/y", "upper");
  fs::create_directories(at("base"));
  fs::create_directory_symlink(at("elsewhere"), at("base/linked"));
  Session linked(root.path(), "linked");
  EXPECT_EQ(linked.ask({"read", "linked/x"}), "linked");
  EXPECT_EQ(linked.ask({"write", "linked/y", "a", "!"}), "ok");
  EXPECT_EQ(read_file(at("home/LINKED/moddata/y")), "upper!");
}

TEST_P(ModFiles, AHiddenFileIsNeitherReadNorCopied) {
  root.put("home/mod/private.cfg", "password");
  EXPECT_EQ(mod.ask({"read", "mod/PRIVATE.cfg"}), "ENOENT");
  EXPECT_THAT(mod.notices, ElementsAre("the mod may not read " + at("home/mod/private.cfg") +
                                       ": it sets a password or is the server's log"));
  EXPECT_EQ(mod.ask({"write", "mod/private.cfg", "a", "mine"}), "ok");
  EXPECT_EQ(mod.ask({"read", "mod/private.cfg"}), "mine");
}

TEST_P(ModFiles, NoPathChangesAnythingButModData) {
  root.put("base/mod/a/b", "installed");
  const std::vector<std::string> pieces = {"..",     "..",   ".",    "mod", "MOD", "moddata",
                                           "baseq2", "home", "base", "a",   "b",   ""};
  std::mt19937 random(7);
  const auto path = [&] {
    // The start is deep enough that no path climbs out of the scratch folder.
    std::string text = random() % 2 == 0 ? "mod/a/b" : at("home/mod/a/b");
    for (std::size_t left = random() % 5; left > 0; --left)
      text += "/\\"[random() % 2] + pieces[random() % pieces.size()];
    return text;
  };
  for (int round = 0; round < 300; ++round) {
    mod.ask({"mkdir", path()});
    mod.ask({"write", path(), "a", "x"});
    mod.ask({"rename", path(), path()});
    mod.ask({"remove", path()});
  }
  ASSERT_FALSE(mod.end);
  fs::remove_all(at("home/mod/moddata"));
  EXPECT_EQ(read_file(at("base/mod/a/b")), "installed");
  EXPECT_EQ(std::distance(fs::recursive_directory_iterator(root.path()), {}), 6);
}

TEST_P(ModFiles, BadArgumentsGetErrors) {
  EXPECT_EQ(mod.ask({"bad_pointers"}), "EFAULT EFAULT");
  EXPECT_EQ(mod.ask({"read", std::string(5000, 'a')}), "ENAMETOOLONG");
  EXPECT_EQ(mod.ask({"write", std::string(300, 'a'), "w", ""}), "ENAMETOOLONG");
  EXPECT_EQ(mod.ask({"read", "a/b/c/d/e/f/g/h/i/j/k/l/m/n/o/p/q"}), "ENAMETOOLONG");
  EXPECT_EQ(mod.ask({"read", ""}), "ENOENT");
}

TEST_P(ModFiles, DevicesAndTimeZonesWork) {
  EXPECT_EQ(mod.ask({"read", "/dev/urandom"}).size(), 64);
  EXPECT_EQ(mod.ask({"write", "/dev/null", "w", "text"}), "ok");
  if (!fs::exists("/usr/share/zoneinfo/Asia/Tokyo")) GTEST_SKIP() << "needs tzdata";
  EXPECT_EQ(mod.ask({"hour", "Asia/Tokyo"}), "9");
}

TEST_P(ModFiles, TheLibraryLoadsConfinedAndFindsOthersBesideIt) {
  root.put("base/mod" / fs::path(testing::probe_file("libconfine_helper.so")).filename(),
           read_file(testing::probe_file("libconfine_helper.so")));
  root.put("home/mod/Second.so", read_file(testing::probe_file("libconfine_helper.so")));
  EXPECT_EQ(mod.ask({"load", mod.process->library_name(), "module_report"}), "helper, confined");
  EXPECT_EQ(mod.ask({"load", "mod/second.so", "helper_name"}), "helper");
  EXPECT_EQ(mod.ask({"load", "libresolv.so.2"}), "ok");
  EXPECT_EQ(mod.ask({"write", mod.process->library_name(), "r+", ""}), "EACCES");
}

TEST_P(ModFiles, SqliteCommits) {
  if (mod.ask({"load", "libsqlite3.so.0"}) != "ok") GTEST_SKIP() << "needs libsqlite3";
  for (const std::string mode : {"delete", "wal"}) {
    const std::string name = mode + ".db";
    EXPECT_EQ(mod.ask({"sql", "mod/" + name,
                       "pragma journal_mode=" + mode + "; create table t(n); insert into t values(42)"}),
              mode);
    EXPECT_EQ(mod.ask({"sql", name, "vacuum; select n from t"}), "42");
    EXPECT_THAT(own(name), ::testing::StartsWith("SQLite"));
  }
  EXPECT_THAT(mod.notices, IsEmpty());
}

}  // namespace
}  // namespace bulkhead
