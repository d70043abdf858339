#include "host/core/net/resolver.h"

#include <kj/io.h>
#include <sys/eventfd.h>

#include <mutex>
#include <system_error>
#include <utility>
#include <vector>

#include "host/core/events/helper_thread.h"

namespace bulkhead {

struct Resolver::Inbox {
  void put(LookupEvent result) {
    const std::lock_guard lock(mutex);
    results.push_back(std::move(result));
    eventfd_write(bell, 1);
  }

  std::vector<LookupEvent> take() {
    const std::lock_guard lock(mutex);
    eventfd_t rings = 0;
    eventfd_read(bell, &rings);
    return std::exchange(results, {});
  }

  const kj::AutoCloseFd bell{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  std::mutex mutex;
  std::vector<LookupEvent> results;
};

void Resolver::look_up(const std::string& name, const HostAndPort& server) {
  const auto give_up = [&](std::string_view why) {
    loop_.push(LookupEvent{name, {}, fmt::format("cannot look {} up: {}", server.host, why)});
  };
  if (under_way_.contains(name) || loop_.tape().is_playing()) return;
  if (under_way_.size() >= kMostAtOnce) return give_up("the name server has too many questions to answer");
  try {
    if (!watch_) {
      inbox_ = std::make_shared<Inbox>();
      watch_ = std::make_unique<Watch>(loop_, inbox_->bell, [this] { collect(); });
    }
    start_helper_thread([inbox = inbox_, name, server] {
      const Result<Address> found = resolve_server(server);
      inbox->put(found ? LookupEvent{name, *found} : LookupEvent{name, {}, found.error().message});
    }).detach();
    under_way_.insert(name);
  } catch (const std::system_error& shortage) {
    give_up(shortage.what());
  }
}

void Resolver::collect() {
  for (LookupEvent& result : inbox_->take()) {
    under_way_.erase(result.name);
    loop_.push(std::move(result));
  }
}

}  // namespace bulkhead
