// The loader cannot be told an address. It maps the start of the file wherever the kernel likes, at the
// length of the whole library, and then lays the other segments over that. So the first mapping is made here,
// and the host answers the loader's request for it with its address.
#include "gameproc/image/placer.h"

#include <fcntl.h>
#include <kj/io.h>
#include <sys/mman.h>
#include <unistd.h>

#include "gameproc/image/loader_calls.h"
#include "ipc/launch/call_host.h"

namespace bulkhead {
namespace {

// Far from programs, heaps, the kernel's own choices and a sanitizer's. No address here looks like text or
// like an ordinary float, which a reload could take for a pointer. Numbers that follow each other are in
// different lanes, so that a build does not land on the one that it replaces.
constexpr bool kWide = sizeof(void*) == 8;
constexpr std::uint64_t kFirstLane = kWide ? 0x1800'0000'0000 : 0x1000'0000;
constexpr std::uint64_t kLaneWidth = kWide ? 0x200'0000'0000 : 0x400'0000;
constexpr std::uint64_t kLanes = 4;
constexpr std::uint64_t kAlignment = kWide ? 0x10000 : 0x1000;

std::uintptr_t address_for(std::uint64_t number) {
  return kFirstLane + number % kLanes * kLaneWidth +
         number / kLanes % (kLaneWidth / 2 / kAlignment) * kAlignment;
}

bool reserve(const char* name, void* place, const ElfFile::Reservation& wanted) {
  const kj::AutoCloseFd file(::open(name, O_RDONLY | O_CLOEXEC));
  return mmap(place, wanted.size, wanted.protection, MAP_PRIVATE | MAP_FIXED_NOREPLACE, file, 0) !=
         MAP_FAILED;
}

}  // namespace

Placer::Placer(std::uint64_t placement) : next_(placement != 0 ? address_for(placement) : 0) {}

void* Placer::open(const std::string& path, const char* name, int flags, PrivateCopy& file) {
  const std::optional<ElfFile::Reservation> wanted = ElfFile(file.bytes()).reservation();
  file.put_away();
  if (next_ == 0 || !wanted) return real_dlopen(name, flags);
  const auto [known, is_new] = places_.try_emplace({path, wanted->size}, next_);
  if (is_new) next_ += (wanted->size / kAlignment + 2) * kAlignment;  // Its constructors may open the next.
  void* const place = reinterpret_cast<void*>(known->second);
  if (!reserve(name, place, *wanted)) return real_dlopen(name, flags);

  call_host(kPlaceCall, place, wanted->size);
  void* const handle = real_dlopen(name, flags);
  if (call_host(kPlaceCall) == 1) munmap(place, wanted->size);
  return handle;
}

}  // namespace bulkhead
