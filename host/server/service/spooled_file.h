#pragma once

#include <kj/io.h>

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

// A new file that a thread of its own appends to, so that a slow disk holds up nobody. If a piece cannot be
// written, the file ends with the last whole one.
class SpooledFile {
 public:
  static constexpr std::size_t kMostWaiting = 16 << 20;

  // Makes the folder. Refuses a file that exists, and a folder or a file that is a link.
  static Result<std::unique_ptr<SpooledFile>> create(const std::filesystem::path& path);
  // Waits for what has been appended.
  ~SpooledFile() noexcept;

  // False if too much is waiting for the disk.
  [[nodiscard]] bool append(Bytes piece);
  // Nothing more will be appended.
  void close();
  // Set once all has been written after close(), or at the first failure.
  std::optional<Status> outcome() const;

 private:
  explicit SpooledFile(kj::AutoCloseFd file);

  Status write_pieces();
  // Waits. None once there will be no more.
  std::optional<Bytes> next_piece();

  kj::AutoCloseFd file_;
  mutable std::mutex mutex_;  // For all below.
  std::condition_variable changed_;
  std::deque<Bytes> waiting_;
  std::size_t waiting_bytes_ = 0;
  bool closed_ = false;
  std::optional<Status> outcome_;
  std::thread writer_;
};

}  // namespace bulkhead
