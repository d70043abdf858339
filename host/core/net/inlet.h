#pragma once

#include <array>

#include "host/core/events/event_loop.h"
#include "host/core/net/socket_address.h"

namespace bulkhead {

// Reads a datagram socket, whose packets become PacketEvents.
//
// Waking for a packet costs far more than reading it. So while packets come thick and fast, and may wait, the
// socket wakes nobody, and is drained at intervals. Connectionless packets are passed on then. The others
// are kept until something else happens, since moves run only in a frame. The kernel's timestamps tell how
// long each has waited.
class Inlet {
 public:
  using Sink = std::function<void(PacketEvent&&)>;

  // The socket must outlive it. Short of a flood, none of its packets overtakes one that has reached `ahead`.
  Inlet(EventLoop& loop, int socket, Sink sink, Inlet* ahead = nullptr);

  // The longest interval, and a longer one for when there has been no burst lately. With zero, each packet is
  // read as it comes.
  void set_patience(Duration patience, Duration when_calm = {});

 private:
  static constexpr std::size_t kBatch = 32;
  // Clients keep to 1400 bytes; rcon tools are less careful.
  static constexpr std::size_t kLargestPacket = 2048;

  struct Timestamp {
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timespec))> bytes;
  };

  struct Kept {
    PacketEvent packet;
    Duration timestamp;  // Since 1970, or zero.
  };

  std::size_t comfortable() const;
  Duration longest_interval(Time now) const { return now < wary_until_ ? patience_ : calm_patience_; }
  std::size_t receive();
  std::size_t receive_backlog();
  void wake_for_packet();
  void drain(Time planned, bool has_events);
  void pass_on();
  void watch_again();

  int socket_;
  Sink sink_;
  Inlet* ahead_;
  std::size_t capacity_ = 0;  // Of the kernel's buffer, in packets.

  Watch watch_;
  Round round_;
  Duration patience_{}, calm_patience_{}, interval_{};
  Time heard_at_{}, drained_at_{}, wary_until_{};

  std::vector<Kept> kept_;
  bool has_urgent_ = false;

  std::array<mmsghdr, kBatch> headers_{};
  std::array<iovec, kBatch> spaces_{};
  std::array<SocketAddress, kBatch> peers_{};
  std::array<Timestamp, kBatch> timestamps_{};
  std::array<std::array<std::uint8_t, kLargestPacket>, kBatch> received_;
};

}  // namespace bulkhead
