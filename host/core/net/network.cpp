#include "host/core/net/network.h"

#include <netdb.h>

#include <cstring>

#include "host/core/net/bind.h"
#include "host/core/net/udp_socket.h"

namespace bulkhead {
namespace {

// One address of each family at most, IPv4's first.
Result<std::vector<Address>> resolve(std::string host) {
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  std::vector<Address> addresses;
  int failure = 0;
  for (const int family : {AF_INET, AF_INET6}) {
    addrinfo wanted{};
    wanted.ai_flags = AI_PASSIVE;
    wanted.ai_family = family;
    wanted.ai_socktype = SOCK_DGRAM;
    addrinfo* found = nullptr;
    failure = getaddrinfo(host.empty() ? nullptr : host.c_str(), "0", &wanted, &found);
    if (failure != 0) continue;
    SocketAddress first{.v6 = {}};
    std::memcpy(&first, found->ai_addr, std::min<std::size_t>(found->ai_addrlen, sizeof first));
    addresses.push_back(address_of(first));
    freeaddrinfo(found);
  }
  if (addresses.empty())
    return fail("cannot listen on \"{}\": {}; check the cvar ip", host, gai_strerror(failure));
  return addresses;
}

}  // namespace

Network::Network(EventLoop& loop) : loop_(loop) {}

Network::~Network() { flush(); }

Status Network::listen(const Endpoint& endpoint) {
  if (is_diverted()) return kOk;
  const std::optional<Endpoint> before = endpoint_;
  const std::uint16_t port = before ? addresses_.front().port : 0;  // The system may have chosen it.
  Status opened = open(endpoint);
  if (opened || !before) return opened;
  if (!open({before->host, port})) return fail("{}; nor where it did before", opened.error().message);
  endpoint_ = before;
  return opened;
}

void Network::close() {
  flush();
  sockets_.clear();
  addresses_.clear();
  endpoint_.reset();
}

Status Network::open(const Endpoint& endpoint) {
  close();  // The new address may overlap the old.
  Result<std::vector<Address>> opened =
      loop_.tape().observe(Tape::Subject::kSockets, [&] { return open_sockets(endpoint); });
  if (!opened || opened->empty()) return opened ? fail("the journal has no socket here") : opened.error();
  addresses_ = std::move(*opened);
  endpoint_ = endpoint;
  if (broadcasts_) allow_broadcast();
  return kOk;
}

Result<std::vector<Address>> Network::open_sockets(const Endpoint& endpoint) {
  std::vector<Address> opened;
  if (loop_.tape().is_playing()) return opened;
  const Result<std::vector<Address>> addresses = resolve(endpoint.host);
  if (!addresses) return addresses.error();

  for (Address address : *addresses) {
    address.port = sockets_.empty() ? endpoint.port : sockets_.front()->address().port;
    kj::AutoCloseFd fd = bind_socket(address);
    const int reason = errno;
    if (fd.get() >= 0) {
      sockets_.push_back(std::make_unique<UdpSocket>(
          loop_, std::move(fd), [this](PacketEvent&& packet) { receive(std::move(packet)); }));
      opened.push_back(sockets_.back()->address());
    } else if (sockets_.empty() || (reason != EAFNOSUPPORT && reason != EADDRNOTAVAIL)) {  // IPv6 may be off.
      sockets_.clear();
      return fail("cannot listen on {}: {}; check the cvars ip and port", address.text(),
                  std::strerror(reason));
    }
  }
  return opened;
}

void Network::allow_broadcast() {
  broadcasts_ = true;
  for (const auto& socket : sockets_) socket->allow_broadcast();
}

void Network::receive(PacketEvent&& packet) {
  if (!is_simulating()) return loop_.push(std::move(packet));
  sim_->pass([this, packet = std::move(packet)] { loop_.push(packet); });
}

void Network::send(const Address& to, ByteView packet) {
  loop_.tape().check(Tape::Subject::kPacket, packet, to);
  if (!is_simulating()) return transmit(to, packet);
  sim_->pass([this, to, copy = Datagram(packet)] { transmit(to, copy); });
}

void Network::transmit(const Address& to, ByteView packet) {
  if (is_diverted()) return diversion_(to, packet);
  if (to.is_loopback()) return loopback_(packet);
  for (const auto& socket : sockets_) {
    if (socket->address().is_v4() == to.is_v4()) socket->queue(to, packet);
  }
  if (!is_batching_) flush();
}

void Network::begin_batch() {
  flush();
  is_batching_ = true;
}

void Network::end_batch(Time due, Duration longest_hold) {
  if (longest_hold == Duration::zero() || sockets_.empty()) return flush();
  const Time now = std::chrono::steady_clock::now();
  release_.due = pacer_.release(due, now, longest_hold);
  if (release_.due <= now) flush();
}

void Network::flush() {
  release_.due = kNever;
  is_batching_ = false;
  for (const auto& socket : sockets_) socket->flush();
}

void Network::set_patience(Duration patience) {
  // A packet that had waited for the frame would begin its simulated way only then, and miss it.
  if (is_simulating()) patience = {};
  for (const auto& socket : sockets_) socket->set_patience(patience);
}

}  // namespace bulkhead
