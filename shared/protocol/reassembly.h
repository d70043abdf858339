#pragma once

#include <optional>
#include <vector>

#include "shared/protocol/wire.h"

namespace bulkhead {

// Puts one message at a time together from its fragments, in whatever order they come. Whatever they claim,
// it holds at most kMaxMessage bytes.
class Reassembly {
 public:
  struct Fragment {
    std::uint32_t sequence;
    std::size_t offset;
    bool is_last;
    ByteView data;
  };

  // The message, if that has made it whole. It lasts until the next call.
  std::optional<ByteView> add(const Fragment& fragment);

 private:
  struct Part {
    std::size_t start, end;
  };

  std::uint32_t sequence_ = 0;
  Bytes message_;
  std::vector<Part> parts_;  // No two overlap.
  std::size_t filled_ = 0;
  bool has_end_ = false;
};

}  // namespace bulkhead
