#include "host/supervisor/confine/network_calls.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/syscall.h>
#include <sys/xattr.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <string_view>
#include <utility>

namespace bulkhead {
namespace {

// Addresses are renewed only when the mod looks a name up, so that what it has learnt stays good.
constexpr std::chrono::minutes kNameLifetime{1};
constexpr auto kAnyAge = std::chrono::steady_clock::duration::max();

constexpr std::size_t kMaxPutOff = 64;
constexpr std::size_t kMaxSenders = 16;
constexpr std::size_t kMaxDatagram = 65535;
constexpr int kSocketBuffer = 64 << 10;  // Left alone, it grows to megabytes that no limit counts.

constexpr std::string_view kHostsFile = "/etc/hosts";
constexpr std::string_view kCertificates = "/etc/ssl/certs/ca-certificates.crt";
constexpr std::string_view kNameServer = "127.0.0.1:53";

struct MadeUpFile {
  std::string_view path;
  std::string_view text;
};

constexpr MadeUpFile kResolverFiles[] = {
    {"/etc/nsswitch.conf", "hosts: files dns\n"},
    {"/etc/host.conf", "multi on\n"},
    {"/etc/resolv.conf", "nameserver 127.0.0.1\nsearch .\noptions single-request attempts:1\n"},
    {"/etc/gai.conf", ""},
};

// The mod may swap the descriptor meanwhile, which changes only what kind of socket it gets.
struct TheirSocket {
  int fd = -1;
  int type = SOCK_DGRAM;
  int flags = 0;
};

std::optional<TheirSocket> socket_of(const Call& call) {
  TheirSocket socket{call.int_argument(0)};
  char protocol[32]{};
  if (getxattr(call.descriptor(socket.fd).c_str(), "system.sockprotoname", protocol, sizeof protocol - 1) <
      0) {
    return std::nullopt;
  }
  if (std::string_view(protocol).starts_with("TCP")) socket.type = SOCK_STREAM;
  std::ifstream info(call.proc(fmt::format("fdinfo/{}", socket.fd)));
  std::string skipped;
  info >> skipped >> skipped >> skipped >> std::oct >> socket.flags;
  return socket;
}

int hand_over(Call& call, int ours, const TheirSocket& theirs) {
  if (fcntl(ours, F_SETFL, theirs.flags & O_NONBLOCK) != 0) return errno;
  return call.replace_descriptor(theirs.fd, ours, (theirs.flags & O_CLOEXEC) != 0);
}

// The address is at argument `index`, and its size follows.
std::optional<Endpoint> endpoint_of(Call& call, int index) {
  std::vector<std::uint8_t> address(
      std::min<std::size_t>(static_cast<socklen_t>(call.argument(index + 1)), sizeof(sockaddr_storage)));
  if (call.read(call.argument(index), address) != 0) return std::nullopt;
  return Endpoint::from(address);
}

// Never waits, so a connection may still be under way.
Opened connect_to(const Endpoint& endpoint, int type) {
  Opened ours = Opened::from(socket(endpoint.address.ss_family, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!ours) return ours;
  for (const int buffer : {SO_RCVBUF, SO_SNDBUF}) {
    setsockopt(ours.fd, SOL_SOCKET, buffer, &kSocketBuffer, sizeof kSocketBuffer);
  }
  const auto* address = reinterpret_cast<const sockaddr*>(&endpoint.address);
  if (connect(ours.fd, address, sizeof endpoint.address) != 0 && errno != EINPROGRESS) {
    return Opened::failed(errno);
  }
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(ours.fd, SOL_SOCKET, SO_ERROR, &error, &size);
  return error == 0 ? std::move(ours) : Opened::failed(error);
}

}  // namespace

NetworkCalls::NetworkCalls(std::vector<NetworkGrant> grants, Denials& denials)
    : denials_(denials), destinations_(std::move(grants)), name_server_(denials) {}

bool NetworkCalls::answer(Call& call) {
  switch (call.number()) {
    case SYS_openat:
      return answer_open(call);
    case SYS_socket:
      make_blank(call);
      return true;
    case SYS_connect:
      if (!put_off(call, kAnyAge)) connect(call);
      return true;
    case SYS_sendto:
      if (!put_off(call, kAnyAge)) send_to(call);
      return true;
    default:
      return false;
  }
}

void NetworkCalls::service() {
  name_server_.service();
  destinations_.collect();
  if (destinations_.is_looking_up()) return;
  for (Call& call : std::exchange(put_off_, {})) {
    if (!answer(call)) call.finish(EAGAIN);  // Its path has changed meanwhile.
  }
}

bool NetworkCalls::put_off(Call& call, std::chrono::steady_clock::duration tolerable_age) {
  destinations_.refresh_if_older_than(tolerable_age);
  if (!destinations_.is_looking_up()) return false;
  if (put_off_.size() < kMaxPutOff) {
    put_off_.push_back(std::move(call));
  } else {
    call.finish(EAGAIN);
  }
  return true;
}

bool NetworkCalls::answer_open(Call& call) {
  const int flags = call.int_argument(2);
  std::string path;
  if (changes_content(flags) || call.read_path(call.argument(1), path) != 0) return false;
  const auto give = [&](const Opened& file) { call.finish(file, (flags & O_CLOEXEC) != 0); };
  const MadeUpFile* made_up = std::ranges::find(kResolverFiles, path, &MadeUpFile::path);
  if (made_up != std::end(kResolverFiles)) {
    give(sealed_file("resolver", as_bytes(made_up->text)));
  } else if (path == kHostsFile) {
    if (!put_off(call, kNameLifetime)) give(sealed_file("hosts", as_bytes(destinations_.hosts_file())));
  } else if (path == kCertificates && destinations_.any_granted()) {
    give(only_regular(open_now(path, O_RDONLY)));
  } else {
    return false;
  }
  return true;
}

// The blank for UDP is a local socket: a real one would take a port at the first write, and hear anybody.
void NetworkCalls::make_blank(Call& call) {
  const int family = call.int_argument(0);
  const int flags = call.int_argument(1) & (SOCK_CLOEXEC | SOCK_NONBLOCK);
  const int type = call.int_argument(1) & ~flags;
  // The C library tries these at every look-up.
  if (family == AF_UNIX || family == AF_NETLINK) return call.finish(EACCES);
  if ((family != AF_INET && family != AF_INET6) || (type != SOCK_STREAM && type != SOCK_DGRAM)) {
    denials_.note("open a socket of that kind", "only TCP and UDP can be granted");
    return call.finish(EACCES);
  }
  call.finish(Opened::from(socket(type == SOCK_STREAM ? family : AF_UNIX, type | flags | SOCK_CLOEXEC, 0)),
              (flags & SOCK_CLOEXEC) != 0);
}

int NetworkCalls::refuse(std::string_view verb, const std::optional<Endpoint>& wanted) {
  if (!wanted) return EAFNOSUPPORT;
  // The resolver tries each address with port 0, to put them in order.
  if (wanted->port == 0 && destinations_.has_host(*wanted)) return EACCES;
  denials_.note(fmt::format("{} {}", verb, wanted->text()),
                fmt::format("no grant covers it; to allow it, add net:{} to sv_game_allow", wanted->text()));
  return EACCES;
}

void NetworkCalls::connect(Call& call) {
  const auto theirs = socket_of(call);
  if (!theirs) return call.finish(ENOTSOCK);
  const auto wanted = endpoint_of(call, 1);
  const Endpoint* granted = wanted ? destinations_.find(*wanted) : nullptr;
  if (granted != nullptr) {
    const Opened ours = connect_to(*granted, theirs->type);
    if (const int error = ours ? hand_over(call, ours.fd, *theirs) : ours.error) return call.finish(error);
    // On a blocking socket, the first read or write does the waiting.
    return call.finish(theirs->type == SOCK_STREAM && (theirs->flags & O_NONBLOCK) != 0 ? EINPROGRESS : 0);
  }
  const bool asks_for_name = wanted && wanted->text() == kNameServer && theirs->type == SOCK_DGRAM;
  call.finish(asks_for_name ? hand_over(call, name_server_.client_fd(), *theirs)
                            : refuse("connect to", wanted));
}

// The mod gets the socket that sent the datagram, and so hears the reply.
void NetworkCalls::send_to(Call& call) {
  const auto theirs = socket_of(call);
  if (!theirs) return call.finish(ENOTSOCK);
  const auto wanted = endpoint_of(call, 4);
  const Endpoint* granted = wanted ? destinations_.find(*wanted) : nullptr;
  if (granted == nullptr) return call.finish(refuse("send to", wanted));
  if (theirs->type != SOCK_DGRAM) return call.finish(EOPNOTSUPP);
  if (call.argument(2) > kMaxDatagram) return call.finish(EMSGSIZE);
  std::vector<std::uint8_t> datagram(call.argument(2));
  if (const int error = call.read(call.argument(1), datagram)) return call.finish(error);

  if (!senders_.contains(granted->text())) {
    Opened ours = connect_to(*granted, SOCK_DGRAM);
    if (!ours) return call.finish(ours.error);
    if (senders_.size() == kMaxSenders) senders_.clear();
    senders_.emplace(granted->text(), std::move(ours.fd));
  }
  const int sender = senders_.at(granted->text());
  if (const int error = hand_over(call, sender, *theirs)) return call.finish(error);
  const ssize_t sent = send(sender, datagram.data(), datagram.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  call.finish(sent < 0 ? errno : 0, sent);
}

}  // namespace bulkhead
