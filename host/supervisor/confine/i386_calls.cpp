#include "host/supervisor/confine/i386_calls.h"

#include <fcntl.h>
#include <linux/net.h>
#include <sys/syscall.h>

#include <algorithm>

#include "ipc/launch/call_host.h"

namespace bulkhead {
namespace {

using Arguments = decltype(CallForm::arguments);

template <int kIndex>
void join_halves(Arguments& arguments) {
  arguments[kIndex] |= arguments[kIndex + 1] << 32;
}

void extend_length(Arguments& arguments) {
  arguments[1] = std::int64_t{static_cast<std::int32_t>(arguments[1])};
}
void count_offset_in_bytes(Arguments& arguments) { arguments[5] *= 4096; }

// The host only counts locks, and so does not care how wide their offsets are.
void merge_lock_commands(Arguments& arguments) {
  constexpr std::uint64_t kSetWideLock = 13, kWaitForWideLock = 14;
  if (arguments[1] == kSetWideLock) arguments[1] = F_SETLK;
  if (arguments[1] == kWaitForWideLock) arguments[1] = F_SETLKW;
}

struct Counterpart {
  int on_i386, native;
  void (*adapt)(Arguments&) = nullptr;
  StatLayout stat_layout = StatLayout::kNative;
};

// The numbers are those of <asm/unistd_32.h>, which cannot be included beside the native ones. The mmap of
// number 90 is left out, since its arguments are in memory and only the kernel can carry it out.
constexpr Counterpart kCounterparts[] = {
    {2, SYS_fork},
    {4, SYS_write},
    {5, SYS_open},
    {8, SYS_creat},
    {10, SYS_unlink},
    {11, SYS_execve},
    {12, SYS_chdir},
    {33, SYS_access},
    {37, SYS_kill},
    {38, SYS_rename},
    {39, SYS_mkdir},
    {40, SYS_rmdir},
    {75, SYS_setrlimit},
    {85, SYS_readlink},
    {92, SYS_truncate, extend_length},
    {93, SYS_ftruncate, extend_length},
    {106, SYS_stat, nullptr, StatLayout::kI386},
    {107, SYS_lstat, nullptr, StatLayout::kI386},
    {108, SYS_fstat, nullptr, StatLayout::kI386},
    {120, SYS_clone},  // The flags come first in both, and nothing else is looked at.
    {146, SYS_writev},
    {181, SYS_pwrite64, join_halves<3>},
    {183, SYS_getcwd},
    {190, SYS_vfork},
    {192, SYS_mmap, count_offset_in_bytes},  // mmap2
    {193, SYS_truncate, join_halves<1>},
    {194, SYS_ftruncate, join_halves<1>},
    {195, SYS_stat, nullptr, StatLayout::kI386Wide},
    {196, SYS_lstat, nullptr, StatLayout::kI386Wide},
    {197, SYS_fstat, nullptr, StatLayout::kI386Wide},
    {220, SYS_getdents64},
    {221, SYS_fcntl, merge_lock_commands},  // fcntl64
    {270, SYS_tgkill},
    {295, SYS_openat},
    {296, SYS_mkdirat},
    {300, SYS_newfstatat, nullptr, StatLayout::kI386Wide},
    {301, SYS_unlinkat},
    {302, SYS_renameat},
    {305, SYS_readlinkat},
    {307, SYS_faccessat},
    {334, SYS_pwritev, join_halves<3>},
    {353, SYS_renameat2},
    {358, SYS_execveat},
    {359, SYS_socket},
    {362, SYS_connect},
    {366, SYS_setsockopt},
    {369, SYS_sendto},
};

constexpr int kSocketcall = 102;

// Its first argument says which call is meant, and the second points to that call's arguments.
struct SocketCall {
  std::uint64_t selector;
  int native;
  std::size_t argument_count;
};

constexpr SocketCall kSocketCalls[] = {
    {SYS_SOCKET, SYS_socket, 3}, {SYS_CONNECT, SYS_connect, 3},       {SYS_SEND, SYS_sendto, 4},
    {SYS_SENDTO, SYS_sendto, 6}, {SYS_SETSOCKOPT, SYS_setsockopt, 5},
};

CallForm translate_socketcall(const Arguments& registers, const MemoryReader& read) {
  const SocketCall* row = std::ranges::find(kSocketCalls, registers[0], &SocketCall::selector);
  std::array<std::uint32_t, 6> words{};
  if (row == std::end(kSocketCalls) || !read(registers[1], {reinterpret_cast<std::uint8_t*>(words.data()),
                                                            row->argument_count * sizeof words[0]}))
    return {};
  // Whatever becomes of the arguments of a send(), it has no address, and reaches only the socket's peer.
  CallForm form{.number = row->native, .arguments_may_change = row->selector != SYS_SEND};
  std::ranges::copy(words, form.arguments.begin());
  return form;
}

struct Time32 {
  std::uint32_t seconds, nanoseconds;
};

struct Status32 {
  std::uint32_t device, inode;
  std::uint16_t mode, links, user, group;
  std::uint32_t special_device, size, block_size, blocks;
  Time32 accessed, modified, changed;
  std::uint32_t unused[2];
};

struct [[gnu::packed]] WideStatus32 {
  std::uint64_t device;
  std::uint32_t padding, short_inode, mode, links, user, group;
  std::uint64_t special_device;
  std::uint32_t more_padding;
  std::uint64_t size;
  std::uint32_t block_size;
  std::uint64_t blocks;
  Time32 accessed, modified, changed;
  std::uint64_t inode;
};

static_assert(sizeof(Status32) == 64 && sizeof(WideStatus32) == 96);

template <typename T>
Bytes copy_of(const T& value) {
  const auto* start = reinterpret_cast<const std::uint8_t*>(&value);
  return {start, start + sizeof value};
}

template <typename Layout>
Layout fill_status(const struct stat& status) {
  const auto narrow = [](const timespec& time) {
    return Time32{static_cast<std::uint32_t>(time.tv_sec), static_cast<std::uint32_t>(time.tv_nsec)};
  };
  Layout out{};
  out.device = status.st_dev;
  out.inode = narrow_inode(status.st_ino);
  out.mode = status.st_mode;
  out.links = status.st_nlink;
  out.user = status.st_uid;
  out.group = status.st_gid;
  out.special_device = status.st_rdev;
  out.size = status.st_size;
  out.block_size = status.st_blksize;
  out.blocks = status.st_blocks;
  out.accessed = narrow(status.st_atim);
  out.modified = narrow(status.st_mtim);
  out.changed = narrow(status.st_ctim);
  return out;
}

}  // namespace

CallForm translate_i386(int number, const Arguments& registers, const MemoryReader& read) {
  // Code that has switched to 64 bits can fill the upper halves, which the kernel ignores.
  Arguments arguments = registers;
  for (std::uint64_t& argument : arguments) argument &= UINT32_MAX;
  if (is_host_call(number)) return {number, arguments};
  if (number == kSocketcall) return translate_socketcall(arguments, read);
  const Counterpart* row = std::ranges::find(kCounterparts, number, &Counterpart::on_i386);
  if (row == std::end(kCounterparts)) return {};
  if (row->adapt != nullptr) row->adapt(arguments);
  return {row->native, arguments, row->stat_layout};
}

Bytes encode_status(const struct stat& status, StatLayout layout) {
  if (layout == StatLayout::kNative) return copy_of(status);
  if (layout == StatLayout::kI386)
    return status.st_size <= INT32_MAX ? copy_of(fill_status<Status32>(status)) : Bytes();
  auto wide = fill_status<WideStatus32>(status);
  wide.short_inode = wide.inode;
  return copy_of(wide);
}

}  // namespace bulkhead
