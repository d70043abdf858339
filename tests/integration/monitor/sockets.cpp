#include "sockets.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace bulkhead::testing {
namespace {

sockaddr_in on_loopback(int port) {
  return {AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}, {}};
}

sockaddr* as_any(auto& address) { return reinterpret_cast<sockaddr*>(&address); }

}  // namespace

ReservedPort::ReservedPort() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
  sockaddr_in address = on_loopback(0);
  socklen_t size = sizeof address;
  if (bind(socket_, as_any(address), size) != 0) throw std::runtime_error("no port is free");
  getsockname(socket_, as_any(address), &size);
  number_ = ntohs(address.sin_port);
  // Only now, or the system could choose a port that another test has reserved.
  const int on = 1;
  setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
}

void ReservedPort::listen() const {
  if (::listen(socket_, SOMAXCONN) != 0) throw std::runtime_error("cannot listen");
}

kj::AutoCloseFd ReservedPort::accept() const {
  return kj::AutoCloseFd(accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC));
}

TcpPeer::TcpPeer(const ReservedPort& port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address = on_loopback(port.number());
  if (connect(socket_, as_any(address), sizeof address) != 0) socket_ = nullptr;
}

void TcpPeer::send(std::string_view text) const {
  ::send(socket_, text.data(), text.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
}

void TcpPeer::stop_sending() const { shutdown(socket_, SHUT_WR); }

bool TcpPeer::has_ended() {
  char chunk[4096];
  ssize_t size = 0;
  while ((size = recv(socket_, chunk, sizeof chunk, MSG_DONTWAIT)) > 0) received.append(chunk, size);
  return size == 0 || errno != EAGAIN;
}

const std::vector<std::string>& MockSidecar::serve() {
  for (kj::AutoCloseFd caller; (caller = port_.accept()).get() >= 0;)
    callers_.emplace_back(std::move(caller));
  callers_.remove_if([&](TcpPeer& caller) {
    const bool has_ended = caller.has_ended();
    if (!caller.received.ends_with("\r\n\r\n{}")) return has_ended;
    note(caller.received);
    caller.send(answer);
    return true;
  });
  return calls_;
}

void MockSidecar::note(const std::string& request) {
  const auto has = [&](const char* header) { return request.find(header) != std::string::npos; };
  if (has("\r\nContent-Type: application/json\r\n") && has("\r\nContent-Length: 2\r\n") &&
      has("\r\nHost: ")) {
    for (const std::string path : {"/ready", "/allocate", "/shutdown", "/health"}) {
      if (!request.starts_with("POST " + path + " HTTP/1.1\r\n")) continue;
      return path == "/health" ? static_cast<void>(pings++) : calls_.push_back(path);
    }
  }
  throw std::runtime_error("Agones would refuse this:\n" + request);
}

NotifySocket::NotifySocket(const std::string& address)
    : socket_(socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
  sockaddr_un name{AF_UNIX, {}};
  const std::size_t size = address.copy(name.sun_path, sizeof name.sun_path);
  if (address.starts_with('@')) name.sun_path[0] = '\0';
  if (bind(socket_, as_any(name), static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + size)) != 0)
    throw std::runtime_error("cannot bind " + address);
}

const std::vector<std::string>& NotifySocket::lines() {
  char datagram[4096];
  for (ssize_t size = 0; (size = recv(socket_, datagram, sizeof datagram, 0)) > 0;) {
    std::istringstream message(std::string(datagram, size));
    for (std::string line; std::getline(message, line);) lines_.push_back(line);
  }
  return lines_;
}

int NotifySocket::count(const std::string& line) {
  return static_cast<int>(std::ranges::count(lines(), line));
}

}  // namespace bulkhead::testing
