#pragma once

#include "shared/base/bytes.h"

namespace bulkhead {

// The byte before a packet's moves. It was meant to hinder proxies; it is public and so proves nothing, but
// id's and Yamagi's servers ignore moves without it.
std::uint8_t move_checksum(ByteView moves, std::uint32_t sequence);

}  // namespace bulkhead
