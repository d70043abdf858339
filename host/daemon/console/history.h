#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/core/log.h"
#include "shared/console/cvar_table.h"

namespace bulkhead {

// The lines that were typed at the terminal, in a file that only its owner can read: a heading with the
// format's version, and then one on each line. They are added one by one, so servers can share a homedir.
class History {
 public:
  static constexpr std::size_t kMostLines = 1000;

  History(CvarTable& cvars, Log& log);

  // The oldest first.
  std::vector<std::string> load(const std::filesystem::path& homedir);
  // After load(). Leaves out a line that may hold a password, or that starts with a space.
  void add(const std::string& line);

 private:
  bool may_hold_secret(const std::string& line) const;

  const CvarTable& cvars_;
  Log& log_;
  const Cvar& size_;
  std::filesystem::path path_;  // Empty if the file is not ours to write.
  std::string last_;
};

}  // namespace bulkhead
