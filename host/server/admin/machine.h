// What a program asks of its machine as it starts, and then passes in.
#pragma once

#include "host/server/server.h"

namespace bulkhead {

// Opens /dev/null in place of a closed stdin, stdout or stderr. Otherwise the first socket or file to be
// opened would be taken for the console.
void fill_standard_descriptors();

// From the environment, and from where the running program is.
Places find_places();

Server::Entropy draw_entropy();

}  // namespace bulkhead
