#include "host/check/check.h"

#include <unistd.h>

#include <deque>

#include "host/check/kept_crashes.h"
#include "host/check/report.h"
#include "host/check/scratch_folder.h"
#include "host/check/trial_match.h"
#include "host/core/standard_output.h"

namespace bulkhead {
namespace {

// Takes the server's console, and keeps its last lines. With `echoes`, each goes to stderr too, marked so
// that none can pass for the report's.
class ConsoleRecord {
 public:
  explicit ConsoleRecord(bool echoes) : echoes_(echoes) {}

  void write(std::string_view text) {
    for (const char c : text) {
      if (c != '\n') line_ += c;
      if (c == '\n' || line_.size() == kLongestKept) end_line();
    }
  }

  std::vector<std::string> tail() {
    if (!line_.empty()) end_line();
    return {tail_.begin(), tail_.end()};
  }

 private:
  static constexpr std::size_t kLinesKept = 8, kLongestKept = 4096;

  void end_line() {
    if (echoes_) errors_.write("| " + line_ + "\n");
    tail_.push_back(std::exchange(line_, ""));
    if (tail_.size() > kLinesKept) tail_.pop_front();
  }

  bool echoes_;
  StandardOutput errors_{STDERR_FILENO};
  std::string line_;
  std::deque<std::string> tail_;
};

Status investigate(EventLoop& loop, Places places, const CommandLine& line, Findings& findings) {
  const ScratchFolder scratch("bulkhead-check");
  if (!scratch.path()) {
    findings.cut_short = scratch.path().error().message;
    return kOk;
  }
  places.scratch = *scratch.path();
  ConsoleRecord record(line.check.verbose);
  Log console([&](std::string_view text) { record.write(text); });
  const auto trial = std::make_unique<TrialMatch>(loop, console, places, line.check, findings);
  if (Status ran = trial->run(line); !ran) return ran;

  std::vector<std::string> tail = record.tail();
  if (findings.verdict(false) == CheckVerdict::kIncomplete) findings.console_tail = std::move(tail);
  keep_crashes(findings.faults, trial->settings(), places);
  return kOk;
}

}  // namespace

Result<int> check_mod(EventLoop& loop, Log& log, const Places& places, const CommandLine& line) {
  Findings findings;
  if (const Status ran = investigate(loop, places, line, findings); !ran) return ran.error();
  log.write(line.check.json ? json_report(findings, line.check) : text_report(findings, line.check));
  return static_cast<int>(findings.verdict(line.check.strict));
}

}  // namespace bulkhead
