#pragma once

#include "host/client/session/level_state.h"
#include "shared/protocol/server_reader.h"

namespace bulkhead {

// A level's client module, as a session sees it. This class itself is for having none.
class Companion {
 public:
  virtual ~Companion() = default;

  static Companion& none() {
    static Companion nobody;
    return nobody;
  }

  // When the level's downloads begin.
  virtual void level_described(const LevelState& /*level*/) {}
  // Whether it deals with a print, a centre print or stuffed text, in the engine's place.
  virtual bool takes(const ServerMessage& /*message*/) { return false; }
  // It may be told twice.
  virtual void level_left() {}
};

}  // namespace bulkhead
