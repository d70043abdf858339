#include "host/server/access/address_range.h"

#include <arpa/inet.h>

#include <algorithm>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kV4Offset = 12;

std::string_view without_port(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const bool has_port = colon != text.npos && parse_number<std::uint16_t>(text.substr(colon + 1)) &&
                        (text.find(':') == colon || text.substr(0, colon).ends_with(']'));
  if (has_port) text = text.substr(0, colon);
  return text.starts_with('[') && text.ends_with(']') ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

AddressRange::AddressRange(const Address& address, int bits)
    : first_(address.ip), bits_(bits), is_v4_(address.is_v4()) {
  int left = is_v4_ ? 8 * kV4Offset + bits : bits;
  for (std::uint8_t& byte : first_) {
    byte &= 0xff00 >> std::clamp(left, 0, 8);
    left -= 8;
  }
}

Result<AddressRange> AddressRange::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::string host(without_port(text.substr(0, slash)));
  Address address = Address::v4({}, 0);
  const bool written_as_v4 = inet_pton(AF_INET, host.c_str(), &address.ip[kV4Offset]) == 1;
  if (!written_as_v4 && inet_pton(AF_INET6, host.c_str(), address.ip.data()) != 1) {
    return fail(R"("{:.64}" is no address; write one as 192.0.2.7, 192.0.2.0/24 or 2001:db8::/32)",
                printable(text));
  }

  const int most = written_as_v4 ? kV4Bits : kV6Bits;
  const int implied = address.is_v4() ? most - kV4Bits : 0;  // The bits of ::ffff: in ::ffff:192.0.2.7.
  const std::optional<int> bits = slash == text.npos ? most : parse_number<int>(text.substr(slash + 1));
  if (!bits || *bits < implied || *bits > most)
    return fail(R"(the mask of "{:.64}" must be a number of bits, from {} to {})", printable(text), implied,
                most);
  return AddressRange(address, *bits - implied);
}

bool AddressRange::contains(const Address& address) const { return AddressRange(address, bits_) == *this; }

std::string AddressRange::text() const {
  char buffer[INET6_ADDRSTRLEN];
  inet_ntop(is_v4_ ? AF_INET : AF_INET6, &first_[is_v4_ ? kV4Offset : 0], buffer, sizeof buffer);
  return fmt::format("{}/{}", buffer, bits_);
}

}  // namespace bulkhead
