#pragma once

#include "host/monitor/glance.h"
#include "host/monitor/local_post.h"

namespace bulkhead {

// Keeps the SDK server of Agones, which runs beside this one in its pod, told of the server's life.
//
// It makes one call at a time, and repeats a change of stage until that has been answered, since the sidecar
// may start later or start again. Silence is how Agones learns that a server is unhealthy.
class AgonesSidecar {
 public:
  // Agones expects one in five seconds, unless the fleet says otherwise.
  static constexpr Duration kHealthInterval = std::chrono::seconds(2);
  static constexpr Duration kLongestCall = std::chrono::seconds(2);
  static constexpr Duration kRetryInterval = std::chrono::milliseconds(250);
  static constexpr Duration kLongestGoodbye = std::chrono::seconds(2);

  // They are declared with or without a sidecar.
  struct Options {
    explicit Options(CvarTable& table);

    const Cvar& allocates;
    const Cvar& linger;
  };

  AgonesSidecar(EventLoop& loop, Log& log, const Options& options, std::uint16_t port)
      : loop_(loop), log_(log), options_(options), port_(port) {}

  void advance(const Glance& server, Time now);
  Time deadline() const;
  bool has_said_goodbye() const { return stage_ == Stage::kShutDown && !owes_stage_; }

 private:
  enum class Stage { kStarting, kReady, kAllocated, kShutDown };

  void follow(const Glance& server, Time now);
  void enter(Stage stage);
  void begin_call(bool of_stage, Time now);
  void end_call(const Status& outcome, Time now);

  EventLoop& loop_;
  Log& log_;
  const Options& options_;
  std::uint16_t port_;

  Stage stage_ = Stage::kStarting;
  bool owes_stage_ = false, is_healthy_ = false, is_in_trouble_ = false;
  Time retry_at_{}, health_at_{};
  Time stage_ends_at_ = kNever;  // The allocation of an empty server, or the attempts at a goodbye.

  std::optional<LocalPost> call_;
  bool call_is_of_stage_ = false;
  Time call_ends_at_{};
};

}  // namespace bulkhead
