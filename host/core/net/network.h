#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/core/events/event_loop.h"
#include "shared/base/result.h"

namespace bulkhead {

class UdpSocket;

// The host's UDP sockets. What arrives becomes PacketEvents.
class Network {
 public:
  struct Endpoint {
    std::string host;        // An address or a name. Empty for every interface, by IPv4 and by IPv6.
    std::uint16_t port = 0;  // 0 lets the system choose.

    bool operator==(const Endpoint&) const = default;
  };

  explicit Network(EventLoop& loop);
  ~Network();

  // Listens there and nowhere else. If that fails, it goes on listening where it did.
  Status listen(const Endpoint& endpoint);
  void close();
  // As it was asked for. None while it does not listen.
  const std::optional<Endpoint>& endpoint() const { return endpoint_; }
  std::vector<Address> addresses() const;

  // Lets packets go to IPv4's broadcast address, from this socket and any later one.
  void allow_broadcast();

  // Where packets for Address::loopback() go, with or without a socket.
  void set_loopback(std::function<void(ByteView)> receiver) { loopback_ = std::move(receiver); }

  // From now on it opens no socket, and all that is sent goes to `receiver`.
  using Receiver = std::function<void(const Address& to, ByteView)>;
  void divert(Receiver receiver) { diversion_ = std::move(receiver); }
  bool is_diverted() const { return diversion_ != nullptr; }

  // A packet that cannot be sent is lost, like any other.
  void send(const Address& to, ByteView packet);

  // While it lives, packets are kept to be sent with few system calls.
  class Batch {
   public:
    explicit Batch(Network& network) : network_(network) { network_.is_batching_ = true; }
    ~Batch() { network_.flush(); }
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

   private:
    Network& network_;
  };

  // Lets the sockets that are open gather packets: a connectionless one for that long, and any until there is
  // another event.
  void set_patience(Duration patience);

 private:
  void flush();
  Status open(const Endpoint& endpoint);

  EventLoop& loop_;
  std::optional<Endpoint> endpoint_;
  std::vector<std::unique_ptr<UdpSocket>> sockets_;
  std::function<void(ByteView)> loopback_ = [](ByteView) {};
  Receiver diversion_;
  bool broadcasts_ = false, is_batching_ = false;
};

}  // namespace bulkhead
