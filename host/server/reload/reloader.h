#pragma once

#include "host/server/match/director.h"
#include "host/server/reload/library_watch.h"

namespace bulkhead {

// Puts another build of the mod in the running one's place, as docs/reload.md describes.
//
// A reload is one more input, sent with a frame just after a checkpoint. If either fails, the session's
// recovery leaves the reload out, and that is all that a refusal takes.
class Reloader {
 public:
  // A build that faults this often so soon gives way to the last good one.
  static constexpr int kMostEarlyFaults = 3;
  static constexpr Duration kProbation = std::chrono::seconds(60);
  // One that has run this long without a fault is good.
  static constexpr Duration kProof = std::chrono::seconds(10);

  Reloader(Services& services, Match& match, Orders& orders, Director& director)
      : services_(services), match_(match), orders_(orders), director_(director) {}

  // `asker` waits for the outcome.
  Status reload(CommandBuffer::Hold asker);
  Status revert(CommandBuffer::Hold asker);
  Status restart(CommandBuffer::Hold asker);

  // Returns whether an attempt has ended. If the game process is free afterwards, it must be sent its step.
  bool advance();

  // What has become of the match's game. The first returns the mod whose code the fault was in.
  std::shared_ptr<const Mod> note_fault(const Fault& fault);
  void note_step(const Step& step);
  void note_recovery(const Recovery& recovery);
  // Before the Director hears of it.
  void note_failure(const Fault& fault);

 private:
  enum class Purpose { kReload, kRevert, kGiveWay };

  struct Attempt {
    std::shared_ptr<const Mod> mod;
    Purpose purpose;
    CommandBuffer::Hold asker;
    Time began;
    std::optional<StepId> checkpoint{};
    int checkpoints_tried = 0;
    bool sent = false;
    std::optional<Fault> fault{};
  };

  struct Probation {
    std::shared_ptr<const Mod> last_good;
    Time began;
    int faults = 0;
  };

  Status check_idle(std::string_view command) const;
  Status order_restart(const Mod& mod, CommandBuffer::Hold asker);
  void follow_director();
  void judge_probation();
  void watch();
  void pursue(Attempt& attempt);
  void send(Attempt& attempt);
  void succeed(const effect::Reloaded& moved);
  void refuse(const std::string& why);
  void restart_instead(const std::string& why);
  void adopt(std::shared_ptr<const Mod> mod);
  std::shared_ptr<const Mod> last_good() const;
  std::shared_ptr<const Mod> with_grants_of_running(const Mod& earlier) const;
  void put_on_probation(std::shared_ptr<const Mod> last_good);
  void give_way();

  Services& services_;
  Match& match_;
  Orders& orders_;
  Director& director_;
  LibraryWatch watch_;
  std::optional<Attempt> attempt_;
  std::optional<Probation> probation_;
  std::shared_ptr<const Mod> running_, previous_;
  std::weak_ptr<Build> restarting_;  // It gets its probation once the Director has started it.
};

}  // namespace bulkhead
