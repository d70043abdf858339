#include "host/monitor/http_port.h"

#include <kj/compat/http.h>
#include <sys/socket.h>

#include <utility>

#include "host/monitor/tcp.h"

namespace bulkhead {

class HttpPort::Visit {
 public:
  Visit(HttpPort& port, kj::AutoCloseFd socket, Time now)
      : port_(port), stream_(port.loop_, std::move(socket)), ends_at_(now + kLongestVisit) {
    kj::Promise<void> reading = parser_->readRequest().then([this](kj::HttpInputStream::Request request) {
      const std::string_view url(request.url.begin(), request.url.size());
      request_ = {request.method, std::string(url.substr(0, url.find('?')))};
    });
    carry_on(std::move(reading), Stage::kAsked);
  }

  Time ends_at() const { return ends_at_; }
  bool is_over(Time now) const { return stage_ == Stage::kOver || now >= ends_at_; }

  void answer_if_asked(Time now) {
    if (stage_ != Stage::kAsked) return;
    const HttpPage page = page_for_request(now);
    answer_ = fmt::format(
        "HTTP/1.1 {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nAllow: GET, HEAD\r\n"
        "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
        page.status, page.type, page.body.size());
    if (!request_ || request_->method != kj::HttpMethod::HEAD) answer_ += page.body;
    carry_on(stream_.write(answer_), Stage::kOver);
  }

 private:
  enum class Stage { kBusy, kAsked, kOver };

  struct Request {
    kj::HttpMethod method;
    std::string path;
  };

  // It comes to `next` whether the work succeeds or not.
  void carry_on(kj::Promise<void> work, Stage next) {
    stage_ = Stage::kBusy;
    kj::Promise<void> ending = work.catch_([](const kj::Exception&) {}).then([this, next] {
      stage_ = next;
      port_.wake();
    });
    work_ = ending.eagerlyEvaluate(nullptr);
  }

  HttpPage page_for_request(Time now) const {
    if (!request_) return {.status = "400 Bad Request", .body = "That is not HTTP, or it is too long.\n"};
    if (request_->method != kj::HttpMethod::GET && request_->method != kj::HttpMethod::HEAD)
      return {.status = "405 Method Not Allowed", .body = "This port can only be read; use GET.\n"};
    return port_.site_(request_->path, now);
  }

  HttpPort& port_;
  TcpStream stream_;
  kj::HttpHeaderTable known_headers_;
  kj::Own<kj::HttpInputStream> parser_ = kj::newHttpInputStream(stream_, known_headers_);
  Time ends_at_;
  Stage stage_ = Stage::kBusy;
  std::optional<Request> request_;  // None if it could not be read.
  std::string answer_;
  kj::Promise<void> work_ = nullptr;
};

HttpPort::HttpPort(EventLoop& loop, kj::AutoCloseFd listener, Site site)
    : loop_(loop), site_(std::move(site)), listener_(std::move(listener)), watch_(loop, listener_, [this] {
        watch_.listen(false, false);
        admit_at_ = Time::min();
        wake();
      }) {}

HttpPort::~HttpPort() noexcept = default;

void HttpPort::wake() {
  if (!std::exchange(has_news_, true)) loop_.push(ClockEvent{});
}

Time HttpPort::deadline() const {
  return visits_.empty() ? admit_at_ : std::min(admit_at_, visits_.front().ends_at());
}

void HttpPort::advance(Time now) {
  if (!std::exchange(has_news_, false) && now < deadline()) return;
  visits_.remove_if([&](const Visit& visit) { return visit.is_over(now); });
  for (Visit& visit : visits_) visit.answer_if_asked(now);
  if (now >= admit_at_) admit(now);
}

// An attempt that fails counts too, or a lack of descriptors would make this spin.
void HttpPort::admit(Time now) {
  if (!admissions_.allows(now)) {
    admit_at_ = now + std::chrono::ceil<Duration>(std::chrono::duration<double>(1 / kVisitsPerSecond));
    return;
  }
  admissions_.spend(1);
  admit_at_ = kNever;
  watch_.listen(true, false);
  kj::AutoCloseFd socket(accept4(listener_, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (socket.get() < 0) return;
  if (visits_.size() >= kMostVisits) visits_.pop_front();
  visits_.emplace_back(*this, std::move(socket), now);
}

}  // namespace bulkhead
