// Answers to those who have no connection, or none yet. Text beyond one packet is cut.
#pragma once

#include "host/core/net/network.h"

namespace bulkhead {

void send_connectionless(Network& network, const Address& to, std::string_view text);

// A line for the other side's console.
void send_notice(Network& network, const Address& to, std::string_view line);

}  // namespace bulkhead
