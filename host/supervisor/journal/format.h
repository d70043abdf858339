// A bundle is a Zstandard file. Its first frame is a skippable one that names the format and its version.
// Each of the others holds whole records of ipc/rpc/journal.capnp, and a checksum.
#pragma once

#include <cstddef>
#include <string_view>

namespace bulkhead {

// Version 2 has reloads and `build` records, and 3 the inputs of saves and the place of each build. The
// reader takes each version from 1 on.
inline constexpr int kBundleVersion = 3;
// The version follows, as three digits and a newline.
inline constexpr std::string_view kBundleMagic{"\x50\x2a\x4d\x18\x14\0\0\0Bulkhead bundle ", 24};

inline constexpr std::size_t kMaxBundleFrame = 256 << 20;  // Unpacked.

}  // namespace bulkhead
