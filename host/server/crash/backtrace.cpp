#include "host/server/crash/backtrace.h"

#include <algorithm>
#include <sstream>

namespace bulkhead {
namespace {

using Owner = StackFrame::Owner;

constexpr Duration kPatience = std::chrono::seconds(10);
constexpr std::size_t kMaxNameBytes = 2048;  // For one frame.

// How many frames from `start` on only go round a cycle that has been shown, if they go round it twice.
std::size_t recursion_at(const std::vector<std::string>& frames, std::size_t start) {
  for (std::size_t cycle = 1; cycle <= start; cycle++) {
    std::size_t end = start;
    while (end < frames.size() && frames[end] == frames[end - cycle]) end++;
    if (end - start >= 2 * cycle) return end - start;
  }
  return 0;
}

}  // namespace

Backtrace::Backtrace(Launcher& launcher, const Mod& mod, std::vector<StackFrame> stack, Time now)
    : library_(mod.file.path.filename()), stack_(std::move(stack)), names_(stack_.size()) {
  if (stack_.empty()) return;
  Result<std::unique_ptr<Supervisor>> helper = launcher.start_reader(mod);
  if (!helper) return;
  Request request;
  for (const StackFrame& frame : stack_)
    request.inputs.push_back({input::DescribeCode{frame.file, frame.offset}});
  helper_ = std::move(*helper);
  helper_->send(std::move(request), now, kPatience);
}

bool Backtrace::handle(const GameEvent& event) {
  if (!helper_ || event.process != helper_->id()) return false;
  const Supervisor::Outcome outcome = helper_->handle(event);
  if (const auto* step = std::get_if<Step>(&outcome)) {
    for (const Effect& effect : step->effects) {
      const auto* print = std::get_if<effect::ConsolePrint>(&effect.what);
      if (print != nullptr) names_[effect.input] = print->text.substr(0, kMaxNameBytes);
    }
  }
  if (!std::holds_alternative<std::monostate>(outcome)) helper_.reset();
  return true;
}

void Backtrace::check_deadline(Time now) {
  if (helper_) helper_->check_deadline(now);
}

std::string Backtrace::text_of(std::size_t index) const {
  const StackFrame& frame = stack_[index];
  if (frame.owner == Owner::kEngine) return "  (the engine)\n";
  const std::string file =
      frame.owner == Owner::kMod ? library_ : frame.file.substr(frame.file.rfind('/') + 1);
  const std::string offset = fmt::format("{}+{:#x}", file, frame.offset);
  std::string text;
  std::istringstream names(names_[index]);
  for (std::string name; std::getline(names, name);)
    text += name.find(" at ") != name.npos ? fmt::format("  {}\n", name)
                                           : fmt::format("  {} ({})\n", name, offset);
  return text.empty() ? fmt::format("  {}\n", offset) : text;
}

std::string Backtrace::text() const {
  std::vector<std::string> frames;
  for (std::size_t i = 0; i < stack_.size(); i++) {
    if (i == 0 || stack_[i].owner != Owner::kEngine || stack_[i - 1].owner != Owner::kEngine)
      frames.push_back(text_of(i));
  }

  std::string text;
  for (std::size_t i = 0; i < frames.size();) {
    const std::size_t repeated = recursion_at(frames, i);
    text += repeated > 0 ? fmt::format("  (and so on, for {} more calls)\n", repeated) : frames[i];
    i += std::max<std::size_t>(repeated, 1);
  }
  return text;
}

}  // namespace bulkhead
