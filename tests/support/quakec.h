#pragma once

#include <string>
#include <string_view>

namespace bulkhead::testing {

// A csprogs.dat of that source, by fteqcc. Throws with the compiler's words if it fails.
enum class Definitions { kOfSdk, kNone };
std::string compile_quakec(std::string_view source, Definitions definitions = Definitions::kOfSdk);

// A file of the project's, by its path from the top.
std::string read_source(std::string_view path);

}  // namespace bulkhead::testing
