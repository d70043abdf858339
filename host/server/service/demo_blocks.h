// A server's demo, as id's `serverrecord` writes it: blocks of whole messages, each after its length in 4
// bytes, and no mark at the end.
//
//   for a level   kServerData, of kind 2 and with slot -1; the configstrings; no baselines
//   for a frame   kFrame, 4 bytes number, kPacketEntities, every entity as a delta from nothing, 2 zero
//   bytes;
//                 then what was sent to everyone since the last frame
//
// Unlike id's, it describes each later level too, and has the mod's broadcast prints.
#pragma once

#include "host/server/match/level.h"
#include "host/supervisor/answer.h"

namespace bulkhead {

class DemoBlocks {
 public:
  // What came before is of no use to the level that follows.
  void leave_level();
  void take(const Effect& effect);
  // The blocks for the frame that the level shows, with the level's description if it is the first.
  Bytes frame(const Level& level, std::string_view game);

 private:
  void keep(ByteView message);
  void describe(const Level& level, std::string_view game);
  void add_changes(const Configstrings& strings);
  void add(ByteView message);
  void end_block();

  std::optional<Configstrings> written_;  // None until the level has been described.
  std::int32_t levels_ = 0;
  std::vector<Bytes> kept_;
  std::size_t kept_bytes_ = 0;
  Writer block_, blocks_;
};

}  // namespace bulkhead
