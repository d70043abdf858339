#pragma once

#include <kj/io.h>

#include <array>

#include "host/core/events/event_loop.h"
#include "host/core/net/send_queue.h"

namespace bulkhead {

// A bound socket, whose packets become PacketEvents.
//
// Waking for a packet costs far more than reading it. So while packets come thick and fast, and may wait, the
// socket wakes nobody, and is drained at intervals. Connectionless packets are passed on then. The others
// are kept until something else happens, since moves run only in a frame. The kernel's timestamps tell how
// long each has waited.
class UdpSocket {
 public:
  using Sink = std::function<void(PacketEvent&&)>;

  UdpSocket(EventLoop& loop, kj::AutoCloseFd fd, Sink sink);

  const Address& address() const { return address_; }
  void allow_broadcast() const;

  // How long a connectionless packet may wait. With zero, each is read as it comes.
  void set_patience(Duration patience);

  void queue(const Address& to, ByteView packet) { out_.add(to, packet); }
  void flush() { out_.flush(fd_); }

 private:
  static constexpr std::size_t kBatch = 32;
  static constexpr std::size_t kLargestPacket =
      2048;  // Clients keep to 1400 bytes; rcon tools are less careful.

  struct Timestamp {
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timespec))> bytes;
  };

  struct Kept {
    PacketEvent packet;
    Duration timestamp;  // Since 1970, or zero.
  };

  std::size_t receive();
  void wake_for_packet();
  void drain(Time planned, bool has_events);
  void pass_on();
  void watch_again();

  Sink sink_;
  kj::AutoCloseFd fd_;
  Address address_;
  std::size_t capacity_ = 0;  // Of the kernel's buffer, in packets.

  Watch watch_;
  Round round_;
  Duration patience_{}, interval_{};
  Time woken_at_{};
  int empty_drains_ = 0;

  std::vector<Kept> kept_;
  bool has_urgent_ = false;

  std::array<mmsghdr, kBatch> headers_{};
  std::array<iovec, kBatch> spaces_{};
  std::array<SocketAddress, kBatch> peers_{};
  std::array<Timestamp, kBatch> timestamps_{};
  std::array<std::array<std::uint8_t, kLargestPacket>, kBatch> received_;
  SendQueue out_;
};

}  // namespace bulkhead
