#include "host/server/access/rate.h"

#include <algorithm>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kHighestLimit = 1000000, kLargestBurst = 10000;
constexpr int kMinute = 60, kHour = 3600, kLongestPeriod = 24 * kHour;

constexpr std::pair<std::string_view, int> kUnits[] = {
    {"", 1}, {"s", 1}, {"sec", 1}, {"m", kMinute}, {"min", kMinute}, {"h", kHour}, {"hour", kHour}};

// Cuts `text` at `mark`, and returns what followed that.
std::string_view cut_at(std::string_view& text, char mark, std::string_view otherwise) {
  const std::size_t at = text.find(mark);
  const std::string_view rest = at == text.npos ? otherwise : text.substr(at + 1);
  text = text.substr(0, at);
  return rest;
}

std::optional<std::chrono::seconds> parse_period(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::optional<int> count = digits == 0 ? 1 : parse_number<int>(text.substr(0, digits));
  for (const auto& [name, seconds] : kUnits) {
    if (count && *count <= kLongestPeriod / seconds && equal_ignoring_case(name, text.substr(digits)))
      return std::chrono::seconds(std::max(*count, 1) * seconds);
  }
  return std::nullopt;
}

}  // namespace

Result<Rate> Rate::parse(std::string_view text) {
  text = trim(text);
  const std::optional<int> burst = parse_number<int>(cut_at(text, '*', "5"));
  const std::optional<std::chrono::seconds> period = parse_period(cut_at(text, '/', "1"));
  const std::optional<int> limit = parse_number<int>(text);
  if (!limit || !period || !burst || *limit < 0 || *limit > kHighestLimit || *burst < 1 ||
      *burst > kLargestBurst) {
    return fail(
        "must be LIMIT[/PERIOD[s|m|h]][*BURST], such as 15 or 5/min*10, with a period of up to a day and a "
        "burst from 1 to {}",
        kLargestBurst);
  }
  return Rate{*limit == 0 ? Duration::zero() : Duration(*period) / *limit, *burst};
}

Status Rate::check(std::string_view text) {
  const Result<Rate> rate = parse(text);
  return rate ? Status(kOk) : rate.error();
}

bool Allowance::take(const Rate& rate, Time now) {
  const Time latest = now + rate.interval * rate.burst;
  whole_at_ = std::clamp(whole_at_, now, latest);  // The rate may have been slower.
  if (whole_at_ + rate.interval > latest) return false;
  whole_at_ += rate.interval;
  return true;
}

}  // namespace bulkhead
