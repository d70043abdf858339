#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "shared/base/bytes.h"
#include "shared/base/hash.h"
#include "shared/base/word_size.h"

namespace bulkhead {

struct LibraryFile {
  static constexpr std::size_t kMaxBytes = 256 << 20;

  LibraryFile(std::filesystem::path path, Bytes bytes)
      : path(std::move(path)), bytes(std::move(bytes)), fingerprint(bulkhead::fingerprint(this->bytes)) {}

  WordSize word_size() const { return word_size_of(bytes); }

  std::filesystem::path path;  // Where it was read.
  Bytes bytes;
  std::string fingerprint;
};

// The code of a mod, as it was when it was read, so that nothing that runs is at the mercy of the disk.
struct Build {
  std::shared_ptr<const LibraryFile> library;
  // Those that it opens itself, by the names that FileRead would have. Each is read when it is first opened.
  std::map<std::string, std::shared_ptr<const LibraryFile>> inner{};
  // Stands for the addresses at which the game process loads it: the same number, the same addresses. With 0,
  // one is drawn when it is first loaded.
  std::uint64_t placement = 0;

  static std::shared_ptr<Build> of(std::filesystem::path path, Bytes bytes) {
    return std::make_shared<Build>(Build{std::make_shared<LibraryFile>(std::move(path), std::move(bytes))});
  }
};

}  // namespace bulkhead
