// The layout is that of the Vorbis I specification, section 3.2.1.
#include "shared/media/vorbis_codebooks.h"

#include <bit>
#include <cmath>

#include "shared/media/bit_reader.h"

namespace bulkhead {
namespace {

constexpr std::uint32_t kMaxEntries = 1 << 16;  // In one codebook.
constexpr std::uint64_t kMaxValues = 1 << 21;   // Entries times dimensions, over all codebooks.

void skip_code_lengths(BitReader& in, std::uint32_t entries) {
  constexpr int kLengthBits = 5;
  if (const bool ordered = in.bit(); ordered) {
    in.skip(kLengthBits);
    for (std::uint32_t done = 0; done < entries && in.ok();)
      done += in.bits(static_cast<int>(std::bit_width(entries - done)));
    return;
  }
  const bool sparse = in.bit();
  for (std::uint32_t i = 0; i < entries && in.ok(); i++) {
    if (!sparse || in.bit()) in.skip(kLengthBits);
  }
}

// The greatest number whose power `dimensions` is at most `entries`.
std::uint64_t lattice_side(std::uint32_t entries, std::uint32_t dimensions) {
  // The half keeps rounding away from the exact powers.
  return static_cast<std::uint64_t>(std::pow(entries + 0.5, 1.0 / dimensions));
}

void skip_values(BitReader& in, std::uint32_t entries, std::uint32_t dimensions) {
  constexpr std::uint32_t kNone = 0, kLattice = 1;
  const std::uint32_t kind = in.bits(4);
  if (kind == kNone) return;
  in.skip(64);  // The least value and the step.
  const std::uint32_t value_bits = in.bits(4) + 1;
  in.skip(1);
  in.skip(value_bits *
          (kind == kLattice ? lattice_side(entries, dimensions) : std::uint64_t{entries} * dimensions));
}

}  // namespace

Status check_vorbis_codebooks(ByteView setup_header) {
  constexpr std::uint32_t kSignatureBits = 7 * 8, kCodebookSync = 0x564342;
  BitReader in(setup_header);
  in.skip(kSignatureBits);
  std::uint64_t values = 0;
  for (std::uint32_t left = in.bits(8) + 1; left > 0; left--) {
    const std::uint32_t sync = in.bits(24), dimensions = in.bits(16), entries = in.bits(24);
    if (sync != kCodebookSync || dimensions == 0) return fail("its codebooks are damaged");
    values += std::uint64_t{entries} * dimensions;
    if (entries > kMaxEntries || values > kMaxValues)
      return fail("its codebooks are too large; encode it again");
    skip_code_lengths(in, entries);
    skip_values(in, entries, dimensions);
  }
  return kOk;
}

}  // namespace bulkhead
