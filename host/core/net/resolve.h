#pragma once

#include <string_view>

#include "shared/base/result.h"
#include "shared/protocol/address.h"

namespace bulkhead {

inline constexpr std::uint16_t kDefaultPort = 27910;

// HOST, HOST:PORT, an IPv6 address, or [ADDRESS]:PORT. It waits for the name server if the host is a name.
Result<Address> resolve_server(std::string_view text);

}  // namespace bulkhead
