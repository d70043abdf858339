#include "host/client/module/client_module.h"

#include "shared/base/text.h"
#include "shared/protocol/client_program.h"

namespace bulkhead {
namespace {

using namespace std::chrono_literals;

constexpr Duration kGlance = 10ms;  // At a turn that is late already.
constexpr Duration kShortestRest = 250ms, kLongestRest = 8s, kProvenAfter = 30s;

}  // namespace

ClientModule::ClientModule(Facilities& facilities, ModuleLink::Means means, Performer::Access access,
                           Controls& controls, ClientDownloads& downloads)
    : facilities_(facilities),
      means_(std::move(means)),
      access_(std::move(access)),
      controls_(controls),
      downloads_(downloads) {}

void ClientModule::level_left() {
  visit_ = nullptr;
  server_knows_ = awaits_download_ = false;
  stop();
  checksum_.reset();
  code_.reset();
}

void ClientModule::follow_code(const LevelState& level, bool can_download) {
  if (!settings_.enabled.is_on()) {
    stop();
    checksum_.reset();
    return code_.reset();
  }
  const std::string& wanted = level.custom.program;
  if (!checksum_ || (*checksum_ != wanted && !(code_ && code_->is_native)) ||
      finder_.library_has_changed(facilities_.now)) {
    checksum_ = wanted;
    look_for_code(can_download);
  } else if (awaits_download_ && downloads_.finished()) {
    look_for_code(false);
  }
}

void ClientModule::look_for_code(bool can_download) {
  const bool was_running = run_.has_value();
  stop();
  code_.reset();
  awaits_download_ = is_kept_for_demos_ = false;
  last_fault_.clear();
  rest_ = {};
  starts_at_ = {};

  Result<std::optional<ModuleCode>> found = finder_.find(*checksum_);
  if (!found) return say(found.error().message + "\n");
  code_ = std::move(*found);
  if (code_ && was_running) say(fmt::format("Reloading {}\n", code_->name));
  if (code_ || checksum_->empty()) return;
  const std::string name = program_download_name(*checksum_);
  const Status asked = can_download ? downloads_.request(name) : fail("{} is not there", name);
  awaits_download_ = static_cast<bool>(asked);
  if (!asked) say(fmt::format("The mod's client module is not run: {}\n", asked.error().message));
}

void ClientModule::take_turn(const Whereabouts& where, const HudTarget& target) {
  visit_ = where.visit;
  follow_code(where.session.level(), visit_ != nullptr);
  if (code_ && visit_ != nullptr && visit_->is_recording() && !std::exchange(is_kept_for_demos_, true)) {
    if (const Status kept = finder_.keep_for_demos(*code_); !kept) say(kept.error().message + "\n");
  }
  if (code_ && !run_ && facilities_.now >= starts_at_)
    run_.emplace(means_, *code_, Performer(facilities_, access_, visit_ == nullptr), facilities_.now);
  if (run_) run_->unspent_seconds += where.tick.real;
  if (run_ && run_->is_in_turn) finish_turn(where, kGlance);
  if (run_ && !run_->is_in_turn) {
    begin_turn(where, target);
    finish_turn(where, kPatience);
    if (run_ && !run_->is_in_turn) run_->late_since.reset();
  }
  tell_server(run_.has_value());
}

void ClientModule::begin_turn(const Whereabouts& where, const HudTarget& target) {
  const Painter painter = facilities_.hud.game_painter(target);
  for (const auto& [cvar, units] :
       {std::pair(&settings_.width, painter.width()), {&settings_.height, painter.height()}}) {
    if (cvar->integer() != units) means_.cvars.force(*cvar, std::to_string(units));
  }
  Session& session = where.session;
  const Scene& view = session.aim(target.area);
  run_->link.send({session.level(),
                   session.stage().map_file(),
                   where.visit == nullptr,
                   where.is_local,
                   session.pending_moves(),
                   {std::exchange(run_->unspent_seconds, 0), where.tick.time_scale},
                   view.time,
                   view.origin,
                   view.angles,
                   view.fov_y,
                   {painter.width(), painter.height()}},
                  inbox_.hand_over());
  run_->is_in_turn = true;
}

void ClientModule::finish_turn(const Whereabouts& where, Duration patience) {
  ModuleLink::Reply reply = run_->link.await(patience);
  say(reply.output);
  if (reply.outcome) run_->performer.perform(*reply.outcome, &where.session.stage().view());
  // One that cannot be loaded has no entry points.
  if (!reply.fault.empty()) return stop_for(reply.fault, !reply.outcome || reply.outcome->entries.any());
  if (reply.outcome) return take_outcome(where, std::move(*reply.outcome));

  if (!run_->late_since) run_->late_since = facilities_.now;
  if (facilities_.now - *run_->late_since > std::chrono::milliseconds(settings_.timeout.integer()))
    return stop_for(
        fmt::format("hangs: it has not drawn a frame in {} ms (cl_csqc_timeout)", settings_.timeout.value),
        true);
  run_->drawing.reset();
  run_->performer.overrides.replaced = {};
  inbox_.listen_for({});
  inbox_.give_up_on_keys();
}

void ClientModule::take_outcome(const Whereabouts& where, Outcome outcome) {
  const auto has = [&](Entry entry) { return outcome.entries[static_cast<int>(entry)]; };
  run_->is_in_turn = false;
  run_->drawing = has(Entry::kUpdateView) ? std::optional(std::move(outcome.drawing)) : std::nullopt;
  EntitySet& replaced = run_->performer.overrides.replaced = {};
  if (run_->drawing && has(Entry::kEntityUpdate)) {
    for (const auto& entry : where.session.level().custom.entities) replaced.insert(number(entry.first));
  }
  controls_.set_sensitivity_scale(outcome.sensitivity);
  inbox_.listen_for(outcome.entries);
  hand_back(inbox_.settle(outcome.taken));
}

void ClientModule::stop() {
  if (run_ && !run_->is_in_turn) {
    run_->link.send_last();
    const ModuleLink::Reply reply = run_->link.await(kPatience);
    say(reply.output);
    if (reply.outcome) run_->performer.perform(*reply.outcome, nullptr);
    if (!reply.fault.empty()) say(fmt::format("{} {}\n", code_->name, trim(reply.fault)));
  }
  end_run();
}

void ClientModule::stop_for(const std::string& fault, bool may_recover) {
  const bool was_proven = facilities_.now - run_->started_at > kProvenAfter;
  rest_ = was_proven ? kShortestRest : std::clamp(2 * rest_, kShortestRest, kLongestRest);
  starts_at_ = may_recover ? facilities_.now + rest_ : kNever;
  if (std::exchange(last_fault_, fault) != fault || was_proven) {
    say(fmt::format("{} {}\nThe engine's own view is drawn until it is {}.\n", code_->name, trim(fault),
                    may_recover ? "restarted" : "replaced"));
  }
  end_run();
}

void ClientModule::end_run() {
  if (!run_) return;
  hand_back(inbox_.abandon());
  run_.reset();
  controls_.set_sensitivity_scale(1);
}

void ClientModule::hand_back(const std::vector<ModuleText>& texts) {
  using enum ModuleText::Kind;
  for (const auto& [kind, letters] : texts) {
    if (kind == kPrint || kind == kChat)
      facilities_.output.write_for_server(letters, facilities_.now, kind == kChat);
    if (kind == kCenterPrint) facilities_.hud.centre_print(letters, facilities_.now);
    if (kind == kStuffed && !run_->performer.is_in_demo()) access_.stuff(letters);
    // The mod would take a button for chat.
    if (kind == kCommand && visit_ != nullptr && !letters.starts_with('+') && !letters.starts_with('-'))
      visit_->send_command(letters);
  }
}

void ClientModule::tell_server(bool runs) {
  if (visit_ != nullptr && visit_->dialect().has_extensions && std::exchange(server_knows_, runs) != runs)
    visit_->send_command(fmt::format("{} {:d}", kModuleCommand, runs));
}

const ViewOverrides& ClientModule::overrides() const {
  static const ViewOverrides kNone;
  return run_ ? run_->performer.overrides : kNone;
}

bool ClientModule::paint(Session& session, const Scene& engines_scene, const HudTarget& target) {
  if (!run_ || !run_->drawing) return false;
  painter_.paint({*run_->drawing, run_->performer, session.level(), engines_scene, session.stage().view(),
                  facilities_.hud},
                 target);
  return true;
}

bool ClientModule::takes_command(const Words& words) {
  const std::string name = to_lower(words[0]);
  return run_ && run_->performer.commands.contains(name) &&
         inbox_.offer_command(words.rest.empty() ? name : name + " " + words.rest);
}

std::vector<std::string> ClientModule::commands() const {
  if (!run_) return {};
  return {run_->performer.commands.begin(), run_->performer.commands.end()};
}

std::string ClientModule::status() const {
  if (!settings_.enabled.is_on()) return "No client module is run, since cl_csqc is 0";
  if (!code_) return awaits_download_ ? "The client module is being downloaded" : "There is no client module";
  const std::string name =
      code_->is_native ? code_->name : fmt::format("{} ({})", code_->name, checksum_.value_or(""));
  const std::string_view fault = std::string_view(last_fault_).substr(0, last_fault_.find('\n'));
  if (!run_) return fmt::format("{} is not running{}{}", name, fault.empty() ? "" : ": it ", fault);
  return fmt::format("{} is running in process {}", name, run_->link.pid());
}

}  // namespace bulkhead
