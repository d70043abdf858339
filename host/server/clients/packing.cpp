#include "host/server/clients/packing.h"

#include "shared/deflate/deflate.h"
#include "shared/protocol/server_messages.h"

namespace bulkhead {
namespace {

// Each of R1Q2's clients can unpack so much.
constexpr std::size_t kMostPlainInPacket = 4000;
constexpr std::size_t kStoringOverhead = 24;
constexpr double kMargin = 0.9;  // So that the first attempt mostly fits.

void pack_run(std::span<const Bytes> run, std::vector<Bytes>& packed) {
  Writer plain;
  for (const Bytes& message : run) plain.bytes(message);
  Bytes message = packed_message(deflated(plain.view()), plain.size());
  if (message.size() >= plain.size()) {
    packed.insert(packed.end(), run.begin(), run.end());
  } else if (message.size() <= kMaxPayload) {
    packed.push_back(std::move(message));
  } else {
    pack_run(run.first(run.size() / 2), packed);
    pack_run(run.subspan(run.size() / 2), packed);
  }
}

}  // namespace

std::vector<Bytes> pack_messages(std::span<const Bytes> messages) {
  std::vector<Bytes> packed;
  while (!messages.empty()) {
    std::size_t count = 0;
    for (std::size_t bytes = 0;
         count < messages.size() && bytes + messages[count].size() <= kMostPlainInPacket;)
      bytes += messages[count++].size();
    pack_run(messages.first(count), packed);
    messages = messages.subspan(count);
  }
  return packed;
}

Bytes Download::take_chunk(std::size_t room, const Dialect& dialect, bool may_work) {
  const ByteView rest = ByteView(*file).subspan(sent);
  const auto take = [&](std::size_t size) { return static_cast<int>((sent += size) * 100 / file->size()); };
  const auto plain_chunk = [&] {
    const ByteView chunk = rest.first(std::min(rest.size(), room - kDownloadHeadBytes));
    return download_message(chunk, take(chunk.size()));
  };
  const bool is_stream = packing == Packing::kOneStream;
  if (!is_stream && (packing == Packing::kNone || !may_work || rest.empty())) return plain_chunk();

  const std::size_t net = room - kPackedDownloadHeadBytes;
  const std::size_t stored = std::min(rest.size(), net - kStoringOverhead);
  const std::size_t most = std::min(rest.size(), is_stream ? 8 * room : kMostPlainInPacket);
  for (std::size_t size = may_work ? most : stored;;) {
    size = std::max(std::min(size, static_cast<std::size_t>(kMargin * ratio * static_cast<double>(net))),
                    stored);
    const Bytes chunk = deflated(rest.first(size), {!is_stream || size == rest.size(), !may_work});
    if (may_work) ratio = static_cast<double>(size) / static_cast<double>(chunk.size());
    if (!is_stream && ratio <= 1) return plain_chunk();
    if (chunk.size() <= net) return packed_download_message(chunk, size, take(size), dialect);
    may_work = may_work && size > stored;
  }
}

}  // namespace bulkhead
