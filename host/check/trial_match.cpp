#include "host/check/trial_match.h"

#include <algorithm>

#include "host/check/map_choice.h"
#include "host/server/admin/machine.h"

namespace bulkhead {
namespace {

// A server's default is a minute. The command line and the policy file still outrank this.
constexpr std::string_view kLoadTimeoutMs = "10000";
// For a Shutdown that hangs, and for its backtrace.
constexpr Duration kTimeToShutDown = std::chrono::seconds(15);
constexpr Duration kLongestStandstill = std::chrono::seconds(30);
constexpr int kMostFaults = 5;
// A mod's threads work between frames, so one that has them gets its last frames in real time.
constexpr int kUnhurriedFrames = 30;

// What would keep the players out, or slow the game down. No config and no mod has a say in these.
constexpr std::pair<std::string_view, std::string_view> kOverruled[] = {
    {"timescale", "1"}, {"sv_password", ""}, {"sv_reserved_slots", "0"}, {"sv_locked", "0"}};

Server::Entropy entropy_for(int seed) {
  Server::Entropy entropy = draw_entropy();
  entropy.for_mods.mod_seed = seed;
  return entropy;
}

}  // namespace

TrialMatch::TrialMatch(EventLoop& loop, Log& console, const Places& places, const CheckOptions& options,
                       Findings& findings)
    : loop_(loop),
      options_(options),
      findings_(findings),
      server_(loop, console, places, entropy_for(options.seed)) {
  server_.divert_packets([this](const Address& to, ByteView packet) { deliver(to, packet); });
  server_.watch_steps([this](const Step& step) { witness_.note_step(step); });
  overrule("sv_game_load_timeout", kLoadTimeoutMs);
}

Status TrialMatch::run(const CommandLine& line) {
  if (Status started = server_.start(line); !started) return started;
  loop_.push(ClockEvent{});
  while (!server_.exit_status() && clock_.real_time() < ends_by_) {
    const Event event =
        clock_.next(std::min(server_.deadline(), clock_.now() + GameClock::kFrame), may_skip());
    server_.handle(event);
    witness_.note_event(event);
    follow(event);
  }
  sum_up();
  return kOk;
}

void TrialMatch::overrule(std::string_view cvar, std::string_view value) {
  CvarTable& cvars = server_.console().cvars();
  const CvarTable::Entry* entry = cvars.find(cvar);
  if (entry != nullptr && entry->cvar.value != value) cvars.force(entry->cvar, value);
}

void TrialMatch::deliver(const Address& to, ByteView packet) {
  if (stage_ == Stage::kShuttingDown) return;
  const auto player = std::ranges::find(players_, to, &SyntheticPlayer::address);
  if (player != players_.end()) player->receive(packet, clock_.now());
}

void TrialMatch::type(std::string statement) {
  statements_on_their_way_++;
  loop_.push(ConsoleEvent{.line = std::move(statement), .single = true});
}

bool TrialMatch::may_skip() const {
  const bool is_unhurried = findings_.peak_threads > 1 && stage_ == Stage::kSecondLevel &&
                            frames() + kUnhurriedFrames >= last_frame_;
  return !server_.awaits_process() && !is_unhurried;
}

void TrialMatch::follow(const Event& event) {
  if (std::holds_alternative<ConsoleEvent>(event.what)) statements_on_their_way_--;
  if (stage_ == Stage::kShuttingDown) return;
  if (server_.is_quitting()) {
    return shut_down(std::holds_alternative<SignalEvent>(event.what) ? "the check was interrupted"
                                                                     : "a `quit` stopped the server");
  }
  if (std::optional<std::string> reason = reason_to_give_up()) return shut_down(std::move(*reason));

  for (const auto& [cvar, value] : kOverruled) overrule(cvar, value);
  if (frames() > frames_played_) play_frame();
  for (SyntheticPlayer& player : players_) player.attend(clock_.now());
  advance();
}

std::optional<std::string> TrialMatch::reason_to_give_up() {
  const int faults = witness_.faults();
  const bool has_just_failed = std::exchange(known_faults_, faults) < faults;
  if (has_just_failed && !match_.playing()) return "the mod failed while a level was loading";
  if (faults >= kMostFaults) return "the mod kept failing";
  if (clock_.real_time() > std::chrono::seconds(options_.seconds))
    return fmt::format("the check ran out of its {} s, which --seconds can raise", options_.seconds);
  if (clock_.skipped() - skipped_by_last_frame_ > kLongestStandstill) return "the game stood still";
  return std::nullopt;
}

void TrialMatch::advance() {
  const bool console_is_idle = statements_on_their_way_ == 0 && !server_.busy();
  switch (stage_) {
    case Stage::kLoading:
      if (match_.playing()) return seat_players();
      if (console_is_idle && server_.has_started() && !server_.running()) load();
      return;
    case Stage::kFirstLevel:
      if (!match_.playing() || frames() < options_.frames * 2 / 3) break;
      // The same map again, since no other is known to suit the mod.
      type(fmt::format("gamemap \"{}\"", match_.plan.map->name));
      stage_ = Stage::kChanging;
      break;
    case Stage::kChanging:
      if (!console_is_idle || !match_.playing()) break;
      last_frame_ = std::max(options_.frames, frames() + options_.frames / 4);
      stage_ = Stage::kSecondLevel;
      break;
    case Stage::kSecondLevel:
      if (frames() >= last_frame_) return shut_down("");
      break;
    case Stage::kShuttingDown:
      return;
  }
  if (console_is_idle && !server_.running()) shut_down("the game was stopped");
}

void TrialMatch::load() {
  if (server_.map_was_asked_for()) return shut_down("the mod or the map did not load");
  const Result<std::string> map = choose_map(server_.settings());
  map ? type(fmt::format("map \"{}\"", *map)) : shut_down(map.error().message);
}

void TrialMatch::seat_players() {
  const int count = std::min(options_.players, server_.overview().roster.size());
  // The mod's own password, by the name that id's game gave it.
  const std::string_view password = server_.console().cvars().value_for(Rights::kMod, "password");
  for (int i = 0; i < count; i++)
    players_.emplace_back(loop_, i, options_.seed, findings_.turned_away).set_password(password);
  stage_ = Stage::kFirstLevel;
}

// From a third of the way on, the later half of the players leave, one in each frame.
void TrialMatch::play_frame() {
  frames_played_ = frames();
  skipped_by_last_frame_ = clock_.skipped();
  const auto count = std::ssize(players_);
  const auto leaver = count / 2 + frames_played_ - options_.frames / 3;
  for (int number = 0; SyntheticPlayer & player : players_) {
    number++ == leaver&& leaver >= count / 2 ? player.leave(clock_.now()) : player.play(clock_.now());
  }
}

void TrialMatch::shut_down(std::string why_early) {
  findings_.cut_short = std::move(why_early);
  stage_ = Stage::kShuttingDown;
  ends_by_ = clock_.real_time() + kTimeToShutDown;
  server_.quit();
  loop_.push(ClockEvent{});
}

void TrialMatch::sum_up() {
  witness_.sum_up();
  findings_.players = static_cast<int>(players_.size());
  findings_.entered = static_cast<int>(std::ranges::count_if(players_, &SyntheticPlayer::has_entered));
  findings_.took_part = static_cast<int>(std::ranges::count_if(players_, &SyntheticPlayer::has_taken_part));
  if (!findings_.cut_short.empty() && findings_.turned_away.list().empty()) return;
  if (findings_.players > 0 && findings_.entered == 0) {
    findings_.cut_short = "no player got in";
  } else if (findings_.cut_short.empty() && server_.exit_status() != EXIT_SUCCESS) {
    findings_.cut_short = "the mod had not finished shutting down";
  }
}

}  // namespace bulkhead
