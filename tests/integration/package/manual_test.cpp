#include <gtest/gtest.h>

#include <set>
#include <sstream>

#include "tests/support/shell.h"

namespace bulkhead::testing {
namespace {

using Options = std::set<std::string>;

// "--replay", "+map" and "+set port", from the indented table of a program's --help. A long option counts
// wherever it stands.
Options options_in_help(const std::string& help) {
  Options options;
  std::istringstream lines(help);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string first, second;
    words >> first >> second;
    if (line.starts_with("  +")) options.insert(first == "+set" ? "+set " + second : first);
    for (std::size_t at = line.find("--"); at != line.npos; at = line.find("--", at + 2))
      options.insert(line.substr(at, line.find_first_not_of("-abcdefghijklmnopqrstuvwxyz", at) - at));
  }
  return options;
}

// The same, from the items of a page in mdoc.
Options options_in_page(const std::string& page) {
  Options options;
  std::istringstream lines(page);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string macro, kind, first, second;
    words >> macro >> kind >> first >> second;
    if (macro == ".It" && kind == "Fl") options.insert("-" + first);
    if (macro == ".It" && kind == "Cm") options.insert(first == "+set" ? "+set " + second : first);
  }
  return options;
}

class ManPage : public ::testing::TestWithParam<const char*> {};

TEST_P(ManPage, HasTheOptionsOfHelp) {
  const std::string name = GetParam();
  const std::string program = BUILD_DIR "/bin/" + name;
  if (!std::filesystem::exists(program)) GTEST_SKIP() << name << " is not part of this build";
  const Scratch folder;
  ASSERT_TRUE(succeeds(folder, "'" + program + "' --help >help"));

  const Options options = options_in_help(read_file(folder.path() / "help"));
  EXPECT_TRUE(options.contains("--version") && options.contains("+set basedir"));
  EXPECT_EQ(options_in_page(read_file(MAN_DIR "/" + name + ".6")), options);
}

INSTANTIATE_TEST_SUITE_P(Programs, ManPage, ::testing::Values("bulkhead-server", "bulkhead"));

}  // namespace
}  // namespace bulkhead::testing
