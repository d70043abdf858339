#include "shared/protocol/netchan.h"

#include <stdexcept>

namespace bulkhead {
namespace {

constexpr std::uint32_t kTopBit = 1U << 31;

}  // namespace

std::optional<std::uint16_t> Netchan::qport_of(ByteView packet) {
  Reader in(packet);
  in.bytes(8);
  const auto qport = in.get<std::uint16_t>();
  return in.ok() ? std::optional(qport) : std::nullopt;
}

std::optional<Netchan::Incoming> Netchan::receive(ByteView packet) {
  Reader in(packet);
  const auto first = in.get<std::uint32_t>();
  const auto second = in.get<std::uint32_t>();
  if (!qport_) in.word();
  const std::uint32_t sequence = first & ~kTopBit;
  if (!in.ok() || sequence <= received_.sequence) return std::nullopt;

  if (((second & kTopBit) != 0) == block_parity_) {
    block_.clear();
    block_due_ = false;
  } else if ((second & ~kTopBit) > block_sent_in_) {
    block_due_ = !block_.empty();
  }

  const std::uint32_t lost = sequence - received_.sequence - 1;
  received_ = {sequence, received_.parity != ((first & kTopBit) != 0)};
  return Incoming{in.rest(), lost, second & ~kTopBit};
}

void Netchan::send_reliably(ByteView message) {
  if (message.size() > kMaxPayload) throw std::length_error("a reliable message is larger than a packet");
  if (message.empty()) return;
  if (waiting_.empty() || waiting_.back().size() + message.size() > kMaxPayload) waiting_.emplace_back();
  waiting_.back().insert(waiting_.back().end(), message.begin(), message.end());
  backlog_ += message.size();
}

void Netchan::clear_backlog() {
  waiting_.clear();
  backlog_ = 0;
}

std::size_t Netchan::reliable_due() {
  if (block_.empty() && !waiting_.empty()) {
    block_ = std::move(waiting_.front());
    waiting_.pop_front();
    backlog_ -= block_.size();
    block_parity_ = !block_parity_;
    block_due_ = true;
  }
  return block_due_ ? block_.size() : 0;
}

void Netchan::write_packet(Writer& packet, ByteView unreliable) {
  const std::size_t reliable = reliable_due();
  packet.truncate(0);
  packet.put(sequence_ | (reliable > 0 ? kTopBit : 0));
  packet.put(acknowledged_.sequence | (acknowledged_.parity ? kTopBit : 0));
  if (qport_) packet.put(*qport_);
  if (reliable > 0) {
    packet.bytes(block_);
    block_sent_in_ = sequence_;
    block_due_ = false;
  }
  if (reliable + unreliable.size() <= kMaxPayload) packet.bytes(unreliable);
  sequence_++;
}

}  // namespace bulkhead
