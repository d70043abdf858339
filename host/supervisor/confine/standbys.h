// The frozen copies of a confined process. They share its filter, and so its broker and its quotas.
//
// A copy is made only when the host has asked for one, and its first system call tells the host which process
// it is. It is then stopped, and nothing that it or the original can do starts it again.
#pragma once

#include <kj/io.h>
#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "host/core/events/event.h"
#include "host/supervisor/confine/call.h"
#include "host/supervisor/confine/warden.h"
#include "ipc/launch/stand_by.h"

namespace bulkhead {

class Standbys {
 public:
  struct Standby {
    StepId step{};
    pid_t pid = 0;
    kj::AutoCloseFd pidfd;
    std::uint64_t memory = 0;
    std::string working_folder;
    std::vector<HeldLock> locks{};
  };

  // Together they may hold `memory` bytes; past that the oldest goes. The CPU time that a copy uses before it
  // is stopped is charged through `warden`.
  Standbys(std::uint64_t memory, Warden& warden);

  // Readable when one has ended.
  int poll_fd() const { return watched_; }
  // Also none on its way.
  bool empty() const { return held_.empty() && !allowed_ && !coming_; }
  bool one_is_coming() const { return coming_.has_value(); }

  // For one clone().
  void allow(StepId step);
  void withdraw_allowance();
  // Answers the running process's clone(), now or later, or returns false if that was not allowed.
  bool answer_clone(Call& call, std::string working_folder);
  // Answers a call from any other process than the running one.
  void answer_copy(Call& call, pid_t caller);

  // Reaps those that have ended, and gives up on a copy that does not report. `group` holds them all, and the
  // process `running`.
  void review(pid_t group, pid_t running, bool running_has_ended);

  void drop(StepId step);
  // It is still stopped, and the caller's to reap.
  std::optional<Standby> take(StepId step);

  std::vector<GameEvent::Standby> take_news() { return std::exchange(news_, {}); }

 private:
  struct Replacement {
    int theirs;
    kj::AutoCloseFd ours;
    bool close_on_exec;
  };

  struct Coming {
    Standby standby;
    std::vector<Replacement> descriptors;
    std::chrono::steady_clock::time_point since;
  };

  struct Waiting {
    Call call;
    std::string working_folder;
  };

  void start_copy(Waiting waiting);
  void settle_coming();
  pid_t find_stray(pid_t group, pid_t running) const;
  Standby watch(Standby standby, pid_t pid);
  void discard(Standby standby);
  void lose(StepId step, std::string why) { news_.push_back({step, std::move(why)}); }

  std::uint64_t memory_;
  Warden& warden_;
  kj::AutoCloseFd watched_;
  std::optional<StepId> allowed_;
  std::optional<Coming> coming_;
  std::optional<Waiting> waiting_;  // A clone() that came while an earlier copy had yet to report.
  std::vector<Standby> held_, dying_;
  std::vector<GameEvent::Standby> news_;
};

// For a standby that takes over without a replay: moves the files that it is writing to their ends, or it
// would write over what has been added since.
void skip_to_ends_of_logs(Call& call);

}  // namespace bulkhead
