// id's archive: a header, the files as they are, and a table of fixed-size records.
#include <cstring>
#include <utility>

#include "host/core/files/archive.h"
#include "host/core/files/disk.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

struct Header {
  char magic[4];
  std::uint32_t table_offset;
  std::uint32_t table_size;
};

struct Record {
  char name[56];  // Not terminated when it is full.
  std::uint32_t offset;
  std::uint32_t size;
};

static_assert(sizeof(Header) == 12 && sizeof(Record) == 64);

Result<Bytes> read_table(const DiskFile& file) {
  const auto start = file.read(0, sizeof(Header));
  if (!start) return start.error();
  Header header{};
  std::memcpy(&header, start->data(), sizeof header);
  if (std::memcmp(header.magic, "PACK", sizeof header.magic) != 0) return fail("it does not begin with PACK");
  if (header.table_size % sizeof(Record) != 0)
    return fail("its table of files ends in the middle of a record");
  if (const std::size_t count = header.table_size / sizeof(Record); count > kMaxArchiveEntries) {
    return fail("it lists {} files, and the limit is {}", count, kMaxArchiveEntries);
  }
  return file.read(header.table_offset, header.table_size);
}

class Pak final : public Archive {
 public:
  Pak(const std::filesystem::path& path, DiskFile file) : Archive(path), file_(std::move(file)) {}
  ~Pak() noexcept override {}  // Spelt out, since that of a kj descriptor is not noexcept.

  Status index() {
    const auto table = read_table(file_);
    if (!table) return table.error();
    for (std::size_t at = 0; at < table->size(); at += sizeof(Record)) {
      Record record{};
      std::memcpy(&record, table->data() + at, sizeof record);
      const std::string_view name(record.name, strnlen(record.name, sizeof record.name));
      if (std::uint64_t{record.offset} + record.size > file_.size()) {
        return fail("{} reaches past the end of the archive", printable(name));
      }
      add(name, {record.offset, record.size});
    }
    return kOk;
  }

  Result<Bytes> read(const Entry& entry) const override { return file_.read(entry.position, entry.size); }

 private:
  DiskFile file_;
};

}  // namespace

Result<std::shared_ptr<const Archive>> open_pak(const std::filesystem::path& path) {
  auto file = DiskFile::open(path);
  if (!file) return file.error();
  const auto pak = std::make_shared<Pak>(path, std::move(*file));
  if (const Status indexed = pak->index(); !indexed) return indexed.error();
  return std::shared_ptr<const Archive>(pak);
}

}  // namespace bulkhead
