#pragma once

#include <kj/io.h>

#include <memory>

#include "host/core/net/inlet.h"
#include "host/core/net/send_queue.h"

namespace bulkhead {

// A bound address, which sends and receives.
//
// Moves can wait for the next frame, but a query cannot. So once packets may gather, connectionless ones get
// a socket of their own, and nobody has to keep looking for them among the moves.
class UdpSocket {
 public:
  UdpSocket(EventLoop& loop, kj::AutoCloseFd fd, Inlet::Sink sink);

  const Address& address() const { return address_; }
  void allow_broadcast() const;

  // How long a connectionless packet may wait. With zero, every packet is read as it comes.
  void set_patience(Duration patience);

  void queue(const Address& to, ByteView packet) { out_.add(to, packet); }
  void flush() { out_.flush(fd_); }

 private:
  EventLoop& loop_;
  Inlet::Sink sink_;
  kj::AutoCloseFd fd_, query_fd_;
  Address address_;
  SendQueue out_;
  bool has_tried_to_split_ = false;
  Inlet inlet_;
  std::unique_ptr<Inlet> queries_;
};

}  // namespace bulkhead
