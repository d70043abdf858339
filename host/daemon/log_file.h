#pragma once

#include <kj/io.h>

#include <ctime>
#include <filesystem>
#include <optional>
#include <vector>

#include "host/core/log.h"
#include "host/server/settings.h"

namespace bulkhead {

class LogSettings {
  CvarTable& table_;

 public:
  explicit LogSettings(CvarTable& table);

  // Not on the word of an autoexec.cfg, which may be a stranger's.
  bool may_empty_file() const;

  const Cvar& mode;
  const Cvar& name;
  const Cvar& flush;
  const Cvar& prefix;
  const Cvar& limit;
};

// A copy of the console's output in HOMEDIR/MOD/logs/NAME.log, with the time before each line. That ending is
// what keeps it from the mod (PrivateFiles) and from downloads. A failure is told once, and costs only the
// lines.
class LogFile {
 public:
  LogFile() = default;
  ~LogFile() { write_out(); }
  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;

  // `text` is printable.
  void write(std::string_view text, std::time_t now);

  // Opens or closes the file as the cvars now say, writes what waits, and tells `log` of any trouble.
  void follow(const LogSettings& wanted, const Settings& settings, Log& log);
  // While there is no file, output is kept in case a config turns it on. This drops it.
  void drop_kept();
  // At the next follow(), for a file that has been moved away.
  void reopen() { wants_reopening_ = true; }

 private:
  struct Piece {
    std::time_t time;
    std::string text;
  };

  void open(bool empty_it, Log& log);
  std::string stamp(const Piece& piece);
  void write_out();
  void note_trouble(std::string_view what);

  std::string name_;            // As the cvar had it. Empty while the log is off.
  std::filesystem::path path_;  // It stays when the game changes.
  kj::AutoCloseFd file_;
  std::string prefix_;
  bool at_once_ = false, wants_reopening_ = false;
  std::uint64_t limit_ = 0, spent_ = 0;

  std::vector<Piece> waiting_;
  std::size_t waiting_bytes_ = 0;
  bool mid_line_ = false;  // Of the output.
  bool torn_ = false;      // The file ends in a line whose rest was lost.

  bool troubled_ = false;
  std::optional<std::string> untold_;
};

}  // namespace bulkhead
