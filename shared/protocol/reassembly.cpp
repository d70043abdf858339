#include "shared/protocol/reassembly.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMostParts = 128;
// A fragment from further back than this is no straggler: the message at hand had a false number.
constexpr std::uint32_t kLongestOvertaking = 8;

}  // namespace

std::optional<ByteView> Reassembly::add(const Fragment& fragment) {
  if (fragment.sequence != sequence_) {
    if (sequence_ - fragment.sequence <= kLongestOvertaking) return std::nullopt;
    sequence_ = fragment.sequence;
    message_.clear();
    parts_.clear();
    filled_ = 0;
    has_end_ = false;
  }

  const Part part{fragment.offset, fragment.offset + fragment.data.size()};
  const auto overlaps = [&](const Part& other) { return part.start < other.end && other.start < part.end; };
  if (part.end > (has_end_ ? message_.size() : kMaxMessage) ||
      (fragment.is_last && part.end < message_.size()) || parts_.size() == kMostParts ||
      std::ranges::any_of(parts_, overlaps))
    return std::nullopt;

  message_.reserve(kMaxMessage);
  message_.resize(std::max(message_.size(), part.end));
  std::ranges::copy(fragment.data, message_.data() + part.start);
  parts_.push_back(part);
  filled_ += fragment.data.size();
  has_end_ = has_end_ || fragment.is_last;
  return has_end_ && filled_ == message_.size() ? std::optional<ByteView>(message_) : std::nullopt;
}

}  // namespace bulkhead
