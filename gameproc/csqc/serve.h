#pragma once

namespace bulkhead::csqc {

// Answers a client's turns on that socket, until it closes.
void serve_client(int socket);

}  // namespace bulkhead::csqc
