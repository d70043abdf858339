#pragma once

#include <optional>

#include "host/core/events/event_loop.h"
#include "shared/base/result.h"

namespace bulkhead {

// One POST of an empty JSON object to a port of 127.0.0.1. It pushes a ClockEvent when it has an outcome, and
// is called off by being destroyed.
class LocalPost {
 public:
  LocalPost(EventLoop& loop, std::uint16_t port, std::string_view path);
  ~LocalPost() noexcept;
  LocalPost(const LocalPost&) = delete;
  LocalPost& operator=(const LocalPost&) = delete;

  // Any answer but 200 is an error.
  const std::optional<Status>& outcome() const { return outcome_; }

 private:
  struct Exchange;

  void finish(Status outcome);

  EventLoop& loop_;
  std::optional<Status> outcome_;
  std::unique_ptr<Exchange> exchange_;
};

}  // namespace bulkhead
