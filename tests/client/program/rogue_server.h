#pragma once

#include <kj/io.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "shared/protocol/client_messages.h"
#include "shared/protocol/netchan.h"
#include "shared/protocol/server_messages.h"

namespace bulkhead::testing {

// A server on loopback that admits one client and stuffs it anything, which bulkhead-server would not.
class RogueServer {
 public:
  RogueServer() {
    peer_.sin_family = AF_INET;
    peer_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (bind(socket_, peer(), peer_size_) != 0 || getsockname(socket_, peer(), &peer_size_) != 0)
      throw std::runtime_error("cannot open a port");
    address_ = "127.0.0.1:" + std::to_string(ntohs(peer_.sin_port));
  }

  const std::string& address() const { return address_; }
  // The client's commands, userinfo and connectionless packets, a line for each.
  const std::string& heard() const { return heard_; }

  void stuff(const std::string& line) { channel_.send_reliably(stuff_text_message(line + "\n")); }

  void pump() {
    Bytes packet(kMaxPacket);
    for (ssize_t size = 0;
         (size = recvfrom(socket_, packet.data(), packet.size(), 0, peer(), &peer_size_)) > 0;)
      answer(ByteView(packet).first(size));
  }

 private:
  sockaddr* peer() { return reinterpret_cast<sockaddr*>(&peer_); }
  void send(ByteView packet) { sendto(socket_, packet.data(), packet.size(), 0, peer(), peer_size_); }

  void answer(ByteView packet) {
    if (const std::string_view text = as_text(packet); text.starts_with(kConnectionless)) {
      heard_ += std::string(text.substr(kConnectionless.size())) + "\n";
      return send(as_bytes(std::string(kConnectionless) +
                           (text.ends_with("getchallenge\n") ? "challenge 1" : "client_connect")));
    }
    const std::optional<Netchan::Incoming> incoming = channel_.receive(packet);
    for (Reader in(incoming ? incoming->payload : ByteView()); !in.at_end();) {
      const ClientMessage message = read_client_message(in).value();
      if (const auto* command = std::get_if<CommandMessage>(&message))
        heard_ += std::string(command->text) + "\n";
      if (const auto* user = std::get_if<UserinfoMessage>(&message)) heard_ += std::string(user->info) + "\n";
    }
    channel_.acknowledge(channel_.received());
    Writer out;
    channel_.write_packet(out, {});
    send(out.view());
  }

  kj::AutoCloseFd socket_{socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
  sockaddr_in peer_{};
  socklen_t peer_size_ = sizeof peer_;
  Netchan channel_{Netchan::End::kServer};
  std::string address_, heard_;
};

}  // namespace bulkhead::testing
