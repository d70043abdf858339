#pragma once

#include "host/server/match/match.h"

namespace bulkhead {

// A process of its own in which a plan is tried, before the running game is given up for it. A library is
// only loaded. A save is loaded whole and played for a moment, with a scratch folder for moddata, no network
// and no other folder to write to.
class Trial {
 public:
  static Result<std::unique_ptr<Trial>> start(const Plan& plan, Launcher& launcher, const Services& services);
  ~Trial();
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  // It has been sent one step, whose outcome is the verdict.
  Supervisor& process() const { return *process_; }

 private:
  Trial() = default;
  Status isolate(Mod& mod, const Savegame& save);

  std::filesystem::path scratch_;
  std::unique_ptr<Supervisor> process_;
};

}  // namespace bulkhead
