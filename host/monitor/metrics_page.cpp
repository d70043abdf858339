#include <fmt/format.h>
#include <unistd.h>

#include "host/monitor/pages.h"
#include "host/supervisor/confine/process_facts.h"

namespace bulkhead {
namespace {

constexpr std::pair<Fault::Kind, std::string_view> kFaultLabels[] = {{Fault::Kind::kCrash, "crash"},
                                                                     {Fault::Kind::kError, "error"},
                                                                     {Fault::Kind::kHang, "hang"},
                                                                     {Fault::Kind::kOveruse, "overuse"},
                                                                     {Fault::Kind::kOutside, "killed"}};
constexpr std::pair<Vitals::Reload, std::string_view> kReloadLabels[] = {
    {Vitals::Reload::kMoved, "moved"},
    {Vitals::Reload::kRestarted, "restarted"},
    {Vitals::Reload::kRefused, "refused"}};

// Writes one metric after another. Every label's value is the engine's own, so none needs escaping and a mod
// or a player cannot add a series.
class Exposition {
 public:
  void begin(std::string_view name, std::string_view type, std::string_view help) {
    name_ = name;
    print("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  }

  void sample(std::string_view label, const auto& label_value, auto value) {
    print("{}{{{}=\"{}\"}} {}\n", name_, label, label_value, value);
  }

  void single(std::string_view name, std::string_view type, std::string_view help, auto value) {
    begin(name, type, help);
    print("{} {}\n", name, value);
  }

  void histogram(std::string_view name, std::string_view help, const Histogram& histogram) {
    begin(name, "histogram", help);
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < Histogram::kBounds.size(); i++) {
      count += histogram.buckets().at(i);
      print("{}_bucket{{le=\"{}\"}} {}\n", name, Histogram::kBounds.at(i), count);
    }
    print("{0}_bucket{{le=\"+Inf\"}} {1}\n{0}_sum {2}\n{0}_count {1}\n", name,
          count + histogram.buckets().back(), histogram.total_seconds());
  }

  std::string take() { return std::move(text_); }

 private:
  template <typename... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...);
  }

  std::string_view name_;
  std::string text_;
};

double in_seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

void expose_state(Exposition& page, const Glance& server, Duration uptime) {
  page.begin("bulkhead_build_info", "gauge", "Always 1; the label has the engine's version.");
  page.sample("version", BULKHEAD_VERSION, 1);
  page.single("bulkhead_uptime_seconds", "gauge", "Time since the server started.", in_seconds(uptime));
  page.single("bulkhead_healthy", "gauge", "1 while /healthz answers 200.",
              facts_of(server.condition).is_healthy ? 1 : 0);
  page.begin("bulkhead_state", "gauge", "1 for what the server is doing, and 0 for the rest.");
  for (const ConditionFacts& each : kConditions)
    page.sample("state", each.name, each.condition == server.condition ? 1 : 0);
  page.single("bulkhead_players", "gauge", "Connected players, without the mod's bots.", server.players);
  page.single("bulkhead_player_slots", "gauge", "Slots for players and bots.", server.slots);
}

void expose_vitals(Exposition& page, const Vitals& vitals) {
  page.histogram("bulkhead_frame_duration_seconds", "Time from when a frame was due until it could be sent.",
                 vitals.frame_times());
  page.histogram("bulkhead_step_cpu_seconds", "CPU time of each step, as the game process reports it.",
                 vitals.step_costs());
  page.begin("bulkhead_faults_total", "counter", "Faults of the mod.");
  for (const auto& [kind, label] : kFaultLabels) page.sample("kind", label, vitals.faults(kind));
  page.begin("bulkhead_recoveries_total", "counter", "Recoveries, by the rung that they ended on.");
  for (int rung = 1; rung <= Vitals::kRungs; rung++) page.sample("rung", rung, vitals.recoveries(rung));
  page.begin("bulkhead_reloads_total", "counter",
             "Attempts to put another build in the running one's place.");
  for (const auto& [outcome, label] : kReloadLabels) page.sample("outcome", label, vitals.reloads(outcome));
  page.single("bulkhead_sandbox_denials_total", "counter",
              "Things that the sandbox refused the mod, each once for a game process.", vitals.denials());
}

void expose_resources(Exposition& page, const Match& match) {
  const Confinement game = match.game ? match.game->confinement() : Confinement{};
  const Limits limits = match.game ? match.plan.mod->terms.limits : Limits{.memory = 0, .disk = 0};
  page.begin("bulkhead_resident_memory_bytes", "gauge", "Resident memory, without checkpoints.");
  page.sample("process", "server", status_number(getpid(), "VmRSS") << 10);
  page.sample("process", "game", status_number(game.pid, "VmRSS") << 10);
  page.single("bulkhead_server_cpu_seconds_total", "counter", "CPU time of the server, without the mod's.",
              in_seconds(cpu_time(getpid())));
  page.single("bulkhead_game_memory_bytes", "gauge", "What counts against sv_game_memory.",
              game.usage.memory);
  page.single("bulkhead_game_memory_limit_bytes", "gauge", "The running mod's sv_game_memory.",
              limits.memory);
  page.single("bulkhead_game_disk_bytes", "gauge", "What counts against sv_game_disk.", game.usage.disk);
  page.single("bulkhead_game_disk_limit_bytes", "gauge", "The running mod's sv_game_disk.", limits.disk);
}

}  // namespace

std::string metrics_page(const Server& server, Duration uptime) {
  Exposition page;
  expose_state(page, Glance(server), uptime);
  expose_vitals(page, server.overview().services.vitals);
  page.single("bulkhead_console_denials_total", "counter",
              "Commands and cvars that the mod was refused, each once.",
              server.overview().services.cvars.policy().denial_count());
  expose_resources(page, server.overview().match);
  return page.take();
}

}  // namespace bulkhead
