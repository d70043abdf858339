#pragma once

#include <array>
#include <optional>
#include <string>

#include "shared/protocol/frame.h"
#include "shared/protocol/server_reader.h"

namespace bulkhead {

// A demo that `serverrecord` made has every entity and no player's view. This rewrites its blocks as a
// player's demo would have them, seen through the eyes of one of the players' entities.
class DemoCamera {
 public:
  // Whether a demo that starts with this block is a server's.
  static bool is_needed_for(ByteView block);

  // The result lasts until the next call. An error is the end of a sentence about the file.
  Result<ByteView> rewrite(ByteView block);
  // From the next frame on.
  void follow_next() { wants_next_ = true; }

 private:
  void rewrite_level_start(Reader& in);
  void rewrite_frame(Reader& in);
  // Returns whether it is to be shown.
  bool note(const svc::Configstring& string);
  // Null if no player is in sight.
  WireEntity* choose_player(std::vector<WireEntity>& entities);

  Writer out_;
  std::array<std::string, kMaxClients> names_;
  int max_clients_ = 0;
  int followed_ = 0;  // An entity's number.
  int frames_missing_ = 0;
  bool wants_next_ = false;
  std::optional<WirePlayer> view_;  // It stays where it was while nobody is followed.
};

}  // namespace bulkhead
