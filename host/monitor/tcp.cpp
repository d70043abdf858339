#include "host/monitor/tcp.h"

#include <arpa/inet.h>
#include <sys/socket.h>

#include <cstring>
#include <optional>

namespace bulkhead {
namespace {

// Short, so that the port is soon rid of what a flood has left waiting.
constexpr int kBacklog = 128;

union TcpAddress {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;
};

std::optional<TcpAddress> parse_tcp_address(const std::string& ip, std::uint16_t port) {
  TcpAddress address{.v6 = {AF_INET6, htons(port), 0, {}, 0}};
  if (inet_pton(AF_INET6, ip.c_str(), &address.v6.sin6_addr) == 1) return address;
  address.v4 = {AF_INET, htons(port), {}, {}};
  if (inet_pton(AF_INET, ip.c_str(), &address.v4.sin_addr) == 1) return address;
  return std::nullopt;
}

kj::AutoCloseFd tcp_socket(const TcpAddress& address) {
  return kj::AutoCloseFd(socket(address.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}

kj::Exception broken(const char* why) {
  return {kj::Exception::Type::DISCONNECTED, __FILE__, __LINE__, kj::heapString(why)};
}

}  // namespace

bool is_ip_address(const std::string& text) { return parse_tcp_address(text, 0).has_value(); }

Result<kj::AutoCloseFd> listen_by_tcp(const std::string& ip, std::uint16_t port) {
  const std::optional<TcpAddress> address = parse_tcp_address(ip, port);
  if (!address) return Error{std::strerror(EADDRNOTAVAIL)};
  kj::AutoCloseFd fd = tcp_socket(*address);
  const int on = 1;
  // Connections that the last server closed would otherwise keep the port for a minute.
  if (fd.get() < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(fd, &address->any, sizeof *address) != 0 || ::listen(fd, kBacklog) != 0) {
    return Error{std::strerror(errno)};
  }
  return fd;
}

Result<kj::AutoCloseFd> connect_by_tcp_to_localhost(std::uint16_t port) {
  const TcpAddress address{.v4 = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}}};
  kj::AutoCloseFd fd = tcp_socket(address);
  if (fd.get() < 0 || (connect(fd, &address.any, sizeof address.v4) != 0 && errno != EINPROGRESS))
    return Error{std::strerror(errno)};
  return fd;
}

TcpStream::TcpStream(EventLoop& loop, kj::AutoCloseFd socket)
    : socket_(std::move(socket)), watch_(loop, socket_, [this] {
        watch_.listen(false, false);
        waiter_->fulfill();
      }) {
  watch_.listen(false, false);
}

kj::Promise<void> TcpStream::until_ready(bool for_writing) {
  auto pair = kj::newPromiseAndFulfiller<void>();
  waiter_ = std::move(pair.fulfiller);
  watch_.listen(!for_writing, for_writing);
  return std::move(pair.promise);
}

// Each piece waits for a turn of the loop, so that no peer can keep it from the match.
kj::Promise<std::size_t> TcpStream::tryRead(void* buffer, std::size_t least, std::size_t most) {
  if (allowance_ == 0) return broken("it sent too much");
  return until_ready(false).then([=, this]() -> kj::Promise<std::size_t> {
    const ssize_t received = recv(socket_, buffer, std::min(most, allowance_), 0);
    if (received == 0) return std::size_t{0};
    if (received < 0 && errno != EAGAIN) return broken(std::strerror(errno));
    const std::size_t size = std::max<ssize_t>(received, 0);
    allowance_ -= size;
    if (size >= least) return size;
    return tryRead(static_cast<char*>(buffer) + size, least - size, most - size)
        .then([size](std::size_t rest) { return size + rest; });
  });
}

kj::Promise<void> TcpStream::write(std::string_view text) {
  const ssize_t sent = send(socket_, text.data(), text.size(), MSG_NOSIGNAL);
  if (sent < 0 && errno != EAGAIN) return broken(std::strerror(errno));
  text.remove_prefix(std::max<ssize_t>(sent, 0));
  if (text.empty()) return kj::READY_NOW;
  return until_ready(true).then([this, text] { return write(text); });
}

}  // namespace bulkhead
