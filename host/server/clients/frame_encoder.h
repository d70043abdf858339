#pragma once

#include "host/server/clients/view.h"

namespace bulkhead {

// Writes each client's frame as write_frame_within() would. It remembers the entities of recent frames once
// for all clients, and encodes a change once for all who have acknowledged the same frame.
class FrameEncoder {
 public:
  // For the clients who are sent one in `stride` of the game's frames.
  explicit FrameEncoder(int stride = 1) : stride_(stride) {}

  // Once for each frame that any of them is sent. The level must stay as it is until the last of them is.
  void begin_frame(const Level& level);
  // For the frames in between, which tell where the entities of the next have come from.
  void pass_over(const Level& level);

  // `base` is null for a full frame. What does not fit in `room` bytes is taken out of `sight`, which is the
  // view's last look.
  void write(Writer& out, std::size_t room, const Sight* base, Sight& sight, const View& view,
             const Dialect& dialect = {});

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

  // Of the frame at hand, or of one that many before.
  Scene& scene_at(int age) { return scenes_[(level_->frame / stride_ - age) % scenes_.size()]; }
  Piece change_of(unsigned number, const Sight* base, const Sight& sight, const Scene& past, Pieces& pieces);
  Piece encode(const WireEntity* old, const WireEntity& entity);

  int stride_;
  const Level* level_ = nullptr;
  std::array<Scene, Dialect::kOldestBase + 1> scenes_;
  Writer changes_;
  // By coding and by the age of the base. The first are from the baselines.
  std::array<std::vector<Pieces>, kEntityCodings> pieces_;
  EntitySet passed_over_;
  std::array<Shorts3, kMaxEdicts> came_from_{};  // For those.

  const Scene* present_ = nullptr;
  Dialect dialect_;  // Of the client at hand.

  std::array<Piece, kMaxEdicts> chosen_{};  // For the client at hand, by number.
  std::array<Contender, kMaxEdicts> contenders_;
};

}  // namespace bulkhead
