#include "host/client/download/in_band.h"

#include <algorithm>

#include "shared/protocol/server_reader.h"

namespace bulkhead {

void InBandFetcher::start(std::unique_ptr<Transfer> transfer, Time now) {
  transfer_ = std::move(transfer);
  inflater_ = {};
  requested_ = false;
  request_if_free(now);
}

void InBandFetcher::request_if_free(Time now) {
  if (requested_ || unanswered_) return;
  requested_ = true;
  ask("download " + transfer_->need().name);
  asked_at_ = now;
}

void InBandFetcher::ask(std::string_view command) {
  unanswered_ = true;
  asked_at_.reset();
  send_(command);
}

void InBandFetcher::take(const svc::Download& chunk) {
  unanswered_ = false;
  if (!transfer_ || !requested_ || !transfer_->running()) return;
  if (chunk.refused) return transfer_->end(Transfer::State::kRefused, "the server does not offer it");

  constexpr std::size_t kMostFromChunk = 4 << 20;
  const Result<Bytes> plain = chunk.is_packed ? inflater_.take(chunk.data, kMostFromChunk) : Bytes();
  if (!plain)
    return transfer_->end(Transfer::State::kRefused, "a part from the server " + plain.error().message);
  transfer_->append(chunk.is_packed ? *plain : chunk.data);
  if (chunk.percent == 100 && !inflater_.is_between_streams())
    return transfer_->end(Transfer::State::kRefused, "the server's compressed data is cut short");
  transfer_->set_fraction(static_cast<float>(std::clamp(chunk.percent, 0, 100)) / 100);
  if (chunk.percent == 100) return transfer_->end(Transfer::State::kWhole);
  if (chunk.data.empty()) return transfer_->end(Transfer::State::kRefused, "the server sent an empty part");
  if (transfer_->running()) ask("nextdl");
}

std::unique_ptr<Transfer> InBandFetcher::advance(Time now, Duration patience) {
  if (!transfer_) return nullptr;
  request_if_free(now);
  if (!asked_at_) asked_at_ = now;
  if (unanswered_ && now - *asked_at_ >= patience)
    transfer_->end(Transfer::State::kBroken, "the server has stopped answering");
  return transfer_->running() ? nullptr : std::move(transfer_);
}

}  // namespace bulkhead
