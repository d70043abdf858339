#pragma once

#include <optional>

#include "host/client/play/stage.h"
#include "host/client/session/level_clock.h"
#include "host/client/session/level_reader.h"

namespace bulkhead {

// A visit to a server or the playing of a demo, through any number of levels. This is what the two share:
// taking messages to where they are shown, loading, and drawing.
class Session : private LevelReader::Listener {
 public:
  explicit Session(Facilities& facilities) : facilities_(facilities) {}
  ~Session() override { facilities_.companion->level_left(); }

  // Once for each drawn frame.
  virtual void advance(Tick tick) = 0;

  // Whether there is a world to draw.
  bool playing() const { return phase_ == Phase::kPlaying && level().has_frame(); }
  // Set once it is over: why, or nothing if that needs no telling.
  const std::optional<std::string>& ending() const { return ending_; }
  const LevelState& level() const { return reader_.level(); }

  // While it is playing.
  Stage& stage() { return *stage_; }
  const Scene& aim(Rect viewport);  // As WorldView::aim().
  Scene& compose(Rect viewport, const ViewOverrides& overrides = {});
  virtual PendingMoves pending_moves() const { return {}; }
  virtual GameSigns signs() const = 0;
  // While it is not.
  virtual LoadingScreen loading_screen() const;
  // A cinematic or a picture between levels, which takes the place of both. False if there is none.
  virtual bool draw_interlude(Canvas&, Size) { return false; }

  // For a new renderer.
  virtual void renderer_changed();

 protected:
  enum class Phase {
    kWaiting,  // For the level's description, or for its files.
    kLoading,
    kPlaying,
  };

  // An error is the end of a sentence about the packet.
  Status read(ByteView messages) { return reader_.read(messages, *this); }
  void set_dialect(const Dialect& dialect) { reader_.set_dialect(dialect); }
  std::int32_t frame_to_acknowledge() const { return reader_.frame_to_acknowledge(); }

  // These hear of each message after it has been shown.
  virtual void on_message(const ServerMessage& message, ByteView as_sent) = 0;
  virtual void on_frame() = 0;
  virtual void leave_level();

  void begin_loading();
  // Returns true once, when the level is ready.
  bool go_on_loading();
  void end(std::string why);

  Phase phase() const { return phase_; }
  const Scene& scene() const { return scene_; }

  Facilities& facilities_;
  LevelClock clock_;
  Moment moment_;

 private:
  Status take(const ServerMessage& message, ByteView as_sent) final;
  void frame_arrived() final;
  Status start_level(const svc::LevelStart& start);
  void show(const ServerMessage& message);
  void print(const svc::Print& print);

  LevelReader reader_;
  Phase phase_ = Phase::kWaiting;
  std::unique_ptr<Stage> stage_;
  Scene scene_;
  std::optional<std::string> ending_;
  Time game_settles_at_{};
};

}  // namespace bulkhead
