#pragma once

#include <memory>

#include "host/server/match/match.h"
#include "shared/console/console.h"

namespace bulkhead {

// `serverrecord` and `serverstop`. A recording goes on through changes of map and recoveries, until the match
// stops, the file has its greatest size or the disk fails it.
class DemoRecorder {
 public:
  DemoRecorder(Console& console, Services& services, Match& match);
  ~DemoRecorder();

  // Until the file is complete.
  bool busy() const { return recording_ != nullptr; }

  // Each completed step; and once a frame's snapshot has been read, that frame.
  void note_step(const Step& step);
  void note_frame();
  void advance();
  Time deadline() const;

 private:
  struct Recording;

  Status start(const Invocation& call);
  Status stop(const Invocation& call);
  bool is_taking() const;
  // `why` is empty if it was asked for.
  void end(std::string why);

  Services& services_;
  Match& match_;
  std::unique_ptr<Recording> recording_;

  const Cvar& max_size_ = services_.cvars.declare(
      {.name = "sv_max_demo_size",
       .initial = "256",
       .help = "The size at which a recording of `serverrecord` ends, in MiB; at most 512.",
       .check = number_between(0, 512),
       .local = true});
};

}  // namespace bulkhead
