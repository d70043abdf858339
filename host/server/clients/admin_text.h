// Text that the admin writes for clients.
#pragma once

#include "host/server/clients/client.h"
#include "shared/console/console.h"

namespace bulkhead {

// As typed from the word `first` on, but without its quotes if it is one word.
std::string text_from(const Words& words, std::size_t first);

// The same, as a line for a client's console. Those who cannot read the server's rcon password cannot go for
// a client's either.
Result<std::string> command_for_clients(const Invocation& call, std::size_t first);

// A cvar's value, in which \n is a new line. An empty one is no message.
void print_admins_message(Client& client, std::string message);

}  // namespace bulkhead
