#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/check/report.h"
#include "host/check/report_parts.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

using ReportLines = std::vector<std::string>;

constexpr std::size_t kMostComplaints = 4, kLongestListed = 120, kLongestLine = 1000, kMostStackFrames = 16;

// Runs of blanks are closed up, or a terminal's wrapping could make text seem to start a line.
std::string within_one_line(std::string_view text, std::size_t longest) {
  std::string line;
  for (const char c : text.substr(0, longest)) {
    const bool is_blank = static_cast<unsigned char>(c) <= ' ';
    if (!is_blank || !line.ends_with(' ')) line += is_blank ? ' ' : c;
  }
  return printable(trim(line)) + (text.size() > longest ? "..." : "");
}

std::string labelled(std::string_view label, const ReportLines& lines) {
  if (lines.empty()) return labelled(label, {"none"});
  std::string text;
  for (const std::string& line : lines)
    text += fmt::format("{:<11}{}\n", text.empty() ? label : "", within_one_line(line, kLongestLine));
  return text;
}

ReportLines in_one_line(const std::vector<std::string>& words) {
  return words.empty() ? words : ReportLines{fmt::format("{}", fmt::join(words, ", "))};
}

// In quotes, so that none can pass for a remark of the report's.
ReportLines lines_of(const Sightings& sightings, std::size_t most, bool all) {
  const std::vector<std::string>& list = sightings.list();
  const std::size_t shown = all || list.size() <= most + 1 ? list.size() : most;
  ReportLines lines;
  for (std::size_t i = 0; i < shown; i++)
    lines.push_back(fmt::format("`{}`", within_one_line(list[i], all ? kLongestLine : kLongestListed)));
  if (shown < list.size())
    lines.push_back(fmt::format("and {} more, which --verbose lists", list.size() - shown));
  if (sightings.overflowed()) lines.emplace_back("and more than can be listed");
  return lines;
}

std::string describe_run(const Findings& found, const CheckOptions& options) {
  const FrameTimes times = FrameTimes::of(found.frame_costs);
  std::string text = labelled("maps", in_one_line(found.maps.list()));
  text += labelled("players", {fmt::format("{} of {} got in and {} took part, with seed {}", found.entered,
                                           found.players, found.took_part, options.seed)});
  if (!found.turned_away.list().empty())
    text += labelled("sent away", lines_of(found.turned_away, kMostComplaints, options.verbose));
  text += labelled("frames", {fmt::format("{}; median {:.2f} ms, 99th percentile {:.2f} ms, worst {:.2f} ms",
                                          found.frame_costs.size(), times.median, times.slow, times.worst)});
  text += labelled("memory", {fmt::format("at most {} MiB in use, and {} MiB of address space",
                                          found.peak_resident >> 20, found.peak_address_space >> 20)});
  return text + labelled("threads", {std::to_string(found.peak_threads)});
}

std::string describe_doings(const Findings& found, const CheckOptions& options) {
  std::string text;
  for (const auto& [name, list, most] : kReportedLists)
    text += labelled(name, lines_of(found.*list, most, options.verbose));
  for (const auto& [name, topic] : kReportedTopics) {
    ReportLines lines;
    for (const Attempt& attempt : found.attempts) {
      if (attempt.topic == topic)
        lines.push_back(fmt::format("[{}] {}", standing_of(attempt, options.strict), attempt.denial));
    }
    text += labelled(name, lines);
  }
  return text;
}

std::string describe_fault(const FoundFault& fault) {
  std::string text = labelled("fault", {"the mod " + fault.headline});
  ReportLines stack = fault.backtrace;
  stack.resize(std::min(stack.size(), kMostStackFrames));
  text += labelled("  stack", stack);
  text += labelled("  times", {fmt::format("{}; recovery: {}", fault.count,
                                           fault.recovery.empty() ? "none" : fault.recovery)});
  text += labelled("  report", {fault.report.empty() ? "could not be kept" : fault.report.string()});
  return fault.replay.empty() ? text : text + labelled("  replay", {fault.replay});
}

std::string counted(std::size_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

ReportLines describe_verdict(const Findings& found, bool strict) {
  std::vector<std::string> reasons;
  if (!found.faults.empty()) reasons.push_back(counted(found.faults.size(), "fault"));
  if (const int failing = found.failing_attempts(strict); failing > 0)
    reasons.push_back(counted(failing, "failing denial"));
  if (!found.cut_short.empty()) reasons.push_back(found.cut_short);
  if (!reasons.empty())
    return {fmt::format("{}: {}", name_of(found.verdict(strict)), fmt::join(reasons, "; "))};
  return {"clean. That is no proof that the mod is harmless: it shows only what the mod did in this run."};
}

}  // namespace

std::string text_report(const Findings& findings, const CheckOptions& options) {
  std::string text;
  if (!findings.library.empty()) {
    const std::string size = findings.word_bits != 0 ? fmt::format("{}-bit, ", findings.word_bits) : "";
    text +=
        labelled("library", {findings.library, fmt::format("{}fingerprint {}", size, findings.fingerprint)});
    text +=
        labelled("sandbox", in_one_line(findings.layers)) + labelled("grants", in_one_line(findings.grants));
    if (findings.players > 0) text += describe_run(findings, options);
    text += describe_doings(findings, options);
    if (findings.faults.empty()) text += labelled("fault", {});
  }
  for (const FoundFault& fault : findings.faults) text += describe_fault(fault);
  ReportLines tail;
  for (const std::string& line : findings.console_tail) tail.push_back("| " + line);
  if (!tail.empty()) text += labelled("console", tail);
  return text + labelled("verdict", describe_verdict(findings, options.strict));
}

}  // namespace bulkhead
