#include "host/supervisor/confine/destinations.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <kj/io.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <set>
#include <system_error>
#include <utility>
#include "host/core/events/helper_thread.h"

namespace bulkhead {

std::optional<Endpoint> Endpoint::from(ByteView address) {
  Endpoint endpoint;
  std::copy_n(address.begin(), std::min(address.size(), sizeof endpoint.address),
              reinterpret_cast<std::uint8_t*>(&endpoint.address));
  const auto* v4 = reinterpret_cast<const sockaddr_in*>(&endpoint.address);
  const auto* v6 = reinterpret_cast<const sockaddr_in6*>(&endpoint.address);
  const int family = endpoint.address.ss_family;
  const void* numbers = family == AF_INET ? static_cast<const void*>(&v4->sin_addr) : &v6->sin6_addr;
  char host[INET6_ADDRSTRLEN];
  if (inet_ntop(family, numbers, host, sizeof host) == nullptr) return std::nullopt;
  endpoint.host = host;
  endpoint.port = ntohs(family == AF_INET ? v4->sin_port : v6->sin6_port);
  return endpoint;
}

std::string Endpoint::text() const {
  return address.ss_family == AF_INET ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

struct Destinations::Mailbox {
  kj::AutoCloseFd bell{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  std::mutex mutex;
  std::vector<Entry> entries;
};

Destinations::Destinations(std::vector<NetworkGrant> grants)
    : grants_(std::move(grants)), mailbox_(std::make_shared<Mailbox>()) {
  for (NetworkGrant& grant : grants_) std::erase_if(grant.host, [](char c) { return c == '[' || c == ']'; });
}

std::vector<Destinations::Entry> Destinations::look_up(const std::vector<NetworkGrant>& grants) {
  std::vector<Entry> entries;
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  for (const NetworkGrant& grant : grants) {
    addrinfo* first = nullptr;
    if (getaddrinfo(grant.host.c_str(), std::to_string(grant.port).c_str(), &hints, &first) != 0) continue;
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(first, freeaddrinfo);
    for (const addrinfo* each = first; each != nullptr; each = each->ai_next) {
      const auto endpoint =
          Endpoint::from({reinterpret_cast<const std::uint8_t*>(each->ai_addr), each->ai_addrlen});
      if (endpoint) entries.push_back({grant.host, *endpoint});
    }
  }
  return entries;
}

void Destinations::refresh_if_older_than(std::chrono::steady_clock::duration age) {
  const auto now = std::chrono::steady_clock::now();
  if (!any_granted() || looking_up_ || (looked_up_at_ && now - *looked_up_at_ < age)) return;
  const auto work = [grants = grants_, mailbox = mailbox_] {
    std::vector<Entry> entries = look_up(grants);
    const std::lock_guard lock(mailbox->mutex);
    mailbox->entries = std::move(entries);
    eventfd_write(mailbox->bell, 1);
  };
  try {
    start_helper_thread(work).detach();
  } catch (const std::system_error&) {
    return;  // The old addresses stay, and the mod's next call tries again.
  }
  looked_up_at_ = now;
  looking_up_ = true;
}

int Destinations::poll_fd() const { return mailbox_->bell; }

void Destinations::collect() {
  eventfd_t rings = 0;
  if (!looking_up_ || eventfd_read(mailbox_->bell, &rings) != 0) return;
  const std::lock_guard lock(mailbox_->mutex);
  entries_ = std::move(mailbox_->entries);
  looking_up_ = false;
}

const Endpoint* Destinations::find(const Endpoint& wanted) const {
  for (const Entry& entry : entries_) {
    if (entry.endpoint.host == wanted.host && entry.endpoint.port == wanted.port) return &entry.endpoint;
  }
  return nullptr;
}

bool Destinations::has_host(const Endpoint& wanted) const {
  return std::ranges::any_of(entries_,
                             [&](const Entry& entry) { return entry.endpoint.host == wanted.host; });
}

std::string Destinations::hosts_file() const {
  std::set<std::string> seen;
  std::string text;
  for (const Entry& entry : entries_) {
    const std::string line = fmt::format("{} {}\n", entry.endpoint.host, entry.name);
    if (seen.insert(line).second) text += line;
  }
  return text;
}

}  // namespace bulkhead
