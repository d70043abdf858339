#include "shared/protocol/netchan.h"

#include <stdexcept>

namespace bulkhead {
namespace {

constexpr std::uint32_t kTopBit = 1U << 31, kFragmentBit = 1U << 30;
constexpr int kMoreFragments = 0x8000;
constexpr std::size_t kSequenceBytes = 8;
// Where a fifth of all packets are lost, one in six blocks of the larger size still arrives.
constexpr std::size_t kFirstBlockPackets = 4, kMostBlockPackets = 8;

}  // namespace

Netchan::Netchan(End end, std::uint16_t qport, const Dialect& dialect)
    : end_(end),
      dialect_(dialect),
      qport_(qport),
      block_packets_(dialect.has_fragments ? kFirstBlockPackets : 1) {}

bool Netchan::is_named_in(ByteView packet) const {
  const std::size_t size = dialect_.qport_bytes(qport_);
  return packet.size() >= kSequenceBytes + size &&
         std::memcmp(packet.data() + kSequenceBytes, &qport_, size) == 0;
}

std::uint32_t Netchan::sequence_in(std::uint32_t word) const {
  return word & ((dialect_.has_fragments ? kFragmentBit : kTopBit) - 1);
}

std::uint32_t Netchan::lead_of(ByteView packet) const {
  return sequence_in(Reader(packet).get<std::uint32_t>()) - received_.sequence;
}

std::optional<Netchan::Incoming> Netchan::receive(ByteView packet) {
  Reader in(packet);
  const auto first = in.get<std::uint32_t>();
  const auto second = in.get<std::uint32_t>();
  if (end_ == End::kServer) in.bytes(dialect_.qport_bytes(qport_));
  const bool is_fragment = dialect_.has_fragments && (first & kFragmentBit) != 0;
  const std::size_t place = is_fragment ? in.word() : 0;
  const std::uint32_t sequence = sequence_in(first);
  if (!in.ok() || sequence <= received_.sequence) return std::nullopt;

  const std::optional<ByteView> payload =
      is_fragment ? reassembly_.add({sequence, place % kMoreFragments, place < kMoreFragments, in.rest()})
                  : in.rest();
  if (!payload) return std::nullopt;
  take_receipt({sequence_in(second), (second & kTopBit) != 0});
  const std::uint32_t lost = sequence - received_.sequence - 1;
  received_ = {sequence, received_.parity != ((first & kTopBit) != 0)};
  return Incoming{*payload, lost, sequence_in(second)};
}

// Late packets are refused, so a block that a later packet has overtaken never arrives, and may be cut
// afresh.
void Netchan::take_receipt(Receipt receipt) {
  if (block_parcels_ == 0) return;
  if (receipt.parity == block_parity_) {
    if (dialect_.has_fragments && 2 * block_bytes_ > block_room())
      block_packets_ = std::min(2 * block_packets_, kMostBlockPackets);
    for (; block_parcels_ > 0; block_parcels_--) parcels_.pop_front();
    backlog_ -= block_bytes_;
    block_due_ = false;
  } else if (receipt.sequence > block_sent_in_ && !block_due_) {
    block_packets_ = std::max<std::size_t>(block_packets_ / 2, 1);
    fill_block();
    block_was_lost_ = true;
  }
}

void Netchan::fill_block() {
  block_parcels_ = block_bytes_ = 0;
  do {
    block_bytes_ += parcels_[block_parcels_++].size();
  } while (dialect_.has_fragments && block_parcels_ < parcels_.size() &&
           block_bytes_ + parcels_[block_parcels_].size() <= block_room());
  block_due_ = true;
}

void Netchan::send_reliably(ByteView message) {
  if (message.size() > dialect_.largest_message()) throw std::length_error("a reliable message is too large");
  if (message.empty()) return;
  if (parcels_.size() == block_parcels_ || parcels_.back().size() + message.size() > dialect_.payload)
    parcels_.emplace_back();
  parcels_.back().insert(parcels_.back().end(), message.begin(), message.end());
  backlog_ += message.size();
}

void Netchan::clear_backlog() {
  parcels_.resize(block_parcels_);
  backlog_ = block_parcels_ > 0 ? block_bytes_ : 0;
}

std::size_t Netchan::reliable_due() {
  if (block_parcels_ == 0 && !parcels_.empty()) {
    block_parity_ = !block_parity_;
    block_was_lost_ = false;
    fill_block();
  }
  return block_due_ ? block_bytes_ : 0;
}

void Netchan::write_header(Writer& packet, std::uint32_t first_word) const {
  packet.truncate(0);
  packet.put(first_word);
  packet.put(acknowledged_.sequence | (acknowledged_.parity ? kTopBit : 0));
  if (end_ == End::kServer) return;
  packet.put(qport_);
  packet.truncate(kSequenceBytes + dialect_.qport_bytes(qport_));
}

void Netchan::write_packet(Writer& packet, ByteView unreliable) {
  const std::size_t reliable = reliable_due();
  if (reliable + unreliable.size() > dialect_.largest_message()) unreliable = {};
  const bool is_split = reliable + unreliable.size() > dialect_.payload;
  outgoing_word_ = sequence_ | (reliable > 0 ? kTopBit : 0);
  outgoing_.truncate(outgoing_sent_ = 0);
  sends_twice_ = block_was_lost_ && reliable > block_room();
  write_header(packet, outgoing_word_);

  Writer& body = is_split ? outgoing_ : packet;
  if (reliable > 0) {
    for (std::size_t i = 0; i < block_parcels_; i++) body.bytes(parcels_[i]);
    block_sent_in_ = sequence_;
    block_due_ = false;
  }
  body.bytes(unreliable);
  sequence_++;
  write_fragment(packet);
}

bool Netchan::write_fragment(Writer& packet) {
  const ByteView rest = outgoing_.view().subspan(outgoing_sent_);
  if (rest.empty()) return false;
  write_header(packet, outgoing_word_ | kFragmentBit);
  const std::size_t size = std::min({rest.size(), dialect_.payload, kMaxPacket - packet.size() - 2});
  packet.word(static_cast<int>(outgoing_sent_) | (size < rest.size() ? kMoreFragments : 0));
  packet.bytes(rest.first(size));
  is_repeating_ = sends_twice_ && !is_repeating_;
  if (!is_repeating_) outgoing_sent_ += size;
  return true;
}

}  // namespace bulkhead
