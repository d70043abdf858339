// Q2PRO's archive: a zip file under another name.
#include <zip.h>

#include <utility>

#include "host/core/files/archive.h"
#include "shared/base/late_function.h"

namespace bulkhead {
namespace {

// It brings OpenSSL along, whose loading would cost every start a millisecond. Null if it is not installed.
void* libzip() {
  static void* const library = dlopen(BULKHEAD_LIBZIP, RTLD_LAZY | RTLD_LOCAL);
  return library;
}

#define LIBZIP(function) LATE_FUNCTION(libzip(), function)

struct CloseZip {
  void operator()(zip_t* zip) const { LIBZIP(zip_discard)(zip); }
  void operator()(zip_file_t* file) const { LIBZIP(zip_fclose)(file); }
};

using Zip = std::unique_ptr<zip_t, CloseZip>;

Error error_of(int code) {
  zip_error_t error;
  LIBZIP(zip_error_init_with_code)(&error, code);
  Error result{LIBZIP(zip_error_strerror)(&error)};
  LIBZIP(zip_error_fini)(&error);
  return result;
}

class Pkz final : public Archive {
 public:
  Pkz(const std::filesystem::path& path, Zip zip) : Archive(path), zip_(std::move(zip)) {}

  Status index() {
    const auto count = static_cast<std::uint64_t>(LIBZIP(zip_get_num_entries)(zip_.get(), 0));
    if (count > kMaxArchiveEntries)
      return fail("it lists {} files, and the limit is {}", count, kMaxArchiveEntries);
    for (std::uint64_t i = 0; i < count; ++i) {
      zip_stat_t entry;
      if (LIBZIP(zip_stat_index)(zip_.get(), i, ZIP_FL_ENC_RAW, &entry) != 0)
        return Error{LIBZIP(zip_strerror)(zip_.get())};
      const std::string_view name = entry.name;
      if (!name.ends_with('/') && !name.ends_with('\\')) add(name, {i, entry.size});
    }
    return kOk;
  }

  Result<Bytes> read(const Entry& entry) const override {
    const std::unique_ptr<zip_file_t, CloseZip> file(LIBZIP(zip_fopen_index)(zip_.get(), entry.position, 0));
    if (!file) return Error{LIBZIP(zip_strerror)(zip_.get())};
    Bytes bytes(entry.size);
    const zip_int64_t got = LIBZIP(zip_fread)(file.get(), bytes.data(), bytes.size());
    // Asking for one byte more makes libzip reach the end, where it compares the checksum.
    char extra = 0;
    const zip_int64_t more = got < 0 ? got : LIBZIP(zip_fread)(file.get(), &extra, 1);
    if (more < 0) return Error{LIBZIP(zip_file_strerror)(file.get())};
    if (more > 0 || static_cast<std::uint64_t>(got) != entry.size) {
      return fail("it does not unpack to the {} bytes that the archive declares", entry.size);
    }
    return bytes;
  }

 private:
  Zip zip_;
};

}  // namespace

Result<std::shared_ptr<const Archive>> open_pkz(const std::filesystem::path& path) {
  if (libzip() == nullptr) return fail("{} is needed to read it; install libzip", BULKHEAD_LIBZIP);
  int code = 0;
  Zip zip(LIBZIP(zip_open)(path.c_str(), ZIP_RDONLY, &code));
  if (!zip) return error_of(code);
  const auto pkz = std::make_shared<Pkz>(path, std::move(zip));
  if (const Status indexed = pkz->index(); !indexed) return indexed.error();
  return std::shared_ptr<const Archive>(pkz);
}

}  // namespace bulkhead
