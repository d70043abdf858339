#include "host/supervisor/confine/listing.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>

#include "host/supervisor/confine/i386_calls.h"

namespace bulkhead {
namespace {

// The file holds the path, padded with zeros, then the records. Positions count from the first record.
constexpr std::size_t kPathRoom = PATH_MAX;
constexpr std::size_t kRecordHead = offsetof(dirent64, d_name);
constexpr std::size_t kMaxRead = 32 << 10;

// The mod can set no file's mode, so it cannot forge this mark.
constexpr mode_t kMark = S_IFREG | S_ISVTX | S_IRUSR | S_IWUSR;

void append_record(Bytes& file, std::string_view name, ino_t inode, bool is_folder) {
  const std::size_t start = file.size();
  dirent64 record{};
  record.d_ino = inode;
  record.d_reclen = (kRecordHead + name.size() + alignof(dirent64)) / alignof(dirent64) * alignof(dirent64);
  record.d_off = static_cast<off_t>(start - kPathRoom + record.d_reclen);
  record.d_type = is_folder ? DT_DIR : DT_REG;
  file.resize(start + record.d_reclen);
  std::memcpy(&file[start], &record, kRecordHead);
  std::memcpy(&file[start + kRecordHead], name.data(), name.size());
}

}  // namespace

Opened Listing::make(std::string_view folder, std::span<const DiskEntry> entries) {
  if (folder.size() >= kPathRoom) return Opened::failed(ENAMETOOLONG);
  Bytes content(kPathRoom);
  std::ranges::copy(folder, content.begin());
  for (const char* name : {".", ".."}) append_record(content, name, 1, true);
  for (const DiskEntry& entry : entries) {
    append_record(content, entry.path.filename().native(), entry.status.st_ino, entry.is_folder());
  }
  Opened file = sealed_file("folder", content);
  if (!file) return file;
  if (fchmod(file.fd, kMark & ALLPERMS) != 0) return Opened::failed(errno);
  return Listing(std::move(file.fd)).handle_at(0);
}

Opened Listing::handle_at(off_t position) const {
  Opened handle = reopen(fd_, O_ACCMODE);  // Neither to read nor to write; fdopendir refuses O_WRONLY.
  if (handle) lseek(handle.fd, position, SEEK_SET);
  return handle;
}

bool Listing::is_listing(const struct stat& status) {
  return status.st_mode == kMark && status.st_nlink == 0;
}

std::optional<Listing> Listing::open(const std::filesystem::path& descriptor) {
  // Pinned before it is examined, since another thread can put something else at that number.
  const Opened pinned = open_now(descriptor, O_PATH);
  struct stat status {};
  if (!pinned || fstat(pinned.fd, &status) != 0 || !is_listing(status)) return std::nullopt;
  Opened file = reopen(pinned.fd);
  if (!file) return std::nullopt;
  return Listing(std::move(file.fd));
}

std::string Listing::folder() const {
  char path[kPathRoom]{};
  return pread(fd_, path, sizeof path - 1, 0) > 0 ? path : "";
}

// The mod chooses the position, so what is found there need not be a record.
std::optional<Bytes> Listing::read(off_t position, std::size_t room, bool narrows_inodes) const {
  if (position < 0 || position > INT_MAX) return std::nullopt;
  Bytes records(kMaxRead);
  const ssize_t got = pread(fd_, records.data(), records.size(), position + static_cast<off_t>(kPathRoom));
  if (got < 0) return std::nullopt;
  const std::size_t available = std::min<std::size_t>(got, room);
  std::size_t whole = 0;
  while (whole + kRecordHead <= available) {
    dirent64 record{};
    std::memcpy(&record, &records[whole], kRecordHead);
    if (record.d_reclen <= kRecordHead || whole + record.d_reclen > available) break;
    if (narrows_inodes) record.d_ino = narrow_inode(record.d_ino);
    std::memcpy(&records[whole], &record, kRecordHead);
    whole += record.d_reclen;
  }
  if (whole == 0 && got > 0) return std::nullopt;
  records.resize(whole);
  return records;
}

}  // namespace bulkhead
