// On i386 the C library makes every call on a socket through socketcall, whose arguments are in memory, where
// no filter sees them. These are the calls that the policy judges by their arguments. In their place, this
// program defines ones that pass them in registers.
#ifdef __i386__

#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma GCC visibility push(default)
extern "C" {

ssize_t send(int fd, const void* data, size_t size, int flags) {
  return syscall(SYS_sendto, fd, data, size, flags, nullptr, 0);
}

ssize_t sendto(int fd, const void* data, size_t size, int flags, const sockaddr* to, socklen_t to_size) {
  return syscall(SYS_sendto, fd, data, size, flags, to, to_size);
}

ssize_t sendmsg(int fd, const msghdr* message, int flags) { return syscall(SYS_sendmsg, fd, message, flags); }

int setsockopt(int fd, int level, int name, const void* value, socklen_t size) noexcept {
  return syscall(SYS_setsockopt, fd, level, name, value, size);
}

int socketpair(int family, int type, int protocol, int ends[2]) noexcept {
  return syscall(SYS_socketpair, family, type, protocol, ends);
}
}
#pragma GCC visibility pop

#endif
