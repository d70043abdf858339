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

}  // namespace bulkhead
