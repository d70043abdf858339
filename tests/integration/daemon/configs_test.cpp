// Real servers' configs. They name masters and URLs, so they run only in a network namespace that leads
// nowhere.
#include <gmock/gmock.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include <fstream>
#include <iomanip>

#include "tests/harness/test_server.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;

constexpr int kNoNamespace = 77;

struct Wishes {
  std::map<std::string, std::string> cvars;
  std::vector<std::string> maps;
};

// Owes nothing to the console's own parser.
Wishes read_wishes(const std::string& config) {
  Wishes wishes;
  std::istringstream lines(config);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream stream(line);
    std::vector<std::string> words;
    for (std::string word; stream >> std::quoted(word, '"', '\0') && !word.starts_with("//");)
      words.push_back(word);
    if (words.size() == 3 && words[0] == "set") wishes.cvars[words[1]] = words[2];
    if (words.size() == 2 && words[0].starts_with("allow_download")) wishes.cvars[words[0]] = words[1];
    if (words.size() == 2 && (words[0] == "map" || words[0] == "gamemap")) wishes.maps.push_back(words[1]);
  }
  return wishes;
}

std::string with_windows_lines(std::string text) {
  std::erase(text, '\r');
  text.erase(text.find_last_not_of('\n') + 1);
  std::string result;
  for (const char c : text) result += c == '\n' ? "\r\n" : std::string{c};
  return result;
}

std::string as_published(const std::string& text) { return text; }
std::string as_notepad_utf8(const std::string& text) { return "\xef\xbb\xbf" + with_windows_lines(text); }

std::string as_notepad_utf16(const std::string& text) {
  std::string result = "\xff\xfe";
  for (const char c : with_windows_lines(text)) result += {c, '\0'};
  return result;
}

bool leave_network() {
  const std::string user = fmt::format("{0} {0} 1", getuid()), group = fmt::format("{0} {0} 1", getgid());
  if (unshare(CLONE_NEWNET) != 0) {
    if (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) return false;
    std::ofstream("/proc/self/setgroups") << "deny";
    std::ofstream("/proc/self/uid_map") << user;
    std::ofstream("/proc/self/gid_map") << group;
  }
  ifreq loopback{};
  std::strcpy(loopback.ifr_name, "lo");
  loopback.ifr_flags = IFF_UP;
  return ioctl(kj::AutoCloseFd(socket(AF_INET, SOCK_DGRAM, 0)), SIOCSIFFLAGS, &loopback) == 0;
}

void check_config(const std::string& saved, Wishes wishes) {
  TestServer server;
  server.folder().put("baseq2/game.so", TestServer::mod("puppet"));
  server.folder().put("baseq2/theirs.cfg", saved);
  std::vector<std::string> arguments{"+set dedicated 1", "+set homedir home", "+set sv_game_timeout 20000",
                                     "+exec theirs.cfg"};
  if (wishes.maps.empty()) arguments.push_back("+map " + wishes.maps.emplace_back("any"));
  for (const std::string& map : wishes.maps)
    server.folder().put("baseq2/maps/" + map + ".bsp", TestServer::map_bytes());
  if (wishes.cvars.contains("basedir"))
    wishes.cvars["basedir"] = fs::canonical(server.folder().path() / wishes.cvars["basedir"]);

  server.spawn(arguments);
  const std::string cvars = server.run("cvarlist");
  for (const auto& [name, value] : wishes.cvars) {
    if (cvars.find(fmt::format(" {} \"{}\"\n", name, value)) != cvars.npos) continue;
    // The list has only the first name of a cvar that has two.
    EXPECT_THAT(server.run("help " + name), ::testing::HasSubstr("\" is \"" + value + "\"\n")) << name;
  }
  for (const std::string& map : wishes.maps) EXPECT_GT(server.count("Playing " + map), 0) << server.output();
  EXPECT_THAT(server.query("status"), ::testing::HasSubstr("\\mapname\\" + wishes.maps.back()));
  const bool logs = wishes.cvars.contains("logfile") && wishes.cvars["logfile"] != "0";
  EXPECT_EQ(fs::exists(server.folder().path() / "home/baseq2/logs"), logs);
}

struct Editor {
  const char* name;
  std::string (*save)(const std::string&);
};

void PrintTo(const Editor& editor, std::ostream* out) {
  *out << editor.name;
}  // NOLINT(readability-identifier-naming)

int check_configs_in(const fs::path& folder, const Editor& editor) {
  int count = 0;
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    if (file.extension() != ".cfg") continue;
    SCOPED_TRACE(file);
    const std::string text = read_file(file);
    const Wishes wishes = read_wishes(text);
    EXPECT_FALSE(wishes.cvars.empty());
    EXPECT_NO_THROW(check_config(editor.save(text), wishes));
    count++;
  }
  EXPECT_GT(count, 0);
  std::fflush(stdout);
  return ::testing::Test::HasFailure() ? EXIT_FAILURE : EXIT_SUCCESS;
}

class RealConfigsTest : public ::testing::TestWithParam<Editor> {};

TEST_P(RealConfigsTest, RunWithTheSettingsThatTheyAskFor) {
  const std::optional<fs::path> folder = material("data/extras/configs");
  if (!folder) GTEST_SKIP() << "the configs are not at hand";
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) _exit(leave_network() ? check_configs_in(*folder, GetParam()) : kNoNamespace);
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNoNamespace)
    GTEST_SKIP() << "no network namespace can be had";
  EXPECT_EQ(status, 0);
}

INSTANTIATE_TEST_SUITE_P(Saved, RealConfigsTest,
                         ::testing::Values(Editor{"AsPublished", as_published},
                                           Editor{"Utf8", as_notepad_utf8},
                                           Editor{"Utf16", as_notepad_utf16}),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace bulkhead::testing
