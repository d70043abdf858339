#include "host/supervisor/confine/greeting.h"

#include <sys/socket.h>

#include <cstring>

#include "ipc/launch/greeting.h"

namespace bulkhead {
namespace {

template <typename T>
T content_of(const cmsghdr* header) {
  T value{};
  std::memcpy(&value, CMSG_DATA(header), sizeof value);
  return value;
}

std::vector<std::string> names_of(LayerSet layers) {
  std::vector<std::string> names = {"seccomp"};
  for (std::size_t index = 0; index < kLayerNames.size(); ++index) {
    if (layers.has(static_cast<Layer>(index))) names.emplace_back(kLayerNames[index]);
  }
  return names;
}

}  // namespace

bool send_greeting(int socket, bool extra_layers) {
  const int on = 1;
  const LayerSet wanted = extra_layers ? LayerSet::all() : LayerSet();
  return send(socket, &wanted, sizeof wanted, MSG_NOSIGNAL) > 0 &&
         setsockopt(socket, SOL_SOCKET, SO_PASSCRED, &on, sizeof on) == 0;
}

std::optional<Greeting> receive_greeting(int socket) {
  LayerSet active;
  iovec payload{&active, sizeof active};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(ucred)) + CMSG_SPACE(sizeof(int))]{};
  msghdr message{};
  message.msg_iov = &payload;
  message.msg_iovlen = 1;
  message.msg_control = control;
  message.msg_controllen = CMSG_SPACE(sizeof(ucred)) + CMSG_LEN(sizeof(int));
  if (recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) <= 0) return std::nullopt;
  Greeting greeting{0, nullptr, names_of(active)};
  for (cmsghdr* header = CMSG_FIRSTHDR(&message); header != nullptr; header = CMSG_NXTHDR(&message, header)) {
    if (header->cmsg_type == SCM_CREDENTIALS) greeting.sender = content_of<ucred>(header).pid;
    if (header->cmsg_type == SCM_RIGHTS) greeting.listener = kj::AutoCloseFd(content_of<int>(header));
  }
  if (greeting.sender <= 0 || greeting.listener.get() < 0) return std::nullopt;
  return greeting;
}

}  // namespace bulkhead
