#pragma once

#include <string_view>

#include "shared/base/result.h"
#include "shared/protocol/address.h"

namespace bulkhead {

// The addresses of one family that start alike.
class AddressRange {
 public:
  static constexpr int kV4Bits = 32, kV6Bits = 128;

  // `bits` of `address`, counted in its own family.
  AddressRange(const Address& address, int bits);
  // An IPv4 address alone, or the network of an IPv6 one: a subscriber has any number of those.
  static AddressRange around(const Address& address, int v6_bits) {
    return {address, address.is_v4() ? kV4Bits : v6_bits};
  }
  // ADDRESS[/BITS], in numbers. A port, as `status` shows it, is ignored, and so are the bits past the mask.
  static Result<AddressRange> parse(std::string_view text);

  int bits() const { return bits_; }
  bool is_v4() const { return is_v4_; }
  bool contains(const Address& address) const;
  // "10.1.0.0/16" or "2001:db8::/32".
  std::string text() const;

  auto operator<=>(const AddressRange&) const = default;

 private:
  std::array<std::uint8_t, 16> first_;
  int bits_;
  bool is_v4_;
};

}  // namespace bulkhead
