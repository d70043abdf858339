#pragma once

#include <memory>

#include "host/client/session/level_state.h"
#include "shared/protocol/server_reader.h"

namespace bulkhead {

// Reads the packets of a server or the blocks of a demo, and keeps the LevelState that they tell of.
class LevelReader {
 public:
  // Hears of each message once the state shows it; of a Packed or a GameState, only what it holds. An error
  // ends the reading.
  class Listener {
   public:
    virtual ~Listener() = default;

    virtual Status take(const ServerMessage& message, ByteView as_sent) = 0;
    virtual void frame_arrived() = 0;
  };

  // The same object for every level.
  const LevelState& level() const { return *level_; }

  // For a new connection. Without one it reads a demo, which is in protocol 34.
  void set_dialect(const Dialect& dialect) {
    dialect_ = dialect;
    is_demo_ = false;
  }

  // An error is the end of a sentence about the packet.
  Status read(ByteView messages, Listener& listener);

  // The frame that the next may be a delta from, or -1 if only a whole one can be read.
  std::int32_t frame_to_acknowledge() const { return in_step_ ? level_->frame.number : -1; }

 private:
  // Of the packet being read.
  struct Reading {
    Listener& listener;
    bool started_level = false, is_unpacking = false;
    std::size_t unpacked_bytes = 0;
    int frames = 0, messages = 0;
  };

  Status read_all(ByteView messages, Reading& reading);
  Status unpack(const svc::Packed& packed, Reading& reading);
  Status take(const ServerMessage& message, ByteView as_sent, Reading& reading);
  Status take_disguised(ByteView message, Reading& reading);
  void note(const ServerMessage& message);
  void note_extension(const svc::Extension& extension);
  // False if its base is gone. It has then been skipped.
  bool take_frame(Reader& in);

  std::unique_ptr<LevelState> level_ = std::make_unique<LevelState>();
  std::vector<Frame> frames_ = std::vector<Frame>(2 * kFrameBackup);  // By number, round and round.
  Dialect dialect_;
  bool in_step_ = false, is_demo_ = true;
};

}  // namespace bulkhead
