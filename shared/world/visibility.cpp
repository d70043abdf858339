#include "shared/world/visibility.h"

#include <algorithm>

#include "shared/base/prefault.h"

namespace bulkhead {
namespace {

constexpr std::uint8_t kAllVisible = 0xff;

// As in the real engines, a run of zeros may overshoot the row. What the data fails to cover is visible.
void unpack(ByteView packed, std::span<std::uint8_t> row) {
  // No sound row takes more, whereas empty runs could go on to the end of the lump.
  packed = packed.first(std::min(packed.size(), 2 * row.size()));
  auto out = row.begin();
  for (auto in = packed.begin(); in != packed.end() && out != row.end(); ++in) {
    if (*in != 0) {
      *out++ = *in;
    } else if (in + 1 != packed.end()) {
      out = std::fill_n(out, std::min<std::ptrdiff_t>(*++in, row.end() - out), 0);
    }
  }
  std::fill(out, row.end(), kAllVisible);
}

}  // namespace

bool has_cluster_between(ByteView row, int first, int last) {
  if (first > last) return false;
  const std::size_t first_byte = first / 8;
  const std::size_t last_byte = last / 8;
  for (std::size_t byte = first_byte; byte <= last_byte && byte < row.size(); ++byte) {
    unsigned bits = row[byte];
    if (byte == first_byte) bits &= 0xffU << first % 8;
    if (byte == last_byte) bits &= 0xffU >> (7 - last % 8);
    if (bits != 0) return true;
  }
  return false;
}

ClusterRows::ClusterRows(const bsp::File& file, std::uint32_t bsp::VisOffsets::*which)
    : cluster_count_(file.cluster_count),
      nothing_((cluster_count_ + 7) / 8),
      last_row_(row_bytes(), kAllVisible) {
  const std::size_t table_bytes = file.vis_offsets.size() * row_bytes();
  if (table_bytes > kMaxUnpackedBytes) {
    packed_.assign(file.visibility.begin(), file.visibility.end());
    for (const bsp::VisOffsets& offsets : file.vis_offsets) offsets_.push_back(offsets.*which);
    return;
  }
  reserve_to_fill(unpacked_, table_bytes);
  unpacked_.resize(table_bytes);
  for (std::size_t cluster = 0; cluster < file.vis_offsets.size(); ++cluster) {
    unpack(file.visibility.subspan(file.vis_offsets[cluster].*which),
           std::span(unpacked_).subspan(cluster * row_bytes(), row_bytes()));
  }
}

ByteView ClusterRows::row(int cluster) const {
  if (cluster < 0 || static_cast<std::size_t>(cluster) >= cluster_count_) return nothing_;
  if (!unpacked_.empty()) return ByteView(unpacked_).subspan(cluster * row_bytes(), row_bytes());
  if (!packed_.empty() && cluster != last_cluster_) {
    unpack(ByteView(packed_).subspan(offsets_[cluster]), last_row_);
    last_cluster_ = cluster;
  }
  return last_row_;
}

}  // namespace bulkhead
