#include "host/client/download/downloads.h"

#include <gtest/gtest.h>
#include <sched.h>
#include <zip.h>

#include <algorithm>
#include <deque>
#include <set>

#include "archives.h"
#include "host/client/files/game_files.h"
#include "host/core/files/disk.h"
#include "mods/arena/mapbuilder/build_map.h"
#include "shared/formats/bsp_file.h"
#include "shared/protocol/client_program.h"
#include "shared/protocol/server_reader.h"
#include "tests/support/scratch.h"
#include "web_site.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Strings = std::vector<std::string>;
using NameSet = std::set<std::string>;

std::string sprite_of(const std::string& frame) {
  return "IDS2" + word(2) + word(1) + word(8) + word(8) + word(4) + word(4) + padded(frame, 64);
}

// A client on the game ctf, whose server offers `offered`.
struct DownloadsTest : ::testing::Test {
  DownloadsTest() {
    root.put("base/baseq2/pics/colormap.pcx", "palette");
    EXPECT_TRUE(files.select("ctf"));
    connect("");
  }

  void connect(const std::string& url) {
    downloads.begin_server(url, [this](std::string_view command) { unanswered.emplace_back(command); });
  }
  void set(const std::string& name, const std::string& value) { ASSERT_TRUE(cvars.set_and_pin(name, value)); }

  void answer() {
    constexpr std::size_t kChunk = 1024;
    const std::string command = unanswered.front();
    unanswered.pop_front();
    if (command != "nextdl") {
      const auto found = offered.find(asked.emplace_back(command.substr(command.find(' ') + 1)));
      if (found == offered.end()) return downloads.take({true, 0, {}});
      unsent = found->second;
    }
    const std::string_view chunk = unsent.substr(0, kChunk);
    unsent.remove_prefix(chunk.size());
    downloads.take({false, unsent.empty() ? 100 : 50, as_bytes(chunk)});
  }

  // The client's time stands still, so nothing times out.
  void run_until(const std::function<bool()>& condition) {
    const Time deadline = std::chrono::steady_clock::now() + 60s;
    while (!condition()) {
      ASSERT_LT(std::chrono::steady_clock::now(), deadline) << printed;
      downloads.advance(now);
      site.pump();
      while (!unanswered.empty()) answer();
      sched_yield();
    }
  }
  void finish() {
    run_until([&] { return downloads.finished(); });
  }
  void load() {
    downloads.begin_level(level);
    finish();
  }
  void fetch(const std::string& name) {
    ASSERT_TRUE(downloads.request(name));
    finish();
  }

  NameSet stored() const {
    const Strings names = files_under(home);
    return {names.begin(), names.end()};
  }
  bool said(const std::string& text) const { return printed.find(text) != std::string::npos; }

  Scratch root;
  fs::path home = root.path() / "home/ctf";
  CvarTable cvars;
  DownloadSettings settings{cvars};
  GameFiles files{{root.path() / "base", root.path() / "home", root.path() / "bundled"},
                  [](std::string_view) {}};
  std::string printed;
  ClientDownloads downloads{settings, files, [this](std::string_view line) { (printed += line) += '\n'; }};
  Configstrings level;
  Time now;
  WebSite site;
  std::map<std::string, std::string> offered;
  std::deque<std::string> unanswered;
  std::string_view unsent;
  Strings asked;
};

TEST_F(DownloadsTest, KeepsAClientModuleOnlyUnderItsOwnChecksum) {
  const std::string name = program_download_name(program_checksum(as_bytes("genuine")));
  offered = {{name, "forged"}};
  fetch(name);
  EXPECT_TRUE(said("it does not match its checksum"));
  EXPECT_EQ(stored(), NameSet{});
  offered = {{name, "genuine"}};
  fetch(name);
  EXPECT_EQ(stored(), NameSet{name});
  for (const char* other : {"csprogs.dat", "cgame.so", "csprogs/a.so"})
    EXPECT_FALSE(downloads.request(other));
}

TEST_F(DownloadsTest, FetchesAllThatALevelNamesAndAPaletteForIt) {
  fs::remove(root.path() / "base/baseq2/pics/colormap.pcx");
  const std::string map(
      as_text(*build_map("room -64 -64 0  64 64 128\nentity info_player_deathmatch origin=\"0 0 24\"")));
  offered = {{"maps/one.bsp", map}, {"sprites/s.sp2", sprite_of("sprites/s_0.pcx")}};
  for (const char* name : {"sprites/s_0.pcx", "sound/a/b.wav", "players/x/hi.wav", "pics/i.pcx",
                           "pics/full.pcx", "players/cat/tris.md2", "players/cat/weapon.md2",
                           "players/cat/weapon.pcx", "players/cat/w_gun.md2", "players/cat/red.pcx",
                           "players/cat/red_i.pcx", "env/skyrt.tga", "env/skyup.pcx", "pics/colormap.pcx"})
    offered[name] = name;
  const Result<bsp::File> parsed = bsp::File::parse(as_bytes(map));
  ASSERT_FALSE(parsed->texinfos.empty());
  for (const bsp::Texinfo& texinfo : parsed->texinfos)
    offered[fmt::format("textures/{}.wal", texinfo.texture.data())] = "wal";
  const std::pair<int, const char*> strings[] = {{kCsModels + 1, "maps/one.bsp"},
                                                 {kCsModels + 2, "*1"},
                                                 {kCsModels + 3, "sprites/s.sp2"},
                                                 {kCsModels + 4, "#w_gun.md2"},
                                                 {kCsSounds + 1, "*pain.wav"},
                                                 {kCsSounds + 2, "a/b.wav"},
                                                 {kCsSounds + 3, "#players/x/hi.wav"},
                                                 {kCsImages + 1, "i"},
                                                 {kCsImages + 2, "/pics/full.pcx"},
                                                 {kCsPlayerSkins + 3, "Tom\\cat/red"},
                                                 {kCsSky, "sky"}};
  for (const auto& [index, text] : strings) level.set(index, text);

  load();
  EXPECT_EQ(stored().size(), offered.size());
  for (const auto& [name, content] : offered) EXPECT_EQ(read_file(home / name), content) << name;
  EXPECT_EQ(std::ranges::count(asked, "env/skyrt.pcx"), 0);

  asked.clear();
  load();
  EXPECT_EQ(asked, Strings{}) << "Nor is what was refused asked for again.";
}

TEST_F(DownloadsTest, AsksForNothingThatIsReplacedOrTurnedOff) {
  root.put("base/baseq2/pics/a.png", "large");
  root.put("base/baseq2/sprites/s.sp2", sprite_of("pics/frame.pcx"));
  level.set(kCsImages + 1, "a");
  level.set(kCsSounds + 1, "a.wav");
  level.set(kCsModels + 2, "sprites/s.sp2");
  set("allow_download_sounds", "0");
  set("allow_download_models", "0");
  load();
  EXPECT_EQ(asked, Strings{"pics/frame.pcx"});
}

TEST_F(DownloadsTest, OnlyListedNamesAreAskedFor) {
  root.put("base/baseq2/pics/mine.pcx", "mine");
  for (const char* name : {"game.so",
                           "maps/game.so",
                           "models/a.dll",
                           "autoexec.cfg",
                           "maps/a.ent",
                           "maps/a.sh",
                           "a.bsp",
                           "pak9.pak",
                           "pics/.a.pcx",
                           "pics/.git/a.pcx",
                           "pics/../a.pcx",
                           "pics\\..\\a.pcx",
                           "/pics/a.pcx",
                           "moddata/a.pcx",
                           "pics/a;quit.pcx",
                           "pics/a b.pcx",
                           "pics/$rcon.pcx",
                           "pics/a\n.pcx",
                           "maps/a.bsp/b.bsp",
                           "pics/a.wav",
                           "pics/MINE.pcx",
                           "pics/"}) {
    EXPECT_FALSE(downloads.request(name)) << name;
    level.set(kCsModels + 1, name);
    load();
  }
  EXPECT_EQ(asked, Strings{});
}

TEST_F(DownloadsTest, AFileHasNoNameUntilItIsWhole) {
  ASSERT_TRUE(downloads.request("pics/a.pcx"));
  downloads.advance(now);
  downloads.take({false, 25, as_bytes("part")});
  downloads.advance(now + 1s);
  EXPECT_FALSE(files.has("pics/a.pcx"));
  const DownloadProgress progress = downloads.progress();
  EXPECT_EQ(progress.name, "pics/a.pcx");
  EXPECT_EQ(progress.fraction, 0.25F);
  EXPECT_EQ(progress.files_left, 1U);
  EXPECT_EQ(progress.bytes_per_second, 4);
  downloads.cancel();
  EXPECT_TRUE(downloads.finished());
  EXPECT_EQ(stored(), NameSet{});
}

TEST_F(DownloadsTest, ALateChunkIsNotTakenForTheNextFile) {
  offered = {{"pics/a.pcx", "first"}, {"pics/b.pcx", "second"}};
  downloads.take({false, 100, as_bytes("unasked")});
  ASSERT_TRUE(downloads.request("pics/a.pcx"));
  downloads.advance(now);
  downloads.cancel();
  fetch("pics/b.pcx");
  EXPECT_EQ(stored(), NameSet{"pics/b.pcx"});
  EXPECT_EQ(read_file(home / "pics/b.pcx"), "second");
}

TEST_F(DownloadsTest, ASilentServerIsWaitedForOnlyOnce) {
  for (int i = 1; i <= 5; ++i) level.set(kCsImages + i, std::to_string(i));
  downloads.begin_level(level);
  downloads.advance(now);
  downloads.advance(now + 14s);
  EXPECT_EQ(printed, "");
  for (int frame = 0; frame < 5; ++frame) downloads.advance(now + 15s);
  EXPECT_TRUE(downloads.finished());
  EXPECT_TRUE(said("pics/1.pcx was not downloaded: the server has stopped answering"));
}

TEST_F(DownloadsTest, AFileAndAVisitHaveLimits) {
  set("cl_download_max_file", "1");
  set("cl_download_max_total", "2");
  offered = {{"pics/a.pcx", std::string((1 << 20) + 1, 'a')},
             {"pics/b.pcx", std::string(600 << 10, 'b')},
             {"pics/c.pcx", std::string(600 << 10, 'c')}};
  for (const auto& [name, content] : offered) fetch(name);
  EXPECT_EQ(stored(), NameSet{"pics/b.pcx"});
  EXPECT_TRUE(said("raise cl_download_max_file") && said("raise cl_download_max_total")) << printed;
}

TEST_F(DownloadsTest, NothingIsWrittenThroughALink) {
  root.put("elsewhere/x", "");
  fs::create_directories(home / "maps");
  fs::create_symlink(root.path() / "elsewhere", home / "pics");
  fs::create_symlink(root.path() / "elsewhere/y", home / "maps/a.bsp");
  offered = {{"pics/a.pcx", "a"}, {"maps/a.bsp", "a"}};
  for (const auto& [name, content] : offered) fetch(name);
  EXPECT_EQ(asked.size(), 2U);
  EXPECT_EQ(files_under(root.path() / "elsewhere"), Strings{"x"});
}

struct WebTest : DownloadsTest {
  WebTest() {
    connect(site.url());
    level.set(kCsModels + 1, "maps/one.bsp");
    offered = {{"maps/one.bsp", "from the server"}};
  }

  std::string map() const { return std::string(as_text(*files.read("maps/one.bsp"))); }

  std::string pkz(const std::string& name, const std::string& content) const {
    const fs::path path = root.path() / "new.zip";
    zip_t* zip = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    zip_file_add(zip, name.c_str(), zip_source_buffer(zip, content.data(), content.size(), 0), 0);
    zip_close(zip);
    return read_file(path);
  }
};

TEST_F(WebTest, WhatTheSiteLacksComesFromTheServer) {
  level.set(kCsImages + 1, "A+#1");
  site.put("ctf/pics/a%2B%231.pcx", "from the site");
  load();
  EXPECT_EQ(read_file(home / "pics/a+#1.pcx"), "from the site");
  EXPECT_EQ(map(), "from the server");
  EXPECT_EQ(asked, Strings{"maps/one.bsp"});
}

TEST_F(WebTest, ADeadSiteIsLeft) {
  site.die();
  load();
  EXPECT_EQ(map(), "from the server");
  EXPECT_TRUE(said("web site has failed"));
}

TEST_F(WebTest, SeveralComeAtOnceAndAStalledSiteIsLeft) {
  set("cl_http_filelists", "0");
  level.set(kCsImages + 1, "a");
  for (const char* path : {"ctf/maps/one.bsp", "ctf/pics/a.pcx"})
    site.answers[path] = {WebSite::head(200, ""), true};
  downloads.begin_level(level);
  run_until([&] { return site.asked.size() == 2; });
  now += 15s;
  finish();
  EXPECT_EQ(map(), "from the server");
  EXPECT_TRUE(said("stalled"));
}

TEST_F(WebTest, AShortAnswerIsNotKept) {
  site.answers["ctf/maps/one.bsp"] = {WebSite::head(200, "Content-Length: 100\r\n") + "short"};
  load();
  EXPECT_EQ(map(), "from the server");
}

TEST_F(WebTest, OnlyHttpIsFollowed) {
  const std::string secret = "file://" + root.put("private/ctf/maps/one.bsp", "secret").string();
  site.put("moved", "from the site");
  site.answers["ctf/pics/a.pcx"] = {WebSite::head(302, "Location: /q2/moved\r\n") + "Moved"};
  fetch("pics/a.pcx");
  EXPECT_EQ(read_file(home / "pics/a.pcx"), "from the site");

  site.answers["ctf/maps/one.bsp"] = {WebSite::head(302, "Location: " + secret + "\r\n")};
  for (const std::string& url : {site.url(), "file://" + (root.path() / "private").string()}) {
    connect(url);
    load();
    EXPECT_EQ(map(), "from the server");
    fs::remove(home / "maps/one.bsp");
  }
}

TEST_F(WebTest, TheEnvironmentsProxyIsNotUsed) {
  WebSite proxy;
  proxy.die();
  setenv("http_proxy", proxy.url().c_str(), 1);
  setenv("no_proxy", "", 1);
  site.put("ctf/maps/one.bsp", "from the site");
  load();
  EXPECT_EQ(map(), "from the site");
}

TEST_F(WebTest, TheLimitHoldsWhateverTheSiteStates) {
  set("cl_download_max_file", "1");
  // A zip's entry is a raw deflate stream, after a header of 30 bytes and its name.
  const std::string deflated = pkz("a", std::string(4 << 20, 0)).substr(31);
  site.answers["ctf/pics/stated.pcx"] = {WebSite::head(200, "Content-Length: 99999999999\r\n") + "a", true};
  site.answers["ctf/pics/unstated.pcx"] = {WebSite::head(200, "") + std::string(2 << 20, 'a')};
  site.answers["ctf/pics/packed.pcx"] = {WebSite::head(200, "Content-Encoding: deflate\r\n") + deflated};
  for (const char* name : {"pics/stated.pcx", "pics/unstated.pcx", "pics/packed.pcx"}) {
    fetch(name);
    EXPECT_TRUE(said(fmt::format("{} was not downloaded: it has more than 1 MiB", name))) << printed;
  }
  EXPECT_EQ(stored(), NameSet{});
  EXPECT_EQ(asked, Strings{});
}

TEST_F(WebTest, ListsBringArchivesFirst) {
  site.put("ctf.filelist", "Maps.pak\r\n@pics/a.pcx\r\nautoexec.cfg\n../up.pak\n");
  site.put("ctf/maps/one.filelist", "sounds.pkz");
  site.put("ctf/Maps.pak", pak({{"maps/one.bsp", "packed"}}));
  site.put("ctf/sounds.pkz", pkz("sound/a.wav", "a"));
  site.put("ctf/pics/a.pcx", "a");
  load();
  EXPECT_EQ(map(), "packed");
  EXPECT_TRUE(files.has("sound/a.wav"));
  EXPECT_EQ(stored(), (NameSet{"maps.pak", "sounds.pkz", "pics/a.pcx"}));
  EXPECT_EQ(site.asked.size(), 5U);
}

TEST_F(WebTest, AnArchiveSmugglesNothingIn) {
  set("cl_download_max_file", "1");
  root.put("base/ctf/pics/mine.pcx", "mine");
  const std::map<std::string, std::string> archives = {
      {"config.pak", pak({{"pics/a.pcx", ""}, {"autoexec.cfg", "quit"}})},
      {"entities.pkz", pkz("maps/one.ent", "{}")},
      {"up.pak", pak({{"pics/../a.pcx", ""}})},
      {"hiding.pak", pak({{"pics/mine.pcx", "ours"}})},
      {"bomb.pkz", pkz("pics/a.pcx", std::string(2 << 20, 0))},
      {"damaged.pak", "PACK"}};
  std::string list;
  for (const auto& [name, content] : archives) {
    site.put("ctf/" + name, content);
    list += name + '\n';
  }
  site.put("ctf.filelist", list);
  load();
  EXPECT_EQ(stored(), NameSet{"maps/one.bsp"});
  for (const auto& [name, content] : archives) EXPECT_TRUE(said(name + " was not downloaded")) << printed;
}

}  // namespace
}  // namespace bulkhead::testing
