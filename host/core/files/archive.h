// A .pak or .pkz file. Archives come with a stranger's mod, so nothing in one is believed unchecked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

inline constexpr std::size_t kMaxArchiveEntries = 1 << 20;

// The file stays open, so an archive that is replaced on disk goes on giving what it held. Errors give the
// cause alone; the caller names the archive.
class Archive {
 public:
  struct Entry {
    std::uint64_t position;  // An offset or an index, as the format has it.
    std::uint64_t size;      // Unpacked.
  };

  virtual ~Archive() = default;

  const std::filesystem::path& path() const { return path_; }
  std::size_t entry_count() const { return entries_.size(); }

  // In any letter case, with either slash. Null if there is none.
  const Entry* find(std::string_view name) const;
  // As `find` compares them: in lower case, with forward slashes and none at the start. In no order.
  std::vector<std::string_view> names() const;

  // Never allocates or unpacks more than `entry.size` bytes.
  virtual Result<Bytes> read(const Entry& entry) const = 0;

 protected:
  explicit Archive(std::filesystem::path path);

  // Of two entries with one name, the first counts.
  void add(std::string_view name, Entry entry);

 private:
  std::filesystem::path path_;
  std::unordered_map<std::string, Entry> entries_;
};

Result<std::shared_ptr<const Archive>> open_pak(const std::filesystem::path& path);
Result<std::shared_ptr<const Archive>> open_pkz(const std::filesystem::path& path);

}  // namespace bulkhead
