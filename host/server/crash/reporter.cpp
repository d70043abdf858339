#include "host/server/crash/reporter.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

#include "host/server/crash/gdb_commands.h"
#include "host/server/vitals.h"
#include "shared/base/hash.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

// A mod that fails in new ways faster than they can be written down gets only console lines for the rest.
constexpr std::size_t kMaxUnwritten = 32;
constexpr std::size_t kLinesOfPrints = 20;
constexpr Duration kCountsInterval = std::chrono::milliseconds(250);
constexpr Duration kBetweenPieces = std::chrono::milliseconds(2);

std::string row(std::string_view label, std::string_view text) {
  return fmt::format("{:<10}{}\n", label, text);
}

std::string last_lines(const std::string& text) {
  std::deque<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    lines.push_back("  " + line + "\n");
    if (lines.size() > kLinesOfPrints) lines.pop_front();
  }
  return fmt::format("{}", fmt::join(lines, ""));
}

// Only a fault in the frame is about an entity. Any other call's is its player.
std::string subject_of(const Fault& fault, std::string_view player) {
  if (!player.empty()) return fmt::format(" for {}", player);
  const bool in_frame = fault.input() != nullptr && fault.input()->is<input::RunFrame>();
  if (!in_frame || fault.suspects.empty() || fault.kind == Fault::Kind::kOutside) return "";
  return fmt::format(", probably for entity {}", number(fault.suspects.front()));
}

}  // namespace

CrashFolder Reporter::folder() const {
  return {services_.settings.crash_folder(), services_.settings.crash_disk_bytes()};
}

Reporter::Crash* Reporter::find(const std::string& name) {
  const auto found = std::ranges::find(history_, name, &Crash::name);
  return found != history_.end() ? &*found : nullptr;
}

// A mod can fail as often as it likes.
void Reporter::say(std::string_view line) const { services_.log.line_for_mod(line, services_.now); }

std::string Reporter::open(Incident incident, const std::shared_ptr<const Mod>& culprit,
                           std::string_view player) {
  const Fault& fault = incident.fault;
  const Mod& mod = *culprit;
  const std::string name = fmt::format("{}-{:08x}", to_lower(mod.files->folders().game),
                                       hash_of(as_bytes(mod.fingerprint()), fault.signature()) >> 32);
  const std::string headline = fault.describe() + subject_of(fault, player);
  Crash crash{name, headline};
  if (Crash* known = find(name)) crash = *known;
  history_.remove_if([&](const Crash& other) { return other.name == name; });
  if (history_.size() >= CrashFolder::kMaxReports) history_.pop_front();
  const int count = ++history_.emplace_back(std::move(crash)).count;

  const bool runs_again = fault.kind == Fault::Kind::kOutside ||
                          (fault.input() != nullptr && fault.input()->is<input::RunFrame>());
  if (runs_again && held_prints_.empty()) {
    held_prints_ = fault.last_prints;
  } else {
    services_.log.write_for_mod(fault.last_prints, services_.now);
  }
  std::string line = fmt::format("game fault: {} {}", mod.file.where, headline);
  if (count > 1) line += fmt::format(" (crash {}, {} times now)", name, count);
  // A flood of prints is no reason to miss a new crash, but a flood of new crashes is.
  const bool is_new = count == 1 && open_.size() + unwritten_.size() < kMaxUnwritten;
  is_new ? services_.log.line("{}", line) : say(line);
  if (fault.core && !history_.back().has_core) keep_core(history_.back(), mod, *fault.core);

  const Redactor& redactor = match_.game->journal().redactor();
  const std::string prints =
      last_lines(redactor.redact(incident.recent_prints + fault.earlier_prints + fault.last_prints));
  if (open_.size() < kMaxUnwritten) {
    open_.push_back({name, services_.now, is_new, culprit,
                     is_new ? facts_of(incident, mod, redactor.redact(headline)) : "", prints, fault.stack,
                     std::move(incident.bundle)});
  }
  return line;
}

void Reporter::keep_core(Crash& crash, const Mod& mod, CoreFile& core) {
  const CrashFolder folder = this->folder();
  const Status kept = folder.keep_core(crash.name, core, mod.build->library->bytes);
  if (!kept) return say("Core dump: not written, since " + kept.error().message);
  crash.has_core = true;
  services_.log.line("Core dump: {}",
                     gdb_core_command(launcher_.program(mod.word_size()), folder.core_path(crash.name)));
}

std::string Reporter::facts_of(const Incident& incident, const Mod& mod, const std::string& headline) const {
  std::string facts = row("fault", "the mod " + headline);
  if (incident.fault.address) facts += row("address", fmt::format("{:#x}", *incident.fault.address));
  facts += row("mod", fmt::format("{} ({})", mod.file.where, mod.fingerprint()));
  facts += row("when", fmt::format("on {}, {} frames after the mod was loaded", match_.plan.map->name,
                                   incident.frame));
  facts += row("engine", services_.settings.version.value);
  for (const std::string& denial : match_.game->confinement().denials) facts += row("sandbox", denial);
  return facts;
}

// The lines that the call has not printed again would be lost.
void Reporter::release_prints(std::span<const Effect> effects) {
  std::istringstream held(std::exchange(held_prints_, ""));
  std::string printed;
  for (const Effect& effect : effects) {
    if (const std::string* text = effect.console_text()) printed += *text;
  }
  std::multiset<std::string> again;
  std::istringstream lines(printed);
  for (std::string line; std::getline(lines, line);) again.insert(line);
  for (std::string line; std::getline(held, line);) {
    if (again.extract(line).empty()) say(line);
  }
}

void Reporter::close(int rung, std::string_view remedy, std::span<const Effect> effects) {
  release_prints(effects);
  is_holding_ = rung == Vitals::kRungs;
  if (open_.empty()) return;
  if (rung > 0) services_.vitals.note_recovery(rung);
  const std::chrono::duration<double, std::milli> took = services_.now - open_.front().began;
  const std::string outcome = rung > 0 ? fmt::format("rung {} in {:.1f} ms", rung, took.count()) : "none";
  const std::string line = fmt::format("{}: {}", outcome, remedy);
  const bool any_new = std::ranges::any_of(open_, &Case::is_new);
  any_new ? services_.log.line("Recovery: {}", line) : say("Recovery: " + line);

  for (Case& each : std::exchange(open_, {})) {
    if (Crash* crash = find(each.name)) crash->outcome = outcome;
    each.facts += row("recovery", line);
    if (each.is_new) unwritten_.push_back(std::move(each));
  }
  counts_due_at_ = std::min(counts_due_at_, services_.now + kCountsInterval);
}

bool Reporter::handle(const GameEvent& event) { return backtrace_ && backtrace_->handle(event); }

Time Reporter::deadline() const {
  if (unwritten_.empty()) return counts_due_at_;
  return backtrace_ && !backtrace_->ready() ? backtrace_->deadline() : services_.now + kBetweenPieces;
}

void Reporter::advance() {
  if (unwritten_.empty()) {
    if (services_.now >= counts_due_at_) update_counts();
    return;
  }
  Case& next = unwritten_.front();
  if (!backtrace_) backtrace_.emplace(launcher_, *next.mod, next.stack, services_.now);
  backtrace_->check_deadline(services_.now);
  if (!backtrace_->ready() || !copy_bundle(next)) return;
  write_report(next);
  backtrace_.reset();
  copy_.reset();
  unwritten_.pop_front();
}

// Returns whether it has finished, well or badly.
bool Reporter::copy_bundle(Case& next) {
  if (!next.bundle) return true;
  const CrashFolder folder = this->folder();
  Status sound = kOk;
  if (!copy_) {
    std::error_code absent;
    std::filesystem::remove(folder.bundle_path(next.name), absent);
    sound = folder.make_room(next.name, next.bundle->length + next.bundle->ending.size());
    copy_.emplace(*next.bundle, folder.bundle_path(next.name));
  }
  const Result<bool> finished = sound ? copy_->advance() : sound.error();
  if (!finished) next.bundle = finished.error();
  return !finished || *finished;
}

void Reporter::write_report(const Case& next) {
  const CrashFolder folder = this->folder();
  const std::string stack = backtrace_->text();
  const std::string replay = next.bundle
                                 ? "bulkhead-server --replay " + folder.bundle_path(next.name).string()
                                 : "no bundle, since " + next.bundle.error().message;
  std::string report = next.facts + row("replay", replay);
  if (!stack.empty()) report += "\nBacktrace:\n" + stack;
  if (!next.prints.empty()) report += "\nThe mod's last prints:\n" + next.prints;
  report = printable(report);

  Crash* crash = find(next.name);
  const int before = folder.count_in(next.name), count = crash != nullptr ? crash->count : 1;
  const Status written = folder.write_report(next.name, before + count, report);
  if (crash != nullptr && written)
    *crash = {crash->name, crash->headline, count, crash->outcome, report, before, count, crash->has_core};

  if (!stack.empty())
    services_.log.line("Backtrace of crash {}:\n{}", next.name, stack.substr(0, stack.size() - 1));
  services_.log.line("Crash report: {}", written ? folder.report_path(next.name).string()
                                                 : "not written, since " + written.error().message);
  services_.log.line("{}{}", next.bundle ? "To see it again: " : "There is ", replay);
}

void Reporter::update_counts() {
  counts_due_at_ = kNever;
  for (Crash& crash : history_) {
    if (crash.report.empty() || std::exchange(crash.count_on_disk, crash.count) == crash.count) continue;
    const Status written = folder().write_report(crash.name, crash.count_before + crash.count, crash.report);
    if (!written) services_.log.warn_once("a crash report was not updated, since " + written.error().message);
  }
}

bool Reporter::finish() {
  if (unwritten_.empty()) update_counts();
  return unwritten_.empty();
}

}  // namespace bulkhead
