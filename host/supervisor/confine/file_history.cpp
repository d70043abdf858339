#include "host/supervisor/confine/file_history.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "host/supervisor/confine/descriptor_state.h"

namespace bulkhead {
namespace {

constexpr std::size_t kBytesPerChange = 1024;  // So that many small changes count too.
constexpr std::size_t kMaxMapped = 8;
constexpr std::uint64_t kLongestWrite = 0x7ffff000;  // The kernel's.
constexpr std::uint64_t kFarthest = std::uint64_t{1} << 62;

struct stat status_of(int fd) {
  struct stat status {};
  fstat(fd, &status);
  return status;
}

// An iovec is an address and a length, each a word of the caller's.
template <typename Word>
std::uint64_t length_of_pieces(Call& call) {
  std::vector<std::array<Word, 2>> pieces(std::clamp(call.int_argument(2), 0, IOV_MAX));
  if (call.read(call.argument(1),
                {reinterpret_cast<std::uint8_t*>(pieces.data()), pieces.size() * sizeof pieces[0]}) != 0)
    return 0;
  std::uint64_t total = 0;
  for (const auto& [address, length] : pieces) total += std::min<std::uint64_t>(length, kLongestWrite);
  return total;
}

off_t bytes_written_by(Call& call) {
  const bool gathers = call.number() == SYS_writev || call.number() == SYS_pwritev;
  const std::uint64_t total = !gathers                            ? call.argument(2)
                              : call.word_size() == WordSize::k32 ? length_of_pieces<std::uint32_t>(call)
                                                                  : length_of_pieces<std::uint64_t>(call);
  return static_cast<off_t>(std::min(total, kLongestWrite));
}

off_t offset_in(const Call& call, int index) {
  return static_cast<off_t>(std::min(call.argument(index), kFarthest));
}

}  // namespace

void FileHistory::begin_step(const StepRole& step, bool has_standby) {
  step_ = step;
  has_standby_ = has_standby;
  if (!has_standby) forget_through(step.id);
  std::erase_if(mapped_, [](const File& file) { return status_of(*file).st_nlink == 0; });
}

void FileHistory::complete_step() {
  step_.repeated = false;
  if (!unsettled()) forget_through(step_.id);
}

bool FileHistory::only_growth() const {
  return namings_.empty() && std::ranges::all_of(overwrites_, &Overwrite::is_growth);
}

void FileHistory::forget_through(StepId step) {
  settled_ = std::max(settled_, step);
  if (aside_) return;
  std::erase_if(overwrites_, [&](const Overwrite& change) { return change.step <= step; });
  std::erase_if(namings_, [&](const Naming& change) { return change.step <= step; });
  std::erase_if(pins_, [](const auto& entry) { return entry.second.expired(); });
  if (overflowed_in_ <= step) overflowed_in_.reset();
  if (overwrites_.empty() && namings_.empty()) bytes_ = 0;
}

FileHistory::File FileHistory::pin(kj::AutoCloseFd path_only, const struct stat& status) {
  std::weak_ptr<kj::AutoCloseFd>& known = pins_[{status.st_dev, status.st_ino}];
  File file = known.lock();
  if (!file) known = file = std::make_shared<kj::AutoCloseFd>(std::move(path_only));
  return file;
}

// What is written counts like what is kept, since a pinned file's space is not given back.
bool FileHistory::make_room(std::size_t bytes) {
  bytes_ += bytes + kBytesPerChange;
  if (bytes_ <= kMaxBytes && pins_.size() <= kMaxFiles && !overflowed_in_) return true;
  overflowed_in_ = step_.id;
  overwrites_.clear();
  namings_.clear();
  return false;
}

bool FileHistory::answer_write(Call& call) {
  const int number = call.number();
  const bool positioned = number == SYS_pwrite64 || number == SYS_pwritev;
  if (!positioned && number != SYS_write && number != SYS_writev && number != SYS_ftruncate) return false;

  // Whatever the descriptor has become meanwhile, only a file that the mod may write is ever put back.
  const int fd = call.int_argument(0);
  Opened file = may_undo() ? open_now(call.descriptor(fd), O_PATH) : Opened::failed(ENOENT);
  const struct stat status = file ? status_of(file.fd) : (struct stat){};
  const auto state = file && quota_.watches(status) ? state_of(call, fd) : std::nullopt;
  if (state && number == SYS_ftruncate) {
    before_resizing(file.fd, offset_in(call, 1));
  } else if (state) {
    const off_t count = bytes_written_by(call);
    const bool appends = (state->flags & O_APPEND) != 0;
    const off_t offset = appends ? status.st_size : positioned ? offset_in(call, 3) : state->position;
    // Anywhere else, a repeated write puts back the bytes that are there.
    if (offset >= status.st_size && repeating_settled()) {
      call.finish(0, count);
      return true;
    }
    // A mod that may read the file too would find what it has yet to write.
    const bool is_growth = offset == status.st_size && !positioned && (state->flags & O_ACCMODE) == O_WRONLY;
    if (noting()) note_overwrite(pin(std::move(file.fd), status), offset, count, offset + count, is_growth);
  }
  call.proceed();
  return true;
}

void FileHistory::before_resizing(int fd, off_t size) {
  const struct stat status = status_of(fd);
  Opened file = noting() && size != status.st_size ? reopen(fd, O_PATH) : Opened::failed(ENOENT);
  if (file)
    note_overwrite(pin(std::move(file.fd), status), size, std::max<off_t>(status.st_size - size, 0), size,
                   false);
}

void FileHistory::note_overwrite(const File& file, off_t offset, off_t count, off_t size_after,
                                 bool is_growth) {
  if (!is_growth) note_mapped_files();
  const off_t size = status_of(*file).st_size;
  if (!make_room(std::max(count, size_after - size))) return;
  Bytes bytes = offset < size ? read_part(reopen(*file).fd, offset, std::min(count, size - offset)) : Bytes();
  overwrites_.push_back({step_.id, file, size, size_after, offset, std::move(bytes), is_growth});
}

void FileHistory::before_naming(const std::filesystem::path& path) {
  if (!noting()) return;
  note_mapped_files();
  Opened named = open_without_links(path, O_PATH);
  const struct stat status = named ? status_of(named.fd) : (struct stat){};
  if (named ? !S_ISREG(status.st_mode) : named.error != ENOENT) return;
  File file = named ? pin(std::move(named.fd), status) : nullptr;
  if (make_room(status.st_size)) namings_.push_back({step_.id, path, std::move(file), status.st_size});
}

void FileHistory::note_mapping(Call& call) {
  Opened file = open_now(call.descriptor(call.int_argument(4)), O_PATH);
  const struct stat status = file ? status_of(file.fd) : (struct stat){};
  if (!file || !quota_.watches(status) || (call.argument(2) & PROT_WRITE) == 0) return;
  const auto is_same = [&](const File& other) { return status_of(*other).st_ino == status.st_ino; };
  if (mapped_.size() < kMaxMapped && std::ranges::none_of(mapped_, is_same))
    mapped_.push_back(pin(std::move(file.fd), status));
}

// Writes to memory are never heard of. But SQLite maps the index of its write-ahead log, and changes that
// only after the log itself.
void FileHistory::note_mapped_files() {
  if (std::exchange(mapped_noted_in_, step_.id) == step_.id) return;
  for (const File& file : mapped_) {
    const off_t size = status_of(*file).st_size;
    note_overwrite(file, 0, size, size, false);
  }
}

// Contents go first, since a file that has lost its last name comes back as a copy.
void FileHistory::undo() {
  std::for_each(overwrites_.rbegin(), overwrites_.rend(), [](const Overwrite& change) { undo(change); });
  std::for_each(namings_.rbegin(), namings_.rend(), [](const Naming& change) { undo(change); });
  if (!namings_.empty()) quota_.count();
  overwrites_.clear();
  namings_.clear();
  mapped_noted_in_ = {};
  forget_through({});
}

void FileHistory::begin_rehearsal() {
  aside_ = {std::exchange(overwrites_, {}), std::exchange(namings_, {}), std::exchange(bytes_, 0),
            std::exchange(overflowed_in_, std::nullopt)};
  mapped_noted_in_ = {};
}

// What stays is an ordinary change of the step.
void FileHistory::end_rehearsal(const std::set<FileId>& adopted) {
  Aside before = *std::exchange(aside_, std::nullopt);
  const bool stays_noted = has_standby_ && !before.overflowed_in && !repeating_settled();
  const auto set_apart = [&](auto& changes, auto& kept, const auto& status_of_change) {
    std::erase_if(changes, [&](const auto& change) {
      const struct stat status = status_of_change(change);
      const bool stays = adopted.contains({status.st_dev, status.st_ino});
      if (stays && stays_noted) kept.push_back(change);
      return stays;
    });
  };
  set_apart(overwrites_, before.overwrites, [](const Overwrite& change) { return status_of(*change.file); });
  set_apart(namings_, before.namings,
            [](const Naming& change) { return status_of(open_without_links(change.path, O_PATH).fd); });
  undo();
  overwrites_ = std::move(before.overwrites);
  namings_ = std::move(before.namings);
  bytes_ = before.bytes;
  overflowed_in_ = before.overflowed_in;
  forget_through(settled_);
}

void FileHistory::undo(const Overwrite& change) {
  const Opened file = reopen(*change.file, O_WRONLY);
  if (!file || pwrite(file.fd, change.bytes.data(), change.bytes.size(), change.offset) < 0) return;
  // If it is longer than the mod made it, another program has added to it, and that must not be lost.
  const off_t size = status_of(file.fd).st_size;
  if (size > change.size_before && size <= change.size_after)
    std::ignore = ftruncate(file.fd, change.size_before);
}

void FileHistory::undo(const Naming& change) {
  const Opened folder = open_without_links(change.path.parent_path(), O_PATH | O_DIRECTORY);
  const std::string name = change.path.filename();
  struct stat now {};
  const bool taken = folder && fstatat(folder.fd, name.c_str(), &now, AT_SYMLINK_NOFOLLOW) == 0;
  if (!folder || (taken && change.file && now.st_ino == status_of(*change.file).st_ino)) return;
  if (taken) unlinkat(folder.fd, name.c_str(), 0);
  if (!change.file) return;
  if (linkat(AT_FDCWD, path_of(*change.file).c_str(), folder.fd, name.c_str(), AT_SYMLINK_FOLLOW) == 0)
    return;
  const Opened copy = open_without_links(change.path, O_WRONLY | O_CREAT | O_EXCL);
  if (copy) copy_content(reopen(*change.file).fd, copy.fd, status_of(*change.file).st_size);
}

}  // namespace bulkhead
