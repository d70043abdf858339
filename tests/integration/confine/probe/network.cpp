#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <memory>

#include "probe.h"

namespace bulkhead::probe {
namespace {

using Address = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

Address look_up(const std::string& host, const std::string& port) {
  addrinfo hints{};
  hints.ai_family = AF_INET;
  addrinfo* found = nullptr;
  return {getaddrinfo(host.c_str(), port.c_str(), &hints, &found) == 0 ? found : nullptr, freeaddrinfo};
}

// Each of the next three takes HOST PORT TEXT, and uses the socket that "socket" made last.
int last_socket = -1;

std::string connect_and_write(const Words& w) {
  const Address to = look_up(w[1], w[2]);
  if (!to) return "unknown";
  if (connect(last_socket, to->ai_addr, to->ai_addrlen) != 0) return last_error();
  return outcome(send(last_socket, w[3].data(), w[3].size(), MSG_NOSIGNAL));
}

std::string send_to(const Words& w) {
  const Address to = look_up(w[1], w[2]);
  return outcome(sendto(last_socket, w[3].data(), w[3].size(), 0, to->ai_addr, to->ai_addrlen));
}

std::string send_message(const Words& w) {
  const Address to = look_up(w[1], w[2]);
  std::string text = w[3];
  iovec payload{text.data(), text.size()};
  const msghdr message{to->ai_addr, to->ai_addrlen, &payload, 1, nullptr, 0, 0};
  return outcome(sendmsg(last_socket, &message, 0));
}

std::string receive(const Words&) {
  char text[64]{};
  return read(last_socket, text, sizeof text - 1) < 0 ? last_error() : text;
}

std::string share_port(const Words&) {
  int is_on = 1;
  socklen_t size = sizeof is_on;
  setsockopt(last_socket, SOL_SOCKET, SO_REUSEPORT, &is_on, size);
  if (getsockopt(last_socket, SOL_SOCKET, SO_REUSEPORT, &is_on, &size) != 0) return last_error();
  return is_on != 0 ? "shared" : "its own";
}

// socket tcp|udp|raw
std::string make_socket(const Words& w) {
  last_socket = socket(AF_INET, w[1] == "tcp" ? SOCK_STREAM : w[1] == "udp" ? SOCK_DGRAM : SOCK_RAW, 0);
  return outcome(last_socket);
}

}  // namespace

Commands network_commands() {
  return {
      {"socket", make_socket},
      {"connect", connect_and_write},
      {"sendto", send_to},
      {"sendmsg", send_message},
      {"receive", receive},
      {"share_port", share_port},
      {"listen", [](const Words&) { return outcome(listen(last_socket, 1)); }},
  };
}

}  // namespace bulkhead::probe
