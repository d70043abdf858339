// Compression, for clients whose dialect has it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "shared/protocol/dialect.h"

namespace bulkhead {

// The same messages, in as few as fit in a packet each.
std::vector<Bytes> pack_messages(std::span<const Bytes> messages);

// A file on its way to a client.
struct Download {
  enum class Packing { kNone, kEachChunk, kOneStream };

  // The message with the next chunk, of at most `room` bytes. Unless it `may_work`, it compresses nothing.
  Bytes take_chunk(std::size_t room, const Dialect& dialect, bool may_work);
  bool is_done() const { return sent == file->size(); }

  std::shared_ptr<const Bytes> file;
  std::size_t sent = 0;
  Packing packing = Packing::kNone;
  double ratio = 2;  // Of the last chunk, unpacked to packed.
};

inline constexpr std::size_t kLeastRoomForChunk = 64;

}  // namespace bulkhead
