#include <fmt/format.h>

#include "host/check/report.h"
#include "host/check/report_parts.h"
#include "shared/base/json.h"

namespace bulkhead {
namespace {

constexpr int kJsonVersion = 1;

std::string json_strings(std::vector<std::string> texts) {
  for (std::string& text : texts) text = json_string(text);
  return json_array(texts);
}

std::string json_attempts(const Findings& findings, Attempt::Topic topic, bool strict) {
  std::vector<std::string> attempts;
  for (const Attempt& attempt : findings.attempts) {
    if (attempt.topic != topic) continue;
    attempts.push_back(json_object(
        {{"standing", json_string(standing_of(attempt, strict))}, {"denial", json_string(attempt.denial)}}));
  }
  return json_array(attempts);
}

std::string json_fault(const FoundFault& fault) {
  return json_object({{"what", json_string(fault.headline)},
                      {"times", fmt::to_string(fault.count)},
                      {"recovery", json_string(fault.recovery)},
                      {"stack", json_strings(fault.backtrace)},
                      {"report", json_string(fault.report.native())},
                      {"bundle", json_string(fault.bundle.native())}});
}

}  // namespace

std::string json_report(const Findings& findings, const CheckOptions& options) {
  JsonMembers members;
  const auto add = [&](std::string_view name, const auto& value) {
    members.emplace_back(name, fmt::to_string(value));
  };
  add("version", kJsonVersion);
  add("verdict", json_string(name_of(findings.verdict(options.strict))));
  add("incomplete_since", json_string(findings.cut_short));
  add("library", json_string(findings.library));
  add("fingerprint", json_string(findings.fingerprint));
  add("bits", findings.word_bits);
  add("sandbox", json_strings(findings.layers));
  add("grants", json_strings(findings.grants));
  add("maps", json_strings(findings.maps.list()));
  add("seed", options.seed);
  add("players", fmt::format(R"({{"tried":{},"got_in":{},"took_part":{}}})", findings.players,
                             findings.entered, findings.took_part));
  add("sent_away", json_strings(findings.turned_away.list()));
  add("frames", findings.frame_costs.size());
  const FrameTimes times = FrameTimes::of(findings.frame_costs);
  add("frame_ms", fmt::format(R"({{"median":{:.3f},"p99":{:.3f},"worst":{:.3f}}})", times.median, times.slow,
                              times.worst));
  add("memory_bytes", findings.peak_resident);
  add("address_space_bytes", findings.peak_address_space);
  add("threads", findings.peak_threads);
  for (const ReportedList& each : kReportedLists) add(each.name, json_strings((findings.*each.list).list()));
  for (const auto& [name, topic] : kReportedTopics) add(name, json_attempts(findings, topic, options.strict));
  std::vector<std::string> faults(findings.faults.size());
  std::ranges::transform(findings.faults, faults.begin(), json_fault);
  add("faults", json_array(faults));
  add("console", json_strings(findings.console_tail));
  return json_object(members) + "\n";
}

}  // namespace bulkhead
