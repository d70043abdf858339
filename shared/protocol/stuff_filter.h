#pragma once

#include <string_view>

namespace bulkhead {

// Whether text for a client's console goes for its rcon password, which an admin's client holds. That is any
// word that starts with "rcon" (the command, rcon_password, rcon_address), or an ending from which the next
// text could complete one. A client's console is a programming language, so this stops the plain attempts
// only.
bool goes_for_rcon(std::string_view stuffed);

}  // namespace bulkhead
