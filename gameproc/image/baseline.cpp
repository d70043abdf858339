#include "gameproc/image/baseline.h"
#include "shared/base/page.h"

#include <algorithm>

namespace bulkhead {
namespace {

constexpr std::size_t kMostPagesInARow = 256;

// Other variables on the page would bring padding or pointers along.
bool is_noise(Address start, std::size_t size) {
  for (std::size_t at = 0; at + sizeof(std::uint64_t) <= size; at += sizeof(std::uint64_t)) {
    const auto word = peek<std::uint64_t>(start + at);
    if (word >> 32 == 0 || word << 32 == 0 || looks_like_pointer(peek(start + at))) return false;
  }
  return true;
}

}  // namespace

Baseline::Baseline(std::span<const Segment> segments) {
  for (const Segment& segment : segments) {
    if (!segment.is_writable()) continue;
    Part& part = parts_.emplace_back(Part{segment, {}});
    std::size_t in_a_row = 0;
    for (std::size_t at = 0; at < segment.size; at += kPage) {
      const std::size_t size = std::min(kPage, segment.size - at);
      Page& page = part.pages.emplace_back();
      in_a_row = all_zero(segment.start + at, size) ? 0 : in_a_row + 1;
      if (in_a_row > kMostPagesInARow && is_noise(segment.start + at, size)) {
        page.hash = hash_at(segment.start + at, size);
      } else if (in_a_row > 0) {
        page.bytes.resize(size);
        copy_bytes(reinterpret_cast<Address>(page.bytes.data()), segment.start + at, size);
      }
    }
  }
}

bool Baseline::unchanged(Address start, std::size_t size) const {
  const auto part = std::ranges::find_if(parts_, [&](const Part& each) { return each.segment.holds(start); });
  if (part == parts_.end()) return true;
  const Segment& segment = part->segment;
  const std::size_t end = std::min(start - segment.start + size, segment.size);
  for (std::size_t at = start - segment.start, length = 0; at < end; at += length) {
    const Page& page = part->pages[at / kPage];
    const std::size_t within = at % kPage, first = at - within;
    length = std::min(kPage - within, end - at);
    if (page.hash != 0 && !page.still_matches)
      page.still_matches = page.hash == hash_at(segment.start + first, std::min(kPage, segment.size - first));
    const bool same =
        page.hash != 0 ? *page.still_matches
        : page.bytes.empty()
            ? all_zero(segment.start + at, length)
            : same_bytes(segment.start + at, reinterpret_cast<Address>(&page.bytes[within]), length);
    if (!same) return false;
  }
  return true;
}

}  // namespace bulkhead
