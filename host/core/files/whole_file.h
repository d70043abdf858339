// Small files of the engine's own, read and replaced in one piece.
#pragma once

#include <filesystem>
#include <string>

#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

// Whatever its byte-order mark and line ends. An error does not name the file.
Result<std::string> read_text_file(const std::filesystem::path& path, std::size_t most_bytes);

// kAsBefore keeps the mode of the file that is replaced, and its owner if that can be done.
enum class Readers { kOwner, kAll, kAsBefore };

// The file is whole or as it was, whenever the program or the machine stops. Makes the folders.
Status write_atomically(const std::filesystem::path& path, ByteView content,
                        Readers readers = Readers::kOwner);

}  // namespace bulkhead
