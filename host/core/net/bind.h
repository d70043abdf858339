#pragma once

#include <kj/io.h>

#include "shared/protocol/address.h"

namespace bulkhead {

// A UDP socket that does not block. It fails if the address is in use, however that was bound. Leaves the
// reason in errno if the result is not open.
kj::AutoCloseFd bind_socket(const Address& address);

// A second socket at the address of `first`, which from now on takes the connectionless packets from it.
// Where the kernel cannot do that, the result is not open and `first` is as it was.
kj::AutoCloseFd bind_query_socket(int first);

Address address_of_socket(int socket);

}  // namespace bulkhead
