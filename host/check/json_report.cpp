#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/check/report.h"
#include "host/check/report_parts.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kJsonVersion = 1;

// What printable() leaves is UTF-8, with no controls but these two.
std::string json_text(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : printable(text)) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c == '\n' || c == '\t' ? ' ' : c;
  }
  return quoted + '"';
}

std::string json_array(const std::vector<std::string>& values) {
  return fmt::format("[{}]", fmt::join(values, ","));
}

std::string json_texts(std::vector<std::string> texts) {
  for (std::string& text : texts) text = json_text(text);
  return json_array(texts);
}

std::string json_attempts(const Findings& findings, Attempt::Topic topic, bool strict) {
  std::vector<std::string> attempts;
  for (const Attempt& attempt : findings.attempts) {
    if (attempt.topic != topic) continue;
    attempts.push_back(fmt::format(R"({{"standing":"{}","denial":{}}})", standing_of(attempt, strict),
                                   json_text(attempt.denial)));
  }
  return json_array(attempts);
}

std::string json_fault(const FoundFault& fault) {
  return fmt::format(R"({{"what":{},"times":{},"recovery":{},"stack":{},"report":{},"bundle":{}}})",
                     json_text(fault.headline), fault.count, json_text(fault.recovery),
                     json_texts(fault.backtrace), json_text(fault.report.native()),
                     json_text(fault.bundle.native()));
}

}  // namespace

std::string json_report(const Findings& findings, const CheckOptions& options) {
  std::vector<std::string> members;
  const auto add = [&](std::string_view name, const auto& value) {
    members.push_back(fmt::format(R"("{}":{})", name, value));
  };
  add("version", kJsonVersion);
  add("verdict", json_text(name_of(findings.verdict(options.strict))));
  add("incomplete_since", json_text(findings.cut_short));
  add("library", json_text(findings.library));
  add("fingerprint", json_text(findings.fingerprint));
  add("bits", findings.word_bits);
  add("sandbox", json_texts(findings.layers));
  add("grants", json_texts(findings.grants));
  add("maps", json_texts(findings.maps.list()));
  add("seed", options.seed);
  add("players", fmt::format(R"({{"tried":{},"got_in":{},"took_part":{}}})", findings.players,
                             findings.entered, findings.took_part));
  add("sent_away", json_texts(findings.turned_away.list()));
  add("frames", findings.frame_costs.size());
  const FrameTimes times = FrameTimes::of(findings.frame_costs);
  add("frame_ms", fmt::format(R"({{"median":{:.3f},"p99":{:.3f},"worst":{:.3f}}})", times.median, times.slow,
                              times.worst));
  add("memory_bytes", findings.peak_resident);
  add("address_space_bytes", findings.peak_address_space);
  add("threads", findings.peak_threads);
  for (const ReportedList& each : kReportedLists) add(each.name, json_texts((findings.*each.list).list()));
  for (const auto& [name, topic] : kReportedTopics) add(name, json_attempts(findings, topic, options.strict));
  std::vector<std::string> faults(findings.faults.size());
  std::ranges::transform(findings.faults, faults.begin(), json_fault);
  add("faults", json_array(faults));
  add("console", json_texts(findings.console_tail));
  return fmt::format("{{{}}}\n", fmt::join(members, ","));
}

}  // namespace bulkhead
