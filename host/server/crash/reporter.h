#pragma once

#include <deque>
#include <list>

#include "host/server/crash/backtrace.h"
#include "host/server/crash/crash_folder.h"
#include "host/server/match/match.h"

namespace bulkhead {

// Tells the console of each fault as it happens, and writes a report and a bundle for each that is new. That
// waits until the match goes on, and is done a little at a time.
class Reporter {
 public:
  struct Crash {
    std::string name;  // Of its files.
    std::string headline;
    int count = 0;
    std::string outcome{};  // The latest: "rung 1 in 3.2 ms".
    std::string report{};   // Empty until it has been written.
    int count_before = 0, count_on_disk = 0;
    bool has_core = false;
  };

  Reporter(Services& services, Match& match, Launcher& launcher)
      : services_(services), match_(match), launcher_(launcher) {}

  // Of the match's game, while it ran `culprit`. `player` is the name of the one whose call it was in.
  // Returns the line that it logged.
  std::string open(Incident incident, const std::shared_ptr<const Mod>& culprit, std::string_view player);
  // How the match got past all that are open. Rung 0 is none: the match has ended.
  // `effects` are those of the step that failed, if it has now completed.
  void close(int rung, std::string_view remedy, std::span<const Effect> effects = {});

  // Returns false if the event is from no process of its own.
  bool handle(const GameEvent& event);
  void advance();
  Time deadline() const;
  // Before an exit. Returns whether everything is on disk.
  bool finish();

  // Whether the match has yet to get past a fault.
  bool is_recovering() const { return !open_.empty(); }
  // From rung 6 until a level plays again or the match ends, through the attempts in between.
  bool is_holding() const { return is_holding_; }
  bool is_writing() const { return !unwritten_.empty(); }

  // The latest last.
  const std::list<Crash>& history() const { return history_; }

 private:
  struct Case {
    std::string name;
    Time began;
    bool is_new;
    std::shared_ptr<const Mod> mod;
    std::string facts, prints;  // For the report.
    std::vector<StackFrame> stack;
    Result<BundleSource> bundle;
  };

  CrashFolder folder() const;
  Crash* find(const std::string& name);
  std::string facts_of(const Incident& incident, const Mod& mod, const std::string& headline) const;
  void say(std::string_view line) const;
  void release_prints(std::span<const Effect> effects);
  void keep_core(Crash& crash, const Mod& mod, CoreFile& core);
  bool copy_bundle(Case& next);
  void write_report(const Case& next);
  void update_counts();

  Services& services_;
  Match& match_;
  Launcher& launcher_;
  std::list<Crash> history_;
  std::vector<Case> open_;
  std::string held_prints_;  // Of a call that may be run again.
  std::deque<Case> unwritten_;
  std::optional<Backtrace> backtrace_;  // These two are for the first of those.
  std::optional<BundleCopy> copy_;
  Time counts_due_at_ = kNever;
  bool is_holding_ = false;
};

}  // namespace bulkhead
