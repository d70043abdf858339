#include "host/server/match/orders.h"

#include <algorithm>
#include <utility>

#include "host/server/match/take_over.h"
#include "host/server/saves/save_terms.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr std::string_view kNotLoaded = "The save was not loaded: ";

MapRequest::Interludes interludes_under(const Settings& settings) {
  if (settings.is_dedicated()) return MapRequest::Interludes::kSkipped;
  return settings.coop.is_on() ? MapRequest::Interludes::kShownInCoop : MapRequest::Interludes::kShown;
}

}  // namespace

Status Orders::add_map(Order::Kind kind, std::string_view request, CommandBuffer::Hold asker) {
  return add(read_order(match_.plan.mod ? kind : Order::Kind::kFreshGame, request), std::move(asker));
}

Status Orders::add_load(Result<Plan> plan, CommandBuffer::Hold asker) {
  if (!plan) return add(fail("{}{}", kNotLoaded, plan.error().message), nullptr);
  return add(Order{Order::Kind::kFreshGame, std::move(*plan), {}, "", nullptr}, std::move(asker));
}

Status Orders::add(Result<Order> order, CommandBuffer::Hold asker) {
  map_was_asked_for_ = true;
  if (!order) {
    const Error refusal{order.error().message + still_running()};
    services_.note_failed_map(refusal.message);
    return refusal;
  }
  // A first map is of no use without a socket. One that is open stays until the order is carried out.
  if (services_.settings.is_dedicated() && services_.network.addresses().empty()) {
    if (Status listening = listen(services_); !listening) return listening;
  }
  order->asker = std::move(asker);
  waiting_.push_back(std::move(*order));
  return kOk;
}

Result<Order> Orders::read_order(Order::Kind kind, std::string_view text) const {
  const Settings& settings = services_.settings;
  const Result<MapRequest> request = MapRequest::parse(text, interludes_under(settings));
  if (!request) return request.error();
  if (request->name.empty()) return Order{Order::Kind::kStop, {}, *request, "", nullptr};
  const auto files = kind == Order::Kind::kFreshGame ? match_.index_next_files() : match_.plan.mod->files;
  const auto mod =
      kind == Order::Kind::kFreshGame ? Mod::read(files, settings) : std::shared_ptr<const Mod>();
  if (mod && *mod && !match_.plan.mod && empty()) launcher_.start_ahead(*mod, settings);
  const auto map = MapFile::load(*files, request->name, settings.map_override_path.value);
  if (!map) return map.error();
  if (!mod) return mod.error();
  return Order{kind, {*mod, *map, request->spawn_point}, *request, "", nullptr};
}

Status Orders::add_restart(const Mod& mod, CommandBuffer::Hold asker) {
  Result<std::shared_ptr<const Mod>> fresh = mod.on_next_terms(services_.settings);
  if (!fresh) return fresh.error();
  waiting_.push_back({Order::Kind::kFreshGame,
                      {std::move(*fresh), match_.plan.map, match_.plan.spawn_point},
                      {},
                      "",
                      std::move(asker)});
  return kOk;
}

void Orders::add_stop(std::string farewell, CommandBuffer::Hold asker) {
  trial_.reset();
  waiting_.clear();
  waiting_.push_back(
      {.kind = Order::Kind::kStop, .farewell = std::move(farewell), .asker = std::move(asker)});
}

void Orders::end_intermission() {
  intermission_ends_at_ = kNever;
  const auto frozen = [](const Snapshot::Player& player) {
    return player.present && static_cast<PmoveType>(player.state.move_type) == PmoveType::kFreeze;
  };
  if (!empty() || !match_.playing() || std::ranges::none_of(match_.level->snapshot.players, frozen)) return;
  services_.log.line("The level has ended and the next did not load, so {} is played again",
                     match_.plan.map->name);
  MapRequest afresh;
  afresh.new_unit = true;
  waiting_.push_back(
      {Order::Kind::kNewLevel, {nullptr, match_.plan.map, match_.plan.spawn_point}, afresh, "", nullptr});
}

std::optional<Order> Orders::take() {
  if (services_.now >= intermission_ends_at_) end_intermission();
  while (!trial_ && !empty() && needs_trial(waiting_.front())) start_trial();
  if (trial_ || empty()) return std::nullopt;
  Order order = std::move(waiting_.front());
  waiting_.pop_front();
  acquitted_.reset();
  intermission_ends_at_ = kNever;
  return order;
}

bool Orders::needs_trial(const Order& order) const {
  const auto& mod = order.plan.mod;
  return mod && mod != acquitted_ &&
         (order.plan.save || (match_.playing() && !mod->same_build(*match_.plan.mod)));
}

void Orders::start_trial() {
  Result<std::unique_ptr<Trial>> trial = Trial::start(waiting_.front().plan, launcher_, services_);
  if (!trial) return refuse_first(trial.error().message);
  trial_ = std::move(*trial);
}

void Orders::handle(const GameEvent& event) {
  if (!trial_ || event.process != trial_->process().id()) return;
  const Supervisor::Outcome outcome = trial_->process().handle(event);
  if (std::holds_alternative<std::monostate>(outcome)) return;
  trial_.reset();
  const Plan& plan = waiting_.front().plan;
  if (const Status verdict = judge(plan, std::get_if<Fault>(&outcome)); !verdict)
    return refuse_first(verdict.error().message);
  acquitted_ = plan.mod;
}

Status Orders::judge(const Plan& plan, const Fault* fault) const {
  // Only now is it known which inner libraries the mod opens.
  if (Status same = plan.save ? check_build(*plan.save, *plan.mod) : kOk; !same) return same;
  if (fault == nullptr) return kOk;
  services_.log.write(fault->last_prints);
  return fail("{} {}", plan.mod->file.where, plan.save ? on_one_line(fault->describe()) : fault->how);
}

void Orders::check_deadline() {
  if (trial_) trial_->process().check_deadline(services_.now);
}

void Orders::refuse_first(const std::string& why) {
  const std::string line =
      fmt::format("{}{}{}", waiting_.front().plan.save ? kNotLoaded : "", why, still_running());
  report(services_.log, waiting_.front().asker, line);
  services_.note_failed_map(line);
  waiting_.pop_front();
}

std::string Orders::still_running() const {
  return match_.playing() ? "; still running " + match_.plan.map->name : "";
}

std::string on_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return printable(text);
}

void pass_on(const CommandBuffer::Hold& asker, const std::string& line) {
  if (asker && !asker->reads_log) asker->print(line + "\n");
}

void report(Log& log, const CommandBuffer::Hold& asker, const std::string& line) {
  log.line("{}", line);
  pass_on(asker, line);
}

}  // namespace bulkhead
