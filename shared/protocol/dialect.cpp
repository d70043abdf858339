#include "shared/protocol/dialect.h"

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kOldestR1q2 = 1903, kNewestR1q2 = 1905;
constexpr int kOldestQ2pro = 1015, kUnusedQ2pro = 1016, kNewestQ2pro = 1024;
constexpr int kSmallestPayload = 512;

}  // namespace

Dialect Dialect::newest(int version) {
  if (version == kQ2pro) return {kQ2pro, kNewestQ2pro, true, true};
  return version == kR1q2 ? Dialect{kR1q2, kNewestR1q2, false, true} : Dialect();
}

std::string Dialect::options() const {
  const std::string own = is_q2pro()
                              ? fmt::format(" {} {:d} {:d} {}", payload, has_fragments, has_zlib, revision)
                          : is_r1q2() ? fmt::format(" {} {}", payload, revision)
                                      : "";
  return has_extensions ? fmt::format("{} {}", own, kExtensionWord) : own;
}

std::string Dialect::confirmation() const {
  const std::string own = is_q2pro() ? fmt::format(" nc={:d}", has_fragments) : "";
  return has_extensions ? fmt::format("{} {}", own, kExtensionWord) : own;
}

Result<Dialect> Dialect::agree(int version, std::span<const std::string> options) {
  if (version < kOriginal || version > kQ2pro)
    return fail("Unsupported protocol version: this server speaks 34, 35 and 36.");
  const auto option = [&](std::size_t place, int otherwise) {
    return place < options.size() ? parse_number<int>(options[place]).value_or(otherwise) : otherwise;
  };
  Dialect dialect = newest(version);
  dialect.has_extensions = !options.empty() && options.back() == kExtensionWord;
  if (dialect.is_r1q2()) dialect.revision = std::clamp(option(1, 0), kOldestR1q2, kNewestR1q2);
  if (!dialect.is_q2pro()) return dialect;

  dialect.has_fragments = option(1, 1) != 0;
  dialect.has_zlib = option(2, 1) != 0;
  dialect.revision = std::clamp(option(3, 0), kOldestQ2pro, kNewestQ2pro);
  if (dialect.revision == kUnusedQ2pro) dialect.revision = kOldestQ2pro;
  // Without fragments, a mod's longest message needs the whole of a packet. 0 asks for the most.
  if (const int payload = option(0, 0); dialect.has_fragments && payload > 0)
    dialect.payload = std::clamp<std::size_t>(payload, kSmallestPayload, kMaxPayload);
  return dialect;
}

}  // namespace bulkhead
