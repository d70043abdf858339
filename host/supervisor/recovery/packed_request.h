#pragma once

#include "host/supervisor/inputs.h"

namespace bulkhead {

// A request that can be kept: it holds up no console, and its moves, which are nearly all of it, take an
// eighth of the room.
class PackedRequest {
 public:
  PackedRequest() = default;
  explicit PackedRequest(const Request& request);

  Request unpack() const;
  bool reloads() const { return rest_.reload() != nullptr; }
  // Roughly, in bytes.
  std::size_t size() const;

 private:
  struct Move {
    UserCmd move;
    std::uint32_t place;  // Among the inputs.
    ClientSlot client;
    MoveStyle style;
  };

  Request rest_;
  std::vector<Move> moves_;
};

}  // namespace bulkhead
