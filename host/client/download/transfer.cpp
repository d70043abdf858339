#include "host/client/download/transfer.h"

#include <utility>

#include "host/client/download/allowed_files.h"

namespace bulkhead {
namespace {

constexpr std::uint64_t kMaxListBytes = 1 << 20;

}  // namespace

Transfer::Transfer(Need need, std::string game_folder, const DownloadSettings& settings, DownloadTally& tally)
    : need_(std::move(need)), file_(std::move(game_folder)), settings_(settings), tally_(tally) {}

void Transfer::expect(std::uint64_t size) {
  const auto reject = [&](std::string_view what, const Cvar& limit) {
    end(State::kRejected,
        fmt::format("{} more than {} MiB; raise {} to allow it", what, limit.integer(), limit.name));
  };
  if (need_.kind == Need::Kind::kList && size > kMaxListBytes) {
    end(State::kRejected, fmt::format("a list may have {} bytes", kMaxListBytes));
  } else if (size > mebibytes(settings_.max_file)) {
    reject("it has", settings_.max_file);
  } else if (size > size_ && tally_.bytes + (size - size_) > mebibytes(settings_.max_total)) {
    reject("with it, this server would have sent", settings_.max_total);
  }
}

void Transfer::append(ByteView bytes) {
  expect(size_ + bytes.size());
  if (!running()) return;
  size_ += bytes.size();
  tally_.bytes += bytes.size();
  if (const Status stored = file_.append(bytes); !stored) end(State::kRejected, stored.error().message);
}

void Transfer::end(State state, std::string cause) {
  if (!running()) return;
  if (state == State::kWhole && size_ == 0) return end(State::kRefused, "the server's copy is empty");
  state_ = state;
  cause_ = std::move(cause);
}

}  // namespace bulkhead
