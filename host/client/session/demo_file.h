// A .dm2 file holds what a server sent, without the netchan's headers:
//
//   4 bytes  the length of a block, or -1 at the end
//   the block, which is whole messages
//
// Other engines play one block for each frame, and none longer than a packet.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "host/client/session/demo_camera.h"
#include "host/client/session/level_state.h"
#include "shared/protocol/server_reader.h"

namespace bulkhead {

class DemoReader {
 public:
  static constexpr std::size_t kMaxFileBytes = 512 << 20;
  static constexpr std::int32_t kMaxBlockBytes = 1 << 16;

  explicit DemoReader(Bytes file) : file_(std::move(file)) {}

  // None at the end, with or without its mark. A block lasts until the next call. An error is the end of a
  // sentence about the file.
  Result<std::optional<ByteView>> next_block();

  // Null unless it is a server's demo, and has begun.
  DemoCamera* camera() { return camera_.get(); }

 private:
  Bytes file_;
  std::size_t at_ = 0;
  std::unique_ptr<DemoCamera> camera_;
};

// Writes a demo of one level, from any moment of it on. It is in protocol 34, at 10 frames a second. Frames
// are encoded afresh, each against the last that was written, so the demo does not depend on what the
// connection lost.
class DemoWriter {
 public:
  using Sink = std::function<void(ByteView)>;

  // The level must outlive it.
  DemoWriter(const LevelState& level, Sink sink);

  // Leaves out what only concerns a connection.
  void take(const ServerMessage& message, ByteView as_sent);
  void frame_arrived();
  void packet_ended();
  void finish();

 private:
  void add_custom_state();
  void add_extension(const svc::Extension& extension);
  void add(ByteView message);
  void write_block();

  const LevelState& level_;
  Sink sink_;
  Writer block_;
  Frame last_frame_;
  bool block_has_frame_ = false;
};

}  // namespace bulkhead
