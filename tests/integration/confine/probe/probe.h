// A confined program that does what a test tells it to, as a mod might, and says what came of it.
#pragma once

#include <cerrno>
#include <cstring>
#include <map>
#include <string>
#include <vector>

namespace bulkhead::probe {

using Words = std::vector<std::string>;  // The command's name, then its arguments.
using Commands = std::map<std::string, std::string (*)(const Words&)>;

Commands file_commands();
Commands network_commands();
Commands process_commands();

// The name of errno, such as "ENOENT".
inline std::string last_error() { return strerrorname_np(errno); }
inline std::string outcome(long result) { return result < 0 ? last_error() : "ok"; }

}  // namespace bulkhead::probe
