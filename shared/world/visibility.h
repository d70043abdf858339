#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "shared/base/bytes.h"
#include "shared/formats/bsp_file.h"

namespace bulkhead {

// A row has one bit for each cluster. This is false for a cluster that is out of range.
inline bool has_cluster(ByteView row, int cluster) {
  const std::size_t byte = static_cast<unsigned>(cluster) / 8;
  return cluster >= 0 && byte < row.size() && (row[byte] >> (cluster & 7) & 1) != 0;
}

// Whether the row has any cluster from `first` to `last`. Neither may be negative, unless first > last.
bool has_cluster_between(ByteView row, int first, int last);

// For each cluster, the row of clusters that can be seen from it (the PVS) or heard in it (the PHS). In a map
// that was compiled without visibility, those are all.
class ClusterRows {
 public:
  // A table up to this size is unpacked at once, which covers 4096 clusters. A larger one is unpacked a row
  // at a time, so it is not for several threads.
  static constexpr std::size_t kMaxUnpackedBytes = 2 << 20;

  ClusterRows(const bsp::File& file, std::uint32_t bsp::VisOffsets::*which);

  std::size_t row_bytes() const { return nothing_.size(); }

  // All zeros for a cluster that is out of range. Valid at least until the next call.
  ByteView row(int cluster) const;

 private:
  std::size_t cluster_count_;
  Bytes nothing_;
  Bytes unpacked_;  // All rows, or none.
  Bytes packed_;    // This and the offsets into it are kept only where the table is too large to unpack.
  std::vector<std::uint32_t> offsets_;
  mutable Bytes last_row_;
  mutable int last_cluster_ = -1;
};

}  // namespace bulkhead
