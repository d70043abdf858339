#include "shared/console/cvar.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace bulkhead {
namespace {

bool breaks_info_string(std::string_view text) { return text.find_first_of("\\\";\n") != text.npos; }

Status check_value(const Cvar& cvar, std::string_view value) {
  if (value.size() > kMaxCvarValue)
    return fail("{} cannot hold more than {} bytes", cvar.name, kMaxCvarValue);
  if ((cvar.flags & (kCvarUserinfo | kCvarServerinfo)) != 0 &&
      (breaks_info_string(cvar.name) || breaks_info_string(value))) {
    return fail("{} goes into an info string, so it cannot hold \\, \", ; or a line break", cvar.name);
  }
  return kOk;
}

// Some are read for every packet. Nearly all hold a few digits, and strtod is slow.
double number_in(const std::string& text) {
  constexpr std::size_t kMostDigits = 9;
  int whole = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9' || text.size() > kMostDigits) return std::strtod(text.c_str(), nullptr);
    whole = 10 * whole + (digit - '0');
  }
  return whole;
}

}  // namespace

float Cvar::number() const { return static_cast<float>(number_in(value)); }

int Cvar::integer() const {
  const double exact = number_in(value);
  return std::isnan(exact) ? 0 : static_cast<int>(std::clamp(exact, -2147483648.0, 2147483647.0));
}

Status Cvar::check() const {
  if (name.size() > kMaxCvarName) return fail("a cvar's name cannot be longer than {} bytes", kMaxCvarName);
  return check_value(*this, value);
}

Status Cvar::set(std::string_view text, SetMode mode) {
  if (Status fits = check_value(*this, text); !fits) return fits;
  if (mode != SetMode::kForced && (flags & kCvarNoSet) != 0) {
    if (text == value) return kOk;
    return fail("{} is write protected", name);
  }
  if (mode == SetMode::kInGame && (flags & kCvarLatch) != 0) {
    if (latched || text != value) latched = text;
    return kOk;
  }
  value = text;
  latched.reset();
  return kOk;
}

}  // namespace bulkhead
