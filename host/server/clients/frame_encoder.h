#pragma once

#include "host/server/clients/view.h"

namespace bulkhead {

// Writes each client's frame as write_frame_within() would. It remembers the entities of recent frames once
// for all clients, and encodes a change once for all who have acknowledged the same frame.
class FrameEncoder {
 public:
  // Once for each frame that any client is sent. The level must stay as it is until the last of them is.
  void begin_frame(const Level& level);

  // `base` is null for a full frame. What does not fit in `room` bytes is taken out of `sight`, which is the
  // view's last look.
  void write(Writer& out, std::size_t room, const Sight* base, Sight& sight, const View& view);

 private:
  struct Shown {
    WireEntity state;
    EntityId owner;

    bool looks_different_in(const Sight& sight) const;
    WireEntity as_in(const Sight& sight) const;
  };
  using Scene = std::vector<Shown>;  // By number. Only the places of that frame's entities mean anything.

  // A part of `changes_`.
  struct Piece {
    std::uint32_t start;
    std::uint32_t size;
  };

  // The changes from one base.
  struct Pieces {
    EntitySet known;
    std::array<Piece, kMaxEdicts> by_number;
  };

  const Scene& scene_of(const Sight& sight) const { return scenes_[sight.number % kFrameBackup]; }
  Piece change_of(unsigned number, const Sight* base, const Sight& sight);
  Piece encode(const WireEntity* old, const WireEntity& entity);

  const Level* level_ = nullptr;
  std::array<Scene, kFrameBackup> scenes_;
  Writer changes_;
  std::vector<Pieces> by_age_;  // Of the base. The first are from the baselines.

  std::array<Piece, kMaxEdicts> chosen_{};  // For the client at hand, by number.
  std::array<Contender, kMaxEdicts> contenders_;
};

}  // namespace bulkhead
