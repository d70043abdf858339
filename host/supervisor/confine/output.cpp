#include "host/supervisor/confine/output.h"

#include <unistd.h>

#include <array>
#include <utility>

namespace bulkhead {
namespace {

// A pipe holds no more, so one read gets all that is there.
constexpr std::size_t kPipeCapacity = 64 << 10;

// With its newline, if it has one.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

}  // namespace

std::string ProcessOutput::read() {
  std::array<char, kPipeCapacity> buffer;
  const ssize_t got = ::read(pipe_, buffer.data(), buffer.size());
  closed_ = got == 0;
  if (got <= 0 || muted_) return {};
  std::string_view text(buffer.data(), got);
  if (of_step_.size() < kPipeCapacity) of_step_ += text;
  if (seen_.empty()) return std::string(text);

  std::string news;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (const auto found = seen_.find(line); found != seen_.end()) {
      seen_.erase(found);
    } else {
      news += line;
    }
  }
  return news;
}

std::string ProcessOutput::complete_step() {
  std::string text = read();
  if (!std::exchange(muted_, false)) seen_.clear();
  of_step_.clear();
  return text;
}

std::string ProcessOutput::fail_step() {
  std::string text = read();
  for (std::string_view rest = of_step_; !rest.empty();) seen_.emplace(take_line(rest));
  of_step_.clear();
  return text;
}

}  // namespace bulkhead
