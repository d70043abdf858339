#include "host/check/witness.h"

#include <elf.h>

#include <algorithm>
#include <sstream>

#include "host/supervisor/confine/process_facts.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

// Returns what follows the last line end.
std::string_view add_lines(Sightings& sightings, std::string_view text) {
  for (std::size_t end = text.find('\n'); end != text.npos; end = text.find('\n')) {
    sightings.add(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  return text;
}

std::vector<std::string> backtrace_in(const std::string& report) {
  constexpr std::string_view kHeading = "\nBacktrace:\n";
  const std::size_t start = report.find(kHeading);
  std::vector<std::string> frames;
  std::istringstream lines(start == report.npos ? "" : report.substr(start + kHeading.size()));
  for (std::string line; std::getline(lines, line) && !line.empty();) frames.emplace_back(trim(line));
  return frames;
}

}  // namespace

void Witness::note_event(const Event& event) {
  note_mod();
  for (const std::string& denial : server_.services.cvars.policy().denials()) note_denial(denial);
  const auto* news = std::get_if<GameEvent>(&event.what);
  if (news == nullptr) return;
  if (const auto* denied = std::get_if<GameEvent::Denied>(&news->what)) note_denial(denied->notice);
  // What the process that names a backtrace opens is not the mod's doing.
  const bool is_backtraces =
      server_.reporter.is_writing() && (!server_.match.game || server_.match.game->id() != news->process);
  if (const auto* use = std::get_if<FileUse>(&news->what); use != nullptr && !is_backtraces) note_use(*use);
}

void Witness::note_mod() {
  if (server_.match.plan.mod) mod_ = server_.match.plan.mod;
  if (server_.match.game && findings_.layers.empty())
    findings_.layers = server_.match.game->confinement().layers;
}

void Witness::note_use(const FileUse& use) {
  static constexpr std::pair<FileUse::Way, Sightings Findings::*> kLists[] = {
      {FileUse::Way::kRead, &Findings::read},
      {FileUse::Way::kMissed, &Findings::missed},
      {FileUse::Way::kWritten, &Findings::written},
      {FileUse::Way::kSystemLibrary, &Findings::system_libraries}};
  // The loader opens the copy of an installed library as it would any file.
  if (use.way == FileUse::Way::kRead && mod_ && mod_->build->inner.contains(use.name)) return;
  for (const auto& [way, list] : kLists) {
    if (way == use.way) (findings_.*list).add(use.name);
  }
}

void Witness::note_denial(const std::string& denial) {
  const std::size_t known = denials_.list().size();
  const bool was_full = denials_.overflowed();
  denials_.add(denial);
  if (denials_.overflowed() && !was_full)
    findings_.attempts.push_back({"the mod was denied more things than a check can list"});
  if (denials_.list().size() > known)
    findings_.attempts.push_back(Attempt::judge(denial, server_.services.settings.next_grants().network));
}

void Witness::note_step(const Step& step) {
  for (const Effect& effect : step.effects) note_effect(effect);
  const Match& match = server_.match;
  if (match.playing() && step.request.frames() > 0) {
    findings_.frame_costs.push_back(step.cost);
    findings_.maps.add(match.plan.map->name);
  }
  note_process();
}

void Witness::note_effect(const Effect& effect) {
  if (const auto* command = std::get_if<effect::Command>(&effect.what)) {
    const std::string text = open_command_ + command->text;
    open_command_ = add_lines(findings_.commands, text).substr(0, Sightings::kLongest);
  }
  const auto* messages = std::get_if<effect::Messages>(&effect.what);
  if (messages == nullptr) return;
  for (const Bytes& message : messages->list) {
    Reader in(message);
    if (in.get<ServerOp>() == ServerOp::kStuffText)
      findings_.stuffed.add(add_lines(findings_.stuffed, in.string()));
  }
}

// The kernel keeps the peaks of memory. A thread that lives only within one step is not seen.
void Witness::note_process() {
  if (!server_.match.game) return;
  const int process = server_.match.game->confinement().pid;
  const auto bytes = [&](const char* label) {
    return static_cast<std::uint64_t>(status_number(process, label)) << 10;
  };
  findings_.peak_resident = std::max(findings_.peak_resident, bytes("VmHWM"));
  findings_.peak_address_space = std::max(findings_.peak_address_space, bytes("VmPeak"));
  findings_.peak_threads =
      std::max(findings_.peak_threads, static_cast<int>(status_number(process, "Threads")));
}

int Witness::faults() const {
  int count = 0;
  for (const Reporter::Crash& crash : server_.reporter.history()) count += crash.count;
  return count;
}

void Witness::sum_up() {
  findings_.commands.add(open_command_);
  for (const Reporter::Crash& crash : server_.reporter.history())
    findings_.faults.push_back(
        {crash.name, crash.headline, crash.outcome, crash.count, backtrace_in(crash.report)});
  if (!mod_) return;

  findings_.library = mod_->file.where;
  findings_.fingerprint = mod_->fingerprint();
  findings_.grants = mod_->grants.words;
  const std::string_view library = as_text(mod_->build->library->bytes);
  if (library.starts_with(ELFMAG) && library.size() > EI_CLASS)
    findings_.word_bits = library[EI_CLASS] == ELFCLASS32 ? 32 : 64;
  for (const auto& [name, inner] : mod_->build->inner)
    findings_.libraries.add(fmt::format("{} ({})", inner->path.string(), inner->fingerprint));
  list_mod_data();
}

// A file that was renamed was never opened under its last name.
void Witness::list_mod_data() {
  namespace fs = std::filesystem;
  const fs::path top = mod_->files->folders().mod_data();
  std::error_code error;
  for (fs::recursive_directory_iterator entry(top, error); !error && entry != end(entry);
       entry.increment(error)) {
    if (entry->is_regular_file(error))
      findings_.written.add(to_lower(entry->path().lexically_relative(top).native()));
  }
}

}  // namespace bulkhead
