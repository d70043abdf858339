#include "host/supervisor/confine/name_server.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <string>
#include <string_view>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

// After the header come the name's labels, each led by its length.
std::string name_in(std::string_view question) {
  constexpr std::size_t kHeaderSize = 12;
  std::string name;
  for (std::size_t at = kHeaderSize; at < question.size() && question[at] != '\0';) {
    const std::size_t length = static_cast<unsigned char>(question[at]);
    name.append(name.empty() ? "" : ".").append(question.substr(at + 1, length));
    at += length + 1;
  }
  return name;
}

// The admin may paste the advice into the console, and the mod chose the name.
bool is_host_name(const std::string& name) {
  return !name.empty() &&
         to_lower(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") == std::string::npos;
}

}  // namespace

NameServer::NameServer(Denials& denials) : denials_(denials) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, ends) != 0) return;
  server_ = kj::AutoCloseFd(ends[0]);
  client_ = kj::AutoCloseFd(ends[1]);
}

// An answer too short to be one makes the resolver give up at once.
void NameServer::service() {
  std::array<char, 256> question{};
  const ssize_t size = recv(server_, question.data(), question.size(), MSG_DONTWAIT);
  if (size < 0) return;
  const std::string name = name_in({question.data(), static_cast<std::size_t>(size)});
  const std::string advice = fmt::format("; to allow it, add net:{}:PORT to sv_game_allow", name);
  // libcurl's libraries look up the machine's own name as they load.
  std::array<char, HOST_NAME_MAX + 1> own_name{};
  gethostname(own_name.data(), HOST_NAME_MAX);
  if (name != own_name.data())
    denials_.note("look up " + name, "no grant gives its address" + (is_host_name(name) ? advice : ""));
  send(server_, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

}  // namespace bulkhead
