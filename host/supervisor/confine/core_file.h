#pragma once

#include <kj/io.h>

#include <cstdint>
#include <filesystem>
#include <optional>

#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

// A core dump that has yet to get its name, and is deleted unless it does. Only the admin can read it. It
// keeps its first failure, after which it takes no more bytes.
class CoreFile {
 public:
  explicit CoreFile(const std::filesystem::path& folder);
  ~CoreFile() noexcept;
  CoreFile(const CoreFile&) = delete;
  CoreFile& operator=(const CoreFile&) = delete;

  void append(ByteView bytes);
  // Where in the file CoreRequest::library_path is.
  void set_library_path_offset(std::uint64_t offset) { library_path_offset_ = offset; }

  void give_up(Error why);
  bool is_sound() const { return !failure_; }

  // Once it is whole. A debugger will look for the mod's library at `library`.
  Status keep_as(const std::filesystem::path& path, const std::filesystem::path& library);

 private:
  void give_up_writing();

  std::filesystem::path folder_, draft_;
  kj::AutoCloseFd file_;
  std::optional<std::uint64_t> library_path_offset_;
  std::optional<Error> failure_;
};

}  // namespace bulkhead
