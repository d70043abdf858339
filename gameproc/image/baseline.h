#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gameproc/image/segments.h"

namespace bulkhead {

// What a library's variables held at one moment.
class Baseline {
 public:
  Baseline() = default;
  explicit Baseline(std::span<const Segment> segments);

  // Whether those bytes are as they were. Constants always are. Past the first megabyte of random bytes, such
  // as a generator's table, a change counts for its whole page, and the first answer stands.
  bool unchanged(Address start, std::size_t size) const;

 private:
  struct Page {
    std::vector<std::byte> bytes;  // Empty if they were zeros, or if there is only their hash.
    std::uint64_t hash = 0;
    mutable std::optional<bool> still_matches{};
  };

  struct Part {
    Segment segment;
    std::vector<Page> pages;
  };

  std::vector<Part> parts_;
};

}  // namespace bulkhead
