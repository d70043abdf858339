#include "host/server/service/spooled_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <tuple>
#include <utility>

#include "host/core/events/helper_thread.h"

namespace bulkhead {
namespace {

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace

Result<std::unique_ptr<SpooledFile>> SpooledFile::create(const std::filesystem::path& path) {
  const std::filesystem::path parent = path.parent_path();
  std::error_code failure;
  if (std::filesystem::is_symlink(parent, failure))
    return fail("{} is a link, which could lead anywhere; make it a folder", parent.string());
  std::filesystem::create_directories(parent, failure);
  if (failure) return fail("{} cannot be made: {}", parent.string(), failure.message());

  kj::AutoCloseFd file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644));
  if (file.get() < 0 && errno == EEXIST) return fail("{} exists; choose another name", path.string());
  if (file.get() < 0) return fail("{} cannot be made: {}", path.string(), last_system_error());
  try {
    return std::unique_ptr<SpooledFile>(new SpooledFile(std::move(file)));
  } catch (const std::system_error& shortage) {
    std::filesystem::remove(path, failure);
    return fail("no thread can be started to write {}: {}", path.string(), shortage.what());
  }
}

SpooledFile::SpooledFile(kj::AutoCloseFd file)
    : file_(std::move(file)), writer_(start_helper_thread([this] {
        Status written = write_pieces();
        const std::lock_guard lock(mutex_);
        outcome_ = std::move(written);
      })) {}

SpooledFile::~SpooledFile() noexcept {
  close();
  writer_.join();
}

bool SpooledFile::append(Bytes piece) {
  const std::lock_guard lock(mutex_);
  if (waiting_bytes_ + piece.size() > kMostWaiting) return false;
  waiting_bytes_ += piece.size();
  waiting_.push_back(std::move(piece));
  changed_.notify_one();
  return true;
}

void SpooledFile::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_one();
}

std::optional<Status> SpooledFile::outcome() const {
  const std::lock_guard lock(mutex_);
  return outcome_;
}

std::optional<Bytes> SpooledFile::next_piece() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return closed_ || !waiting_.empty(); });
  if (waiting_.empty()) return std::nullopt;
  Bytes piece = std::move(waiting_.front());
  waiting_.pop_front();
  waiting_bytes_ -= piece.size();
  return piece;
}

Status SpooledFile::write_pieces() {
  off_t whole = 0;
  while (const std::optional<Bytes> piece = next_piece()) {
    for (ByteView rest = *piece; !rest.empty();) {
      const ssize_t count = write(file_, rest.data(), rest.size());
      if (count < 0) {
        const Error why{last_system_error()};
        std::ignore = ftruncate(file_, whole);
        return why;
      }
      rest = rest.subspan(count);
    }
    whole += std::ssize(*piece);
  }
  return kOk;
}

}  // namespace bulkhead
