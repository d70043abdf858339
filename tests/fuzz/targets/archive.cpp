// A file is opened as a pak and as a pkz, and its entries are read.
#include "host/core/files/archive.h"

#include <kj/io.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zip.h>

#include "tests/fuzz/rig/target.h"
#include "tests/support/scratch.h"

namespace bulkhead::fuzz {
namespace {

constexpr const char* kNames[] = {"a.cfg", "Maps/B.bsp", "pics\\c.pcx"};
constexpr std::string_view kContent = "set a 1\nset a 1\nset a 1\nset a 1\n";
constexpr std::size_t kReadLimit = 1 << 20;  // Each reader in the server has one.

Bytes pak() {
  constexpr std::uint32_t kHeader = 12, kName = 56, kRecord = 64;
  Writer out;
  out.bytes(as_bytes("PACK"));
  out.put<std::uint32_t>(kHeader + kContent.size());
  out.put<std::uint32_t>(kRecord * std::size(kNames));
  out.bytes(as_bytes(kContent));
  for (std::string name : kNames) {
    name.resize(kName);
    out.bytes(as_bytes(name));
    out.put(kHeader);
    out.put<std::uint32_t>(kContent.size());
  }
  return out.copy();
}

Bytes pkz(zip_int32_t method) {
  const testing::Scratch scratch;
  const std::filesystem::path path = scratch.path() / "seed.pkz";
  zip_t* zip = zip_open(path.c_str(), ZIP_CREATE, nullptr);
  for (const char* name : kNames) {
    zip_source_t* content = zip_source_buffer(zip, kContent.data(), kContent.size(), 0);
    zip_set_file_compression(zip, zip_file_add(zip, name, content, 0), method, 0);
  }
  zip_close(zip);
  const std::string file = testing::read_file(path);
  return {file.begin(), file.end()};
}

void read_entries(const Archive& archive) {
  for (const char* name : kNames) {
    const Archive::Entry* entry = archive.find(name);
    if (entry == nullptr || entry->size > kReadLimit) continue;
    const Result<Bytes> content = archive.read(*entry);
    expect(!content || content->size() == entry->size, "an entry is not of its declared size");
  }
}

}  // namespace

std::vector<Bytes> seeds() { return {pak(), pkz(ZIP_CM_STORE), pkz(ZIP_CM_DEFLATE)}; }

void run(ByteView input) {
  const kj::AutoCloseFd file(memfd_create("archive", 0));
  expect(write(file, input.data(), input.size()) >= 0, "the archive cannot be written");
  for (const auto open : {open_pak, open_pkz}) {
    if (const auto archive = open(fmt::format("/proc/self/fd/{}", file.get()))) read_entries(**archive);
  }
}

}  // namespace bulkhead::fuzz
