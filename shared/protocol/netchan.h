// A connection over UDP. Each packet starts with:
//
//   31 bits  sequence number; where there are fragments 30, and 1 that says that this is one
//    1 bit   a reliable block follows
//   31 bits  the last sequence number that the sender acknowledges
//    1 bit   the parity of the reliable blocks that it had received by then
//   16 bits  from a client only: its qport, which names it even if a router changes its port; in later
//   protocols 8
//            bits, or none if it is 0
//   16 bits  in a fragment only: 15 of its offset in the message, and 1 that says that more follow
//
// Then comes the reliable block, if any, and then unreliable data; the receiver cannot tell them apart. One
// block is in flight at a time. It is sent again when a later packet is acknowledged with the parity still
// unchanged.
//
// A message's fragments share one sequence number, and the loss of any loses all. So blocks grow while they
// arrive, and one that has been lost is sent again in smaller parts. If it is a single message, each of its
// fragments is then sent twice.
#pragma once

#include <deque>
#include <optional>

#include "shared/protocol/dialect.h"
#include "shared/protocol/reassembly.h"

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

  enum class End { kServer, kClient };

  explicit Netchan(End end, std::uint16_t qport = 0, const Dialect& dialect = {});

  const Dialect& dialect() const { return dialect_; }
  // Whether a packet from a client bears this connection's qport.
  bool is_named_in(ByteView packet) const;
  // How far that packet is ahead of the last that was received.
  std::uint32_t lead_of(ByteView packet) const;

  // None for a packet that is cut short, late or repeated, and for a fragment that completes no message. The
  // payload lasts until the next call.
  std::optional<Incoming> receive(ByteView packet);

  // Receiving does not acknowledge: a client predicts from the acknowledgement, so the server gives it only
  // together with a frame that shows those moves. A receipt older than the last is ignored: its parity could
  // pass for the acknowledgement of the next block.
  Receipt received() const { return received_; }
  void acknowledge(Receipt receipt) {
    if (receipt.sequence > acknowledged_.sequence) acknowledged_ = receipt;
  }

  // A message of at most the dialect's largest size. It is never split between blocks.
  void send_reliably(ByteView message);
  std::size_t backlog() const { return backlog_; }
  // Keeps only the block that is in flight.
  void clear_backlog();
  // The size up to which blocks are filled now.
  std::size_t block_room() const { return block_packets_ * dialect_.payload; }

  // The size of the reliable block that the next packet will carry.
  std::size_t reliable_due();

  std::uint32_t next_sequence() const { return sequence_; }
  // The next packet, or its first fragment. `unreliable` is left out if it does not fit beside the reliable
  // block.
  void write_packet(Writer& packet, ByteView unreliable);
  // Each of the other fragments. False if there is none.
  bool write_fragment(Writer& packet);

 private:
  std::uint32_t sequence_in(std::uint32_t word) const;
  void take_receipt(Receipt receipt);
  void fill_block();
  void write_header(Writer& packet, std::uint32_t first_word) const;

  End end_;
  Dialect dialect_;
  std::uint16_t qport_;
  std::uint32_t sequence_ = 1;
  Receipt received_, acknowledged_;
  Reassembly reassembly_;

  std::deque<Bytes> parcels_;  // Whole messages, up to a packet's worth in each. The first few are the block.
  std::size_t backlog_ = 0, block_parcels_ = 0, block_bytes_ = 0, block_packets_;
  bool block_parity_ = false;
  bool block_due_ = false, block_was_lost_ = false;
  std::uint32_t block_sent_in_ = 0;

  Writer outgoing_;  // The message that is going in fragments.
  std::size_t outgoing_sent_ = 0;
  std::uint32_t outgoing_word_ = 0;
  bool sends_twice_ = false, is_repeating_ = false;
};

}  // namespace bulkhead
