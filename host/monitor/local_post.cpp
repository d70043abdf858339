#include "host/monitor/local_post.h"

#include <kj/compat/http.h>

#include "host/monitor/tcp.h"

namespace bulkhead {

struct LocalPost::Exchange {
  Exchange(EventLoop& loop, kj::AutoCloseFd socket, std::string text)
      : stream(loop, std::move(socket)), request(std::move(text)) {}

  TcpStream stream;
  std::string request;
  kj::HttpHeaderTable known_headers;
  kj::Own<kj::HttpInputStream> parser = kj::newHttpInputStream(stream, known_headers);
  kj::Promise<void> work = nullptr;
};

LocalPost::LocalPost(EventLoop& loop, std::uint16_t port, std::string_view path) : loop_(loop) {
  Result<kj::AutoCloseFd> socket = connect_by_tcp_to_localhost(port);
  if (!socket) {
    finish(socket.error());
    return;
  }
  exchange_ = std::make_unique<Exchange>(
      loop, std::move(*socket),
      fmt::format("POST {} HTTP/1.1\r\nHost: localhost:{}\r\nContent-Type: application/json\r\n"
                  "Content-Length: 2\r\nConnection: close\r\n\r\n{{}}",
                  path, port));
  exchange_->work =
      exchange_->stream.write(exchange_->request)
          .then([this] { return exchange_->parser->readResponse(kj::HttpMethod::POST); })
          .then([this](kj::HttpInputStream::Response response) {
            finish(response.statusCode == 200 ? Status(kOk) : fail("it answered {}", response.statusCode));
          })
          .eagerlyEvaluate([this](const kj::Exception& why) { finish(Error{why.getDescription().cStr()}); });
}

LocalPost::~LocalPost() noexcept = default;

void LocalPost::finish(Status outcome) {
  outcome_ = std::move(outcome);
  loop_.push(ClockEvent{});
}

}  // namespace bulkhead
