// The system calls that the kernel may carry out without asking the host.
//
// A call is listed only if, whatever its arguments, it touches nothing but this process and the descriptors
// that it holds. Every other call goes to the host, which performs it, lets it proceed, or refuses and logs
// it. That includes every call with a path, and every call made through another architecture's entry point.
#pragma once

#include <linux/filter.h>

#include <vector>

#include "shared/base/result.h"

namespace bulkhead {

Result<std::vector<sock_filter>> compile_policy();

// A second filter, which takes back the two calls that setting up needs. With sendmsg, a process could name
// an address where no filter sees it, and park descriptors in a socket where no limit counts them.
Result<std::vector<sock_filter>> compile_latch();

}  // namespace bulkhead
