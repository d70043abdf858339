#pragma once

#include "host/journal/records.h"

namespace bulkhead {

// Where a program's events come from: the loop, the loop by way of a recording, or a recording alone.
class EventJournal : public Tape {
 public:
  // As the cvar `journal` on the command line says. It becomes the loop's tape. For a playback, `beginning`
  // becomes the recorded one, as a dry run.
  static Result<std::unique_ptr<EventJournal>> open(EventLoop& loop, Log& log, Beginning& beginning);

  // For a run without a journal.
  explicit EventJournal(EventLoop& loop) : loop_(loop) {}
  ~EventJournal() override { loop_.set_tape(Tape::none()); }

  // As EventLoop::next. None once a playback is over.
  virtual std::optional<Event> next(Time deadline) { return loop_.next(deadline); }
  // For Launcher::wrap_processes.
  virtual std::unique_ptr<GameProcess> wrap(ProcessId /*id*/, std::unique_ptr<GameProcess> process) {
    return process;
  }
  // Once the program has stopped. Returns its exit status, which after a playback says whether all was the
  // same.
  virtual int finish(int status) { return status; }

 protected:
  EventLoop& loop_;
};

}  // namespace bulkhead
