#include "host/core/net/bind.h"

#include <linux/filter.h>
#include <netinet/udp.h>

#include <array>
#include <cerrno>

#include "host/core/net/socket_address.h"

namespace bulkhead {
namespace {

// What a flood brings in a tenth of a second, so that players' packets outlast a busy moment. The kernel
// gives no more than net.core.rmem_max.
constexpr int kSocketBuffer = 4 << 20;

template <typename T>
bool set_option(int socket, int name, const T& value) {
  return setsockopt(socket, SOL_SOCKET, name, &value, sizeof value) == 0;
}

kj::AutoCloseFd bind_to(const Address& address, bool shares_port) {
  const SocketAddress local = socket_address_of(address);
  kj::AutoCloseFd fd(socket(local.any.sa_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (fd.get() < 0) return fd;
  const int on = 1;
  if (!address.is_v4()) setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &on, sizeof on);
  for (const int buffer : {SO_RCVBUF, SO_SNDBUF}) set_option(fd, buffer, kSocketBuffer);
  if (shares_port) set_option(fd, SO_REUSEPORT, on);
  if (bind(fd, &local.any, sizeof local) == 0) return fd;
  const int reason = errno;
  fd = nullptr;
  errno = reason;
  return fd;
}

struct Verdicts {
  std::uint32_t if_connectionless, otherwise;
};

// Gives the kernel a program in classic BPF, which needs no privilege. It sees the payload from byte `start`.
bool attach_sorter(int socket, int option, std::uint32_t start, Verdicts verdicts) {
  constexpr std::uint32_t kMark = 0xffffffff;
  std::array<sock_filter, 6> program{{
      {BPF_LD | BPF_W | BPF_LEN, 0, 0, 0},
      {BPF_JMP | BPF_JGE | BPF_K, 0, 3, start + std::uint32_t{sizeof kMark}},
      {BPF_LD | BPF_W | BPF_ABS, 0, 0, start},
      {BPF_JMP | BPF_JEQ | BPF_K, 0, 1, kMark},
      {BPF_RET | BPF_K, 0, 0, verdicts.if_connectionless},
      {BPF_RET | BPF_K, 0, 0, verdicts.otherwise},
  }};
  return set_option(socket, option, sock_fprog{program.size(), program.data()});
}

}  // namespace

kj::AutoCloseFd bind_socket(const Address& address) { return bind_to(address, false); }

// `first` offers to share its port only once it has it, so a second server still finds the port in use.
kj::AutoCloseFd bind_query_socket(int first) {
  constexpr Verdicts kWhichSocket{1, 0}, kBytesKept{0, 0xffffffff};
  kj::AutoCloseFd second;
  if (set_option(first, SO_REUSEPORT, 1)) second = bind_to(address_of_socket(first), true);
  // A broadcast reaches both, so the first has to refuse its copy.
  if (second.get() >= 0 && attach_sorter(first, SO_ATTACH_REUSEPORT_CBPF, 0, kWhichSocket) &&
      attach_sorter(first, SO_ATTACH_FILTER, sizeof(udphdr), kBytesKept))
    return second;
  set_option(first, SO_REUSEPORT, 0);
  return {};
}

Address address_of_socket(int socket) {
  SocketAddress local{.v6 = {}};
  socklen_t size = sizeof local;
  getsockname(socket, &local.any, &size);
  return address_of(local);
}

}  // namespace bulkhead
