#pragma once

#include <deque>

#include "host/server/match/game_clock.h"
#include "host/server/match/launcher.h"
#include "host/server/match/level.h"
#include "host/server/match/pause.h"
#include "host/server/services.h"

namespace bulkhead {

struct Savegame;

// A level that can be played: all that it takes has been read and checked.
struct Plan {
  std::shared_ptr<const Mod> mod;
  std::shared_ptr<const MapFile> map;
  std::string spawn_point;
  // What a fresh game process starts from: the save that was loaded, or the level's autosave.
  std::shared_ptr<const Savegame> save{};

  // Whether that is from the middle of the level.
  bool resumes_play() const;
};

struct SaveRequest {
  std::string name;
  bool autosave;
  CommandBuffer::Hold asker;  // Waits until it is on the disk, or has failed.
};

// The game that is running, if one is. The Director changes it; the rest of the server reads it and talks to
// the mod through it.
class Match {
 public:
  enum class Phase {
    kStopped,
    kLoading,  // Clients stay connected, and wait. There may be no game process and no level.
    kPlaying,  // There is a game process and a level.
  };

  explicit Match(Services& services) : services_(services) {}

  Phase phase = Phase::kStopped;
  Plan plan;  // What is being played or loaded. Empty while it is stopped.
  std::unique_ptr<GameSession> game;
  std::unique_ptr<Level> level;
  Unit unit;                          // As the game process knows it.
  std::deque<SaveRequest> due_saves;  // No order is carried out until the mod has written them.
  Features features;                  // That the mod asked for.
  int frame_divisor = 1;              // From sv_fps, if the mod can follow that.
  GameClock clock;
  Pause pause;
  bool waits_for_player = false;  // It is a game for one, who is away.
  bool dormant = false;           // Nobody is there, and it waits for someone to come.
  // The cinematics and pictures still to be shown, the present one first. The level that follows them is
  // loaded beforehand, and stands still. If none follows, the match is stopped.
  std::deque<std::string> interludes;

  bool playing() const { return phase == Phase::kPlaying; }
  bool in_interlude() const { return !interludes.empty() && phase != Phase::kLoading; }
  bool has_something_to_show() const { return phase != Phase::kStopped || !interludes.empty(); }
  // Whether the level is of a single-player or coop game.
  bool is_campaign() const;
  // The debugger that the game is waiting for, or 0.
  int debugger() const { return game ? game->debugger() : 0; }
  // Whether game time stands still: for `timescale 0`, a pause, an interlude, a debugger or a save's
  // first player. Moves are then ignored.
  bool paused() const;
  // How fast frames come: 0 while it is paused, but for those of `game_step`.
  double time_scale() const;
  // How fast its clients' time should run.
  double clients_time_scale() const;

  // The running game's. With none running, they follow the cvar `game`.
  const SearchPath& files();

  // Those of the next `map`, indexed afresh.
  std::shared_ptr<const SearchPath> index_next_files() const;

  // For the next frame's step.
  void tell(Input input);
  // For a step that is sent as soon as the game process is free, with all that was told before it.
  void ask(Input input);
  // Whether what is queued should not wait for the next frame: something was asked, or frames are far apart.
  bool step_wanted() const;

  // The next frame is to run as soon as the game process is free, even in a pause.
  void hurry_frame() { frame_is_urgent_ = true; }
  bool frame_is_urgent() const { return frame_is_urgent_; }
  // Whether a frame is to run now, which then counts as started.
  bool start_frame();
  // Whether no other will follow the one that is running.
  bool frame_is_last() const { return paused() && !pause.wants_frame(); }

  // Sends all that was told or asked. The game process must be there and free.
  void send_step(const Cvar& timeout);
  void read_snapshot();
  // For one that has run.
  void count_frame();

  // Once the game process has gone.
  void stop();

  // `sv` commands that came while a level was loading.
  std::vector<Input> postponed;

 private:
  Services& services_;
  std::shared_ptr<const SearchPath> idle_files_;
  Time last_step_at_{};
  bool has_question_ = false, frame_is_urgent_ = false;
};

}  // namespace bulkhead
