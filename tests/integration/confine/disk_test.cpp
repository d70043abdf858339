// The quotas, and the folders that an admin grants.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <optional>
#include <random>
#include <thread>

#include "host/supervisor/confine/disk_quota.h"
#include "session.h"
#include "tests/support/scratch.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using testing::read_file;

constexpr std::int64_t kMiB = 1 << 20;

class ModDisk : public ::testing::Test {
 protected:
  ModDisk() { terms.limits.disk = kMiB; }

  // The first question starts the mod, on the terms set until then.
  std::string ask(const std::vector<std::string>& words) {
    if (!mod) mod.emplace(root.path(), terms);
    return mod->ask(words);
  }
  std::string hold(const std::string& name, const char* mode = "w") { return ask({"hold", name, mode}); }
  std::string grow(const std::string& fd, std::int64_t size, const char* call = "write") {
    return ask({"grow", fd, call, std::to_string(size)});
  }
  std::string make(const std::string& name, std::int64_t size, const char* call = "write") {
    std::string fd = hold(name);
    if (fd.starts_with('E')) return fd;
    std::string result = grow(fd, size, call);
    ask({"release", fd});
    return result;
  }
  void plant(const std::string& name, std::int64_t size) { fs::resize_file(root.put(name, ""), size); }
  std::string at(const std::string& name) const { return root.path() / name; }
  Tally on_disk() const { return tally_folder(at("home/mod/moddata")); }

  testing::Scratch root;
  Terms terms;
  std::optional<testing::Session> mod;
};

TEST(FileSizeLimit, NeverPromisesMoreThanRoomAndSlackNorLessThanAFairShare) {
  std::mt19937 random(3);
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::uint64_t> sizes(1 + random() % 8);
    for (std::uint64_t& size : sizes) size = random() % 1000;
    const std::uint64_t room = 1 + random() % 2000;
    const std::uint64_t slack = random() % 2000;
    const std::uint64_t limit = file_size_limit(sizes, room, slack);
    std::uint64_t growth = 0;
    for (const std::uint64_t size : sizes) growth += limit - std::min(limit, size);
    ASSERT_LE(growth, room + slack);
    ASSERT_GT(growth + sizes.size(), room);
  }
}

TEST_F(ModDisk, EveryWayOfGrowingAFileStopsAtTheQuota) {
  plant("home/mod/moddata/old/earlier", kMiB / 4);
  for (const char* call : {"write", "writev", "pwrite", "ftruncate"}) {
    EXPECT_EQ(make("file", kMiB * 3 / 4 + 1, call), "EFBIG") << call;
    EXPECT_EQ(make("file", kMiB * 3 / 4, call), "ok") << call;
    EXPECT_EQ(mod->process->usage().disk, kMiB);
    EXPECT_EQ(mod->process->usage().files, 3);
    EXPECT_EQ(hold("another"), "EDQUOT");
    EXPECT_EQ(ask({"remove", "file"}), "ok");
  }
  EXPECT_THAT(mod->notices, ElementsAre(EndsWith("1 MiB; raise sv_game_disk to allow more")));
  EXPECT_NE(make("file", 2 * kMiB, "fallocate"), "ok");
}

TEST_F(ModDisk, EmptyingOrReplacingAFileGivesItsRoomBack) {
  plant("home/mod/moddata/full", 2 * kMiB);
  EXPECT_EQ(ask({"write", "full", "a", "more"}), "EFBIG");
  EXPECT_EQ(ask({"write", "full", "w", "less"}), "ok");
  for (int round = 0; round < 5; ++round) {
    EXPECT_EQ(make("draft", kMiB * 2 / 5), "ok");
    EXPECT_EQ(ask({"rename", "draft", "full"}), "ok");
  }
  EXPECT_EQ(mod->process->usage().disk, kMiB * 2 / 5);
  EXPECT_EQ(mod->process->usage().files, 1);
}

TEST_F(ModDisk, FilesOpenTogetherShareTheRoom) {
  std::vector<std::string> files(32);
  for (std::size_t i = 0; i < files.size(); ++i) files[i] = hold(std::to_string(i));
  for (const std::string& fd : files) EXPECT_EQ(grow(fd, kMiB), "EFBIG");
  EXPECT_GE(on_disk().bytes, kMiB / 2);
  EXPECT_LE(on_disk().bytes, 2 * kMiB);
}

TEST_F(ModDisk, ThreadsGainNothing) {
  EXPECT_EQ(ask({"flood_files", "4"}), "ok");
  EXPECT_GE(on_disk().bytes, kMiB / 2);
  EXPECT_LE(on_disk().bytes, 2 * kMiB + 4 * (1 << 16));
  EXPECT_EQ(mod->process->usage().disk, on_disk().bytes);
}

TEST_F(ModDisk, WritesStopOnceTheHostSeesThatTheQuotaIsUsedUp) {
  plant("home/mod/moddata/large", kMiB * 3 / 4);
  hold("large");
  const std::string log = hold("log");
  EXPECT_EQ(grow(log, kMiB / 4), "ok");
  std::int64_t size = kMiB / 4 + 1;
  for (; grow(log, size) == "ok" && size < kMiB / 4 + 1000; size++)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_LT(size, kMiB / 4 + 1000);
}

TEST_F(ModDisk, ADeletedFileCountsForAsLongAsItIsHeld) {
  for (const std::string keep : {"", "map_file"}) {
    for (const char* mode : {"r", "w"}) {
      mod.reset();
      fs::remove_all(at("home"));
      EXPECT_EQ(make("file", kMiB), "ok");
      const std::string fd = hold("file", mode);
      if (!keep.empty()) {
        EXPECT_EQ(ask({keep, fd}), "ok");
      }
      EXPECT_EQ(ask({"remove", "file"}), "ok");
      EXPECT_EQ(make("next", kMiB), "EDQUOT") << keep << mode;
      ask({"release", fd});
      EXPECT_EQ(make("next", kMiB), keep.empty() ? "ok" : "EDQUOT") << keep << mode;
    }
  }
  EXPECT_EQ(ask({"post", "1"}), "EPERM");
}

TEST_F(ModDisk, CopiesOfInstalledFilesCount) {
  plant("base/mod/a", kMiB * 2 / 3);
  plant("base/baseq2/b", kMiB * 2 / 3);
  EXPECT_EQ(ask({"write", "a", "a", "!"}), "ok");
  EXPECT_EQ(ask({"write", "baseq2/b", "a", "!"}), "EDQUOT");
  EXPECT_EQ(on_disk().bytes, kMiB * 2 / 3 + 1);
}

TEST_F(ModDisk, FoldersAndTemporaryFilesCountAsFiles) {
  terms.limits.files = 4;
  root.put("home/mod/moddata/old/earlier", "");
  EXPECT_EQ(ask({"mkdir", "folder"}), "ok");
  const std::string nameless = hold("");
  EXPECT_EQ(mod->process->usage().files, 4);
  EXPECT_EQ(hold(""), "EDQUOT");
  EXPECT_EQ(hold("file"), "EDQUOT");
  EXPECT_EQ(ask({"mkdir", "second"}), "EDQUOT");
  EXPECT_THAT(mod->notices, ElementsAre(EndsWith("; raise sv_game_files to allow more")));
  ask({"release", nameless});
  EXPECT_EQ(ask({"mkdir", "second"}), "ok");
  EXPECT_EQ(ask({"rename", "second", "folder"}), "ok");
  EXPECT_EQ(ask({"remove", "folder"}), "ok");
  EXPECT_EQ(mod->process->usage().files, 2);
}

TEST_F(ModDisk, TheDefaultsSuitALongLogBesideOthersAndADatabase) {
  terms = {};
  plant("home/mod/moddata/long.log", 60 * kMiB);
  const std::string log = hold("long.log");
  for (const char* name : {"chat.log", "admin.log", "stats.log"}) EXPECT_EQ(grow(hold(name), kMiB), "ok");
  if (ask({"load", "libsqlite3.so.0"}) == "ok") {
    EXPECT_EQ(ask({"sql", "db",
                   "create table t(b); insert into t values(zeroblob(2000000)); select count(*) from t"}),
              "1");
  }
  EXPECT_EQ(grow(log, 61 * kMiB), "ok");
  EXPECT_THAT(mod->notices, IsEmpty());
}

TEST_F(ModDisk, ARefusalNamesTheGrantThatAllowsIt) {
  const std::string note = root.put("notes/today", "note");
  EXPECT_EQ(ask({"read", note}), "ENOENT");
  EXPECT_THAT(mod->notices,
              ElementsAre(EndsWith("; to allow it, add read:" + at("notes") + " to sv_game_allow")));
  mod.reset();
  terms.folders = {{at("notes"), false}};
  EXPECT_EQ(ask({"read", note}), "note");
  EXPECT_EQ(ask({"list", at("notes")}), "today");
  EXPECT_EQ(ask({"realpath", note}), note);
  EXPECT_EQ(ask({"writable", note}), "EACCES");
  EXPECT_EQ(ask({"write", note, "a", "!"}), "EACCES");
  EXPECT_EQ(ask({"remove", note}), "EACCES");
  EXPECT_EQ(ask({"rename", note, at("notes/other")}), "EACCES");
  EXPECT_EQ(ask({"mkdir", at("notes/new")}), "EACCES");
  EXPECT_THAT(mod->notices, Each(EndsWith("; to allow it, add write:" + at("notes") + " to sv_game_allow")));
  mod.reset();
  terms.folders.push_back({at("notes"), true});
  EXPECT_EQ(ask({"write", note, "a", "!"}), "ok");
  EXPECT_EQ(ask({"mkdir", at("notes/new")}), "ok");
  EXPECT_EQ(ask({"rename", note, at("notes/new/moved")}), "ok");
  EXPECT_EQ(read_file(at("notes/new/moved")), "note!");
}

TEST_F(ModDisk, TheKernelsFoldersAreNeitherGrantedNorAdvised) {
  fs::create_directory_symlink("/proc", at("alias"));
  terms.folders = {{"/", false}, {"/proc/self", false}, {"/dev", false}, {at("alias"), false}};
  EXPECT_EQ(ask({"read", root.put("anything", "granted")}), "granted");
  for (const std::string& path : std::vector<std::string>{"/proc/self/status", "/PROC/version", "/dev/zero",
                                                          "/sys/kernel/notes", at("alias/version")}) {
    EXPECT_EQ(ask({"read", path}), "ENOENT") << path;
  }
  EXPECT_EQ(ask({"write", at("x; quit/file"), "w", ""}), "EACCES");
  EXPECT_THAT(mod->notices, Contains(HasSubstr("use /proc/self: a granted folder needs")));
  EXPECT_THAT(mod->notices, Each(Not(HasSubstr("sv_game_allow"))));
}

TEST_F(ModDisk, AGrantEndsAtItsFolderAndKeepsPrivateFiles) {
  const fs::path secret = root.put("outside/secret", "secret");
  const fs::path config = root.put("shared/sub/private.cfg", "password");
  const std::string plain = root.put("shared/plain", "");
  fs::create_symlink(secret, at("shared/file"));
  fs::create_directory_symlink(at("outside"), at("shared/folder"));
  ASSERT_EQ(mkfifo(at("shared/fifo").c_str(), 0666), 0);
  for (const bool writable : {false, true}) {
    mod.reset();
    terms.folders = {{at("shared"), writable}};
    for (const std::string name : {"file", "folder/secret", "fifo", "../outside/secret", "sub/private.cfg"}) {
      const std::string path = at("shared/" + name);
      EXPECT_EQ(ask({"read", path}), "ENOENT") << path;
      EXPECT_NE(ask({"write", path, "w", ""}), "ok") << path;
      EXPECT_NE(ask({"remove", path}), "ok") << path;
      EXPECT_NE(ask({"rename", plain, path}), "ok") << path;
    }
    EXPECT_NE(ask({"rename", at("shared/sub"), at("shared/moved")}), "ok");
    EXPECT_EQ(ask({"list", at("shared")}), "plain sub/");
  }
  EXPECT_EQ(read_file(secret), "secret");
  EXPECT_EQ(read_file(config), "password");
}

TEST_F(ModDisk, AWritableGrantSharesTheQuotaAndLeavesInstalledFilesAlone) {
  terms.folders = {{root.path(), true}, {at("shared"), true}};
  plant("shared/earlier", kMiB / 4);
  const fs::path installed = root.put("base/mod/installed", "");
  EXPECT_EQ(make(installed, kMiB / 4), "ok");
  EXPECT_EQ(fs::file_size(installed), 0);
  EXPECT_EQ(make(at("shared/new"), kMiB), "EFBIG");
  EXPECT_EQ(fs::file_size(at("shared/new")), kMiB / 2);
}

}  // namespace
}  // namespace bulkhead
