#pragma once

#include <span>
#include <string_view>

#include "host/supervisor/answer.h"

namespace bulkhead {

// The player in whose program a listen server runs, as that server sees them. Their packets come to it as
// events from Address::loopback(). No call may wait.
class LocalPlayer {
 public:
  virtual ~LocalPlayer() = default;

  virtual void receive(ByteView packet) = 0;

  // The log has these two as well, at more length. The mod may have chosen some of their words.
  virtual void notify(std::string_view notice) = 0;
  virtual void note_failed_map(std::string_view why) = 0;

  // They have died, and have saves to choose from.
  virtual void offer_saves() = 0;

  virtual void note_frame(Duration cost) = 0;
  virtual void note_graph(std::span<const GraphValue> values) = 0;
};

}  // namespace bulkhead
