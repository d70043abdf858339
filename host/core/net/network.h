#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/core/events/event_loop.h"
#include "host/core/net/net_sim.h"
#include "host/core/net/pacer.h"
#include "shared/base/result.h"

namespace bulkhead {

class UdpSocket;

// The host's UDP sockets. What arrives becomes PacketEvents. While a journal is played there are none, and
// nothing leaves.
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
  const std::vector<Address>& addresses() const { return addresses_; }

  // Declares the net_sim cvars, and follows them.
  void allow_simulation(CvarTable& cvars) { sim_.emplace(loop_, cvars); }
  bool is_simulating() const { return !loop_.tape().is_playing() && sim_ && sim_->is_on(); }
  // For a packet that has come by another way than a socket.
  void receive(PacketEvent&& packet);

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

  // While it lives, the packets of a frame that was due at that time are kept. They then leave together, at
  // an even pace, and wait for that no more than `longest_hold`.
  class Batch {
   public:
    Batch(Network& network, Time due, Duration longest_hold)
        : network_(network), due_(due), longest_hold_(longest_hold) {
      network_.begin_batch();
    }
    ~Batch() { network_.end_batch(due_, longest_hold_); }
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

   private:
    Network& network_;
    Time due_;
    Duration longest_hold_;
  };

  // Lets the sockets that are open gather packets: a connectionless one for that long, and any until there is
  // another event.
  void set_patience(Duration patience);

 private:
  void begin_batch();
  void end_batch(Time due, Duration longest_hold);
  void flush();
  void transmit(const Address& to, ByteView packet);
  Status open(const Endpoint& endpoint);
  Result<std::vector<Address>> open_sockets(const Endpoint& endpoint);

  EventLoop& loop_;
  std::optional<Endpoint> endpoint_;
  std::vector<std::unique_ptr<UdpSocket>> sockets_;
  std::vector<Address> addresses_;
  std::optional<NetSim> sim_;
  std::function<void(ByteView)> loopback_ = [](ByteView) {};
  Receiver diversion_;
  Pacer pacer_;
  Round release_{loop_, [this](Time planned, bool) {
                   if (planned >= release_.due) flush();
                 }};
  bool broadcasts_ = false, is_batching_ = false;
};

}  // namespace bulkhead
