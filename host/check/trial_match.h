#pragma once

#include <list>

#include "host/check/skipping_clock.h"
#include "host/check/synthetic_player.h"
#include "host/check/witness.h"
#include "host/server/server.h"

namespace bulkhead {

// Takes a server through the course of a check:
//
//   load ─▶ play, while some leave and return ─▶ change the level ─▶ play on ─▶ shut down
//
// It ends early once more play would show nothing new, and always within a bound of real time.
class TrialMatch {
 public:
  // `places` must name a scratch folder.
  TrialMatch(EventLoop& loop, Log& console, const Places& places, const CheckOptions& options,
             Findings& findings);

  // An error is a setting that cannot be had.
  Status run(const CommandLine& line);

  const Settings& settings() const { return server_.settings(); }

 private:
  enum class Stage { kLoading, kFirstLevel, kChanging, kSecondLevel, kShuttingDown };

  void overrule(std::string_view cvar, std::string_view value);
  void deliver(const Address& to, ByteView packet);
  void type(std::string statement);

  bool may_skip() const;
  void follow(const Event& event);
  std::optional<std::string> reason_to_give_up();
  void advance();
  void load();
  void seat_players();
  void play_frame();
  void shut_down(std::string why_early);
  void sum_up();

  int frames() const { return static_cast<int>(findings_.frame_costs.size()); }

  EventLoop& loop_;
  const CheckOptions& options_;
  Findings& findings_;
  SkippingClock clock_{loop_};
  Server server_;
  const Match& match_ = server_.overview().match;
  Witness witness_{server_.overview(), findings_};
  std::list<SyntheticPlayer> players_;

  Stage stage_ = Stage::kLoading;
  int frames_played_ = 0, last_frame_ = 0, known_faults_ = 0;
  int statements_on_their_way_ = 0;
  Duration skipped_by_last_frame_{};
  Duration ends_by_ = Duration::max();  // In real time, even if the mod has not shut down.
};

}  // namespace bulkhead
