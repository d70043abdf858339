// TCP on the host's loop, in the form that KJ's HTTP parser reads. Nothing here waits.
#pragma once

#include <kj/async-io.h>
#include <kj/io.h>

#include "host/core/events/event_loop.h"
#include "shared/base/result.h"

namespace bulkhead {

// Whether it is an IPv4 or IPv6 address. A name is not, since looking it up would block.
bool is_ip_address(const std::string& text);

// An error is the system's word for the cause.
Result<kj::AutoCloseFd> listen_by_tcp(const std::string& ip, std::uint16_t port);
// To 127.0.0.1. A refusal may also show later, at the first write.
Result<kj::AutoCloseFd> connect_by_tcp_to_localhost(std::uint16_t port);

// One connection, for one request and its answer. Its promises must go before it does.
class TcpStream final : public kj::AsyncInputStream {
 public:
  // Reading more than this fails, which bounds what a peer can make the parser do and keep.
  static constexpr std::size_t kMostBytesRead = 16 << 10;

  TcpStream(EventLoop& loop, kj::AutoCloseFd socket);

  // One read or write at a time.
  kj::Promise<std::size_t> tryRead(void* buffer, std::size_t least, std::size_t most) override;
  // The text must last until it has been written.
  kj::Promise<void> write(std::string_view text);

 private:
  kj::Promise<void> until_ready(bool for_writing);

  kj::AutoCloseFd socket_;
  Watch watch_;
  kj::Own<kj::PromiseFulfiller<void>> waiter_;
  std::size_t allowance_ = kMostBytesRead;
};

}  // namespace bulkhead
