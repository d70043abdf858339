#include "host/core/files/search_path.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <zip.h>

#include <random>

#include "host/core/files/disk.h"
#include "tests/support/scratch.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;
using ModData = SearchPath::ModData;
using Files = std::vector<std::pair<std::string, std::string>>;

std::string word(std::size_t value) { return {reinterpret_cast<const char*>(&value), 4}; }

std::string pak(const Files& files) {
  std::string body;
  std::string table;
  for (const auto& [name, content] : files) {
    table += name + std::string(56 - name.size(), '\0') + word(12 + body.size()) + word(content.size());
    body += content;
  }
  return "PACK" + word(12 + body.size()) + word(table.size()) + body + table;
}

std::string pkz(const Files& files) {
  const testing::Scratch scratch;
  const fs::path path = scratch.path() / "new.zip";
  zip_t* zip = zip_open(path.c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, content] : files) {
    zip_file_add(zip, name.c_str(), zip_source_buffer(zip, content.data(), content.size(), 0), 0);
  }
  zip_close(zip);
  return testing::read_file(path);
}

std::string elf(char machine) { return "\177ELF" + std::string(14, '\0') + machine + std::string(45, '\0'); }

class SearchPathTest : public ::testing::Test {
 protected:
  SearchPath search(const std::string& game = "mod", const std::string& home = "home") {
    return {{root.path() / "base", root.path() / home, game},
            [this](std::string_view text) { warnings.emplace_back(text); }};
  }

  // The file's content, or the error.
  static std::string text(const SearchPath& path, std::string_view name, ModData mod_data = ModData::kLast) {
    const auto file = path.find(name, mod_data);
    if (!file) return file.error().message;
    const auto bytes = path.read(*file, 1 << 20);
    return bytes ? std::string(as_text(*bytes)) : bytes.error().message;
  }

  std::string library() {
    const auto file = search().find_game_library();
    return file ? fs::path(file->where).lexically_relative(root.path()).string() : file.error().message;
  }

  testing::Scratch root;
  std::vector<std::string> warnings;
};

TEST_F(SearchPathTest, EachPlaceOverridesThoseAfterIt) {
  const std::vector<std::string> last_to_first = {
      "home/mod/moddata/x", "base/baseq2/x",     "home/baseq2/x",      "base/mod/x",
      "base/mod/PAK0.PAK",  "base/mod/pak2.pkz", "base/mod/pak10.pak", "base/mod/a.pak",
      "base/mod/B.PKZ",     "home/mod/x",        "home/mod/pak0.pak"};
  for (const std::string& place : last_to_first) {
    const Files files = {{"x", place}};
    const char kind = static_cast<char>(std::tolower(place.back()));
    root.put(place, kind == 'k' ? pak(files) : kind == 'z' ? pkz(files) : place);
    EXPECT_EQ(text(search(), "x"), place);
  }
  EXPECT_EQ(text(search(), "x", ModData::kFirst), "home/mod/moddata/x");
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(SearchPathTest, IgnoresCaseAndSlashDirection) {
  root.put("base/MOD/Maps/DM1.bsp", "one");
  root.put("base/MOD/maps/dm2.bsp", "two");
  root.put("base/BaseQ2/pak0.pak", pak({{"Textures\\E1U1/Wall.WAL", "wall"}}));
  const SearchPath path = search();
  EXPECT_EQ(text(path, "maps/dm1.bsp"), "one");
  EXPECT_EQ(text(path, ".\\MAPS\\\\dm2.BSP"), "two");
  EXPECT_EQ(text(path, "textures/e1u1\\wall.wal"), "wall");
  EXPECT_TRUE(path.find("maps/dm1.bsp")->in_mod_folder);
  EXPECT_FALSE(path.find("textures/e1u1/wall.wal")->in_mod_folder);
  EXPECT_EQ(path.find("textures/e1u1/wall.wal")->provenance, Provenance::kArchive);
}

TEST_F(SearchPathTest, AMissListsWhereItLookedAndALaterFileIsFound) {
  root.put("base/mod/pak0.pak", pak({}));
  const SearchPath path = search();
  EXPECT_THAT(text(path, "new.cfg"),
              AllOf(HasSubstr("new.cfg: not found"), HasSubstr("home/mod,"),
                    HasSubstr("base/mod (and its 1 archive)"), HasSubstr("base/baseq2")));
  root.put("home/mod/new.cfg", "here");
  EXPECT_EQ(text(path, "new.cfg"), "here");
}

TEST_F(SearchPathTest, RefusesNamesThatLeaveTheFolder) {
  const fs::path outside = root.put("base/secret", "secret");
  root.put("base/mod/pak0.pak", pak({{"../secret", "packed"}}));
  const SearchPath path = search();
  for (const std::string& name : std::vector<std::string>{
           "../secret", "a\\..\\..\\secret", outside, "", ".", "a\nb", {"a\0b", 3}, std::string(5000, 'a')}) {
    EXPECT_FALSE(path.find(name)) << name;
  }
}

TEST_F(SearchPathTest, FindsOnlyRegularFiles) {
  root.put("base/mod/folder/x", "");
  ASSERT_EQ(mkfifo((root.path() / "base/mod/fifo.pkz").c_str(), 0600), 0);
  const SearchPath path = search();
  EXPECT_FALSE(path.find("folder"));
  EXPECT_FALSE(path.find("fifo.pkz"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("fifo.pkz: it is not a regular file")));
}

TEST_F(SearchPathTest, WhatAModWroteIsNeverLoose) {
  root.put("home/mod/moddata/x.cfg", "mod's");
  root.put("home/baseq2/moddata/y.cfg", "base game's");
  root.put("home/other/moddata/z.cfg", "another mod's");
  fs::create_directory_symlink("moddata", root.path() / "home/mod/alias");
  fs::create_symlink("../other/moddata/z.cfg", root.path() / "home/mod/z.cfg");
  fs::create_symlink(root.put("secret", ""), root.path() / "home/mod/moddata/link");
  const SearchPath path = search();
  EXPECT_EQ(path.find("x.cfg")->provenance, Provenance::kModData);
  EXPECT_FALSE(path.find("x.cfg", ModData::kNever));
  for (const char* name :
       {"moddata/x.cfg", "./ModData\\x.cfg", "moddata/y.cfg", "alias/x.cfg", "z.cfg", "link"}) {
    EXPECT_FALSE(path.find(name)) << name;
  }
}

TEST_F(SearchPathTest, KnowsWhatALinkLeadsOutTo) {
  const fs::path mod = root.put("real/own", "").parent_path();
  fs::create_symlink(root.put("base/baseq2/common", ""), mod / "inside");
  fs::create_directory_symlink(mod, root.path() / "base/mod");
  fs::create_directory_symlink(root.put("real2/x", "").parent_path(), mod / "out");
  fs::create_symlink(root.put("store/a.pak", pak({{"shared", ""}})), mod / "a.pak");
  fs::create_symlink(root.put("backup.zip", pkz({{"diary", ""}})), mod / "b.pkz");
  root.put("home/mod/moddata/written", "");
  const SearchPath path = search();
  for (const char* name : {"own", "inside", "shared", "written"})
    EXPECT_FALSE(path.find(name)->outside) << name;
  for (const char* name : {"out/x", "diary"}) EXPECT_TRUE(path.find(name)->outside) << name;
}

TEST_F(SearchPathTest, LinksInALoopCostABoundedSearch) {
  const fs::path mod = root.put("base/mod/X.cfg", "found").parent_path();
  for (const char* name : {"a", "A"}) fs::create_directory_symlink(".", mod / name);
  const PathParts deep(30, "a");
  int offered = 0;
  ASSERT_FALSE(
      find_ignoring_case(mod, deep, Links::kFollow, [&](const DiskEntry&) { return ++offered > 256; }));
  EXPECT_FALSE(search().find(join_path(deep) + "/absent.cfg"));
  EXPECT_EQ(text(search(), join_path(deep) + "/x.cfg"), "found");
}

TEST_F(SearchPathTest, DescribesEachPlaceOnce) {
  root.put("base/baseq2/pak0.pak", pak({{"a", ""}, {"b", ""}}));
  EXPECT_THAT(
      search("BASEQ2", "base").describe(),
      ElementsAre(EndsWith("baseq2/pak0.pak (2 files)"), EndsWith("base/baseq2"), HasSubstr("moddata")));
}

TEST_F(SearchPathTest, SkipsBadArchivesByName) {
  const std::string good = pak({{"x", "good"}});
  root.put("base/mod/pak0.pak", good);
  root.put("base/mod/cut.pak", good.substr(0, good.size() - 1));
  root.put("base/mod/far.pak", good.substr(0, good.size() - 4) + word(0xffffffff));
  root.put("base/mod/huge.pak", "PACK" + word(12) + word(0xffffffc0));
  root.put("base/mod/text.pkz", "this is no zip file");
  EXPECT_EQ(text(search(), "x"), "good");
  EXPECT_THAT(warnings, UnorderedElementsAre(HasSubstr("cut.pak: the file is cut short"),
                                             HasSubstr("far.pak: x reaches past"),
                                             HasSubstr("huge.pak: it lists"), HasSubstr("text.pkz")));
}

TEST_F(SearchPathTest, TakesAPakWithVeryManyFiles) {
  Files files;
  for (int i = 0; i < 70000; ++i) files.emplace_back(std::to_string(i), std::to_string(-i));
  root.put("base/mod/pak0.pak", pak(files));
  EXPECT_EQ(text(search(), "69999"), "-69999");
}

TEST_F(SearchPathTest, ReadsNoMoreThanTheLimitOrTheDeclaredSize) {
  const std::string big((1 << 20) + 1, 'x');
  std::string liar = pkz({{"liar", big}});
  liar.replace(liar.rfind("PK\1\2") + 24, 4, word(10));
  root.put("base/mod/liar.pkz", liar);
  root.put("base/mod/honest.pkz", pkz({{"packed", big}, {"empty", ""}}));
  root.put("base/mod/loose", big);
  const SearchPath path = search();
  EXPECT_THAT(text(path, "loose"), HasSubstr("loose: it has 1048577 bytes, and the limit is 1048576"));
  EXPECT_THAT(text(path, "packed"), HasSubstr("honest.pkz/packed: it has 1048577 bytes"));
  EXPECT_THAT(text(path, "liar"), HasSubstr("liar.pkz"));
  EXPECT_EQ(text(path, "empty"), "");
}

TEST_F(SearchPathTest, ADamagedZipNeverGivesWrongContent) {
  const std::string content = "some text, some text, some more text";
  const std::string whole = pkz({{"x", content}});
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string damaged = whole;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    root.put("base/mod/a.pkz", damaged);
    const SearchPath path = search();
    const auto file = path.find("x");
    if (!file) continue;
    if (const auto bytes = path.read(*file, 1000)) {
      EXPECT_EQ(as_text(*bytes), content);
    }
  }
}

TEST_F(SearchPathTest, EachLibraryOverridesThoseAfterIt) {
  root.put("home/mod/moddata/game.so", elf(62));
  root.put("base/mod/pak0.pak", pak({{"game.so", elf(62)}}));
  EXPECT_THAT(library(), HasSubstr("mod has no game library"));
  const Files last_to_first = {{"base/baseq2/game.so", elf(62)},     {"base/mod/GameX86.DLL", "MZ"},
                               {"home/mod/game.so", elf(3)},         {"home/mod/gamei386.so", elf(62)},
                               {"base/mod/GAME.so", elf(62)},        {"base/mod/gamex86_64.so", elf(62)},
                               {"home/mod/gamex86_64.so", "damaged"}};
  for (const auto& [name, content] : last_to_first) {
    root.put(name, content);
    EXPECT_EQ(library(), name);
  }
}

TEST_F(SearchPathTest, ReadsRealArchives) {
  const auto archives = testing::material("data/extras/archives");
  if (!archives) GTEST_SKIP() << "needs the optional material";
  const std::string packed = testing::read_file(*archives / "minimal.pak");
  root.put("base/one/minimal.pak", packed);
  root.put("base/two/minimal.pkz", testing::read_file(*archives / "minimal.pkz"));
  root.put("base/two/test.pak", testing::read_file(*archives / "test.pak"));
  const SearchPath one = search("one");
  const SearchPath two = search("two");
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(two.describe(), ::testing::Contains(EndsWith("test.pak (2 files)")));
  for (std::size_t record = packed.size() - 24 * 64; record < packed.size(); record += 64) {
    const char* name = &packed[record];
    ASSERT_TRUE(one.find(name)) << name;
    EXPECT_EQ(text(one, name), text(two, name)) << name;
  }
}

}  // namespace
}  // namespace bulkhead
