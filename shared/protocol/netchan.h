// A connection over UDP. Each packet starts with:
//
//   31 bits  sequence number
//    1 bit   a reliable block follows
//   31 bits  the last sequence number that the sender acknowledges
//    1 bit   the parity of the reliable blocks that it had received by then
//   16 bits  from a client only: its qport, which names it even if a router changes its port
//
// Then comes the reliable block, if any, and then unreliable data; the receiver cannot tell them apart. One
// block is in flight at a time. It is sent again when a later packet is acknowledged with the parity still
// unchanged.
#pragma once

#include <deque>
#include <optional>

#include "shared/protocol/wire.h"

namespace bulkhead {

// A packet that starts with this belongs to no connection, and holds a line of text.
inline constexpr std::string_view kConnectionless = "\xff\xff\xff\xff";

class Netchan {
 public:
  // What has been received, as a header tells it.
  struct Receipt {
    std::uint32_t sequence = 0;
    bool parity = false;
  };

  struct Incoming {
    ByteView payload;
    std::uint32_t lost;          // Packets missing just before this one.
    std::uint32_t acknowledged;  // The last of ours that the sender acknowledges.
  };

  // The server's end.
  Netchan() = default;
  // A client's end.
  explicit Netchan(std::uint16_t qport) : qport_(qport) {}

  // Of a packet from a client.
  static std::optional<std::uint16_t> qport_of(ByteView packet);

  // None for a packet that is cut short, late or repeated.
  std::optional<Incoming> receive(ByteView packet);

  // Receiving does not acknowledge: a client predicts from the acknowledgement, so the server gives it only
  // together with a frame that shows those moves. A receipt older than the last is ignored: its parity could
  // pass for the acknowledgement of the next block.
  Receipt received() const { return received_; }
  void acknowledge(Receipt receipt) {
    if (receipt.sequence > acknowledged_.sequence) acknowledged_ = receipt;
  }

  // A message of at most kMaxPayload bytes. It is never split between packets.
  void send_reliably(ByteView message);
  std::size_t backlog() const { return backlog_ + block_.size(); }
  void clear_backlog();

  // The size of the reliable block that the next packet will carry.
  std::size_t reliable_due();

  std::uint32_t next_sequence() const { return sequence_; }
  // The next packet. `unreliable` is left out if it does not fit beside the reliable block.
  void write_packet(Writer& packet, ByteView unreliable);

 private:
  std::optional<std::uint16_t> qport_;
  std::uint32_t sequence_ = 1;
  Receipt received_, acknowledged_;

  std::deque<Bytes> waiting_;
  std::size_t backlog_ = 0;
  Bytes block_;
  bool block_parity_ = false;
  bool block_due_ = false;
  std::uint32_t block_sent_in_ = 0;
};

}  // namespace bulkhead
