#pragma once

#include <kj/io.h>

#include <list>
#include <optional>

#include "host/core/events/event_loop.h"
#include "host/core/net/token_bucket.h"
#include "shared/base/result.h"

namespace bulkhead {

struct HttpPage {
  std::string_view status = "200 OK";
  std::string_view type = "text/plain; charset=utf-8";
  std::string body;
};

// Answers GET and HEAD, one request to a connection.
//
// Anyone who reaches the port is hostile. So connections are taken at a bounded rate, each has a bounded time
// and size, and when there are too many the oldest goes, so that those who send nothing keep nobody out.
//
// Its callbacks only push a ClockEvent. Pages are made in advance(), when the server is between two events.
class HttpPort {
 public:
  static constexpr double kVisitsPerSecond = 50;
  static constexpr std::size_t kMostVisits = 32;
  static constexpr Duration kLongestVisit = std::chrono::seconds(10);

  // The path comes without its query.
  using Site = std::function<HttpPage(std::string_view path, Time now)>;

  HttpPort(EventLoop& loop, kj::AutoCloseFd listener, Site site);
  ~HttpPort() noexcept;
  HttpPort(const HttpPort&) = delete;
  HttpPort& operator=(const HttpPort&) = delete;

  // After each event.
  void advance(Time now);
  Time deadline() const;

 private:
  class Visit;

  void wake();
  void admit(Time now);

  EventLoop& loop_;
  Site site_;
  kj::AutoCloseFd listener_;
  Watch watch_;
  std::list<Visit> visits_;  // The oldest first.
  TokenBucket admissions_{kVisitsPerSecond};
  Time admit_at_ = kNever;  // While this is set, somebody is waiting, and the listener is not watched.
  bool has_news_ = false;
};

}  // namespace bulkhead
