// What the mod gets when it opens a folder. A real descriptor would let it leave through "..", so it gets a
// sealed file that holds the folder's path and its entries, in the form that getdents64 returns.
//
// The host keeps nothing about a listing: the position is that of the mod's descriptor, and the mod's close
// frees it all. That descriptor is not open for reading, or the mod could map one page of each of thousands
// of listings, and so keep them all in memory that no limit counts.
#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "host/core/files/disk.h"
#include "host/supervisor/confine/descriptors.h"
#include "shared/base/bytes.h"

namespace bulkhead {

class Listing {
 public:
  static Opened make(std::string_view folder, std::span<const DiskEntry> entries);
  static bool is_listing(const struct stat& status);

  // From a descriptor's link in /proc. Empty if that is no listing.
  static std::optional<Listing> open(const std::filesystem::path& descriptor);

  std::string folder() const;

  // The whole records from `position` on that fit in `room` bytes. Empty at the end; nothing if the next does
  // not fit.
  std::optional<Bytes> read(off_t position, std::size_t room, bool narrows_inodes) const;
  // A descriptor for the mod.
  Opened handle_at(off_t position) const;

 private:
  explicit Listing(kj::AutoCloseFd fd) : fd_(std::move(fd)) {}

  kj::AutoCloseFd fd_;
};

}  // namespace bulkhead
