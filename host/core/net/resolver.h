#pragma once

#include <memory>
#include <set>
#include <string>

#include "host/core/events/event_loop.h"
#include "host/core/net/resolve.h"

namespace bulkhead {

// Looks names up off the loop. Nothing waits for a name server that is silent, not even the program's exit.
class Resolver {
 public:
  static constexpr std::size_t kMostAtOnce = 32;

  explicit Resolver(EventLoop& loop) : loop_(loop) {}

  // A LookupEvent with that name follows: one for all who ask while it is under way.
  void look_up(const std::string& name, const HostAndPort& server);

 private:
  struct Inbox;

  void collect();

  EventLoop& loop_;
  std::shared_ptr<Inbox> inbox_;  // The threads share it, and may outlive this object.
  std::unique_ptr<Watch> watch_;
  std::set<std::string> under_way_;
};

}  // namespace bulkhead
