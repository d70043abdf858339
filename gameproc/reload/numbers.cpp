#include "gameproc/reload/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace bulkhead {
namespace {

unsigned width_of(const Number& number) { return number.bits != 0 ? number.bits : 8 * number.type.size; }

using Wide = std::uint64_t;

Wide mask_of(unsigned width) { return width < 64 ? (Wide{1} << width) - 1 : ~Wide{0}; }

// A bit at a time, since a bit field may span nine bytes.
Wide read_bits(const Number& number) {
  Wide bits = 0;
  for (unsigned i = 0, at = number.first_bit; i < width_of(number); i++, at++)
    bits |= Wide{peek<std::uint8_t>(number.place + at / 8) >> at % 8 & 1U} << i;
  return bits;
}

void write_bits(const Number& number, Wide bits) {
  for (unsigned i = 0, at = number.first_bit; i < width_of(number); i++, at++) {
    const Address byte = number.place + at / 8;
    poke<std::uint8_t>(byte, (peek<std::uint8_t>(byte) & ~(1U << at % 8)) | (bits >> i & 1) << at % 8);
  }
}

const Type::Enumerator* enumerator_with(const Type& type, Wide bits, unsigned width) {
  const auto found = std::ranges::find_if(type.enumerators, [&](const Type::Enumerator& each) {
    return (static_cast<Wide>(each.value) & mask_of(width)) == bits;
  });
  return found != type.enumerators.end() ? &*found : nullptr;
}

}  // namespace

long double Number::read() const {
  if (type.kind == Type::Kind::kFloat)
    return type.size == sizeof(float) ? peek<float>(place) : peek<double>(place);
  const Wide value = read_bits(*this);
  const bool is_negative = type.is_signed() && value >> (width_of(*this) - 1) != 0;
  return static_cast<long double>(value) - (is_negative ? std::ldexp(1.0L, width_of(*this)) : 0);
}

std::string Number::text() const {
  if (type.kind == Type::Kind::kFloat)
    return type.size == sizeof(float) ? fmt::format("{}", peek<float>(place))
                                      : fmt::format("{}", peek<double>(place));
  const Type::Enumerator* named = enumerator_with(type, read_bits(*this), width_of(*this));
  return named != nullptr ? named->name : fmt::format("{:.0f}", read());
}

bool Number::assign(const Number& from) const {
  long double value = from.read();
  const Type::Enumerator* named = enumerator_with(from.type, read_bits(from), width_of(from));
  if (named != nullptr && type.kind == Type::Kind::kEnum) {
    const auto kept = std::ranges::find(type.enumerators, named->name, &Type::Enumerator::name);
    if (kept != type.enumerators.end()) {
      write_bits(*this, static_cast<Wide>(kept->value));
      return true;
    }
    // It has been renamed, unless its number now belongs to one of the others.
    const Type::Enumerator* heir = enumerator_with(type, read_bits(from), width_of(*this));
    if (heir != nullptr && std::ranges::count(from.type.enumerators, heir->name, &Type::Enumerator::name) > 0)
      return false;
  }

  if (type.kind == Type::Kind::kFloat) {
    type.size == sizeof(float) ? poke<float>(place, static_cast<float>(value))
                               : poke<double>(place, static_cast<double>(value));
    return true;
  }
  const long double span = std::ldexp(1.0L, width_of(*this)), lowest = type.is_signed() ? -span / 2 : 0;
  // Between signed and unsigned of one width, the bits are what was meant.
  const bool same_width = from.type.is_integer() && width_of(from) == width_of(*this);
  if (!same_width && !(value >= lowest && value < lowest + span && value == std::trunc(value))) return false;
  if (value < 0) value += span;
  write_bits(*this, static_cast<Wide>(value));
  return true;
}

}  // namespace bulkhead
