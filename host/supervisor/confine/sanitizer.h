// Running a mod that was built with AddressSanitizer, in a game process that was not.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shared/base/bytes.h"

namespace bulkhead {

// The runtime that a process must start with if it is to load `library`, such as "libasan.so.8". Empty if it
// needs none. A running process cannot take one on, so builds that differ in this cannot share a process.
std::string sanitizer_runtime_for(ByteView library);

// The environment that puts that runtime into a game process. Empty for none.
std::vector<std::string> sanitizer_environment(std::string_view runtime);

}  // namespace bulkhead
