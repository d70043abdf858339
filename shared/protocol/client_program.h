// How both ends name a mod's QuakeC for clients.
#pragma once

#include <string>
#include <string_view>

#include "shared/base/bytes.h"

namespace bulkhead {

inline constexpr std::string_view kProgramName = "csprogs.dat";
inline constexpr std::string_view kProgramFolder = "csprogs";  // For those that were downloaded.
inline constexpr std::size_t kMaxProgramBytes = 8 << 20;
// With 1 or 0, a client tells the server whether it runs a module. It is never a command of the mod's.
inline constexpr std::string_view kModuleCommand = "csqc";

// The first 32 hex digits of its SHA-256, so that no server can pass its own off as another's.
std::string program_checksum(ByteView program);
bool is_program_checksum(std::string_view text);

// What a client asks for, and keeps it as.
std::string program_download_name(std::string_view checksum);

}  // namespace bulkhead
