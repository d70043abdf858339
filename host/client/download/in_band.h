// Downloads over the game's own connection. `download NAME` and then each `nextdl` is answered by one chunk.
//
// A chunk does not say which file it is of. So no request is sent while an earlier one is unanswered, even if
// that file has been given up: its late answer would be taken for the start of the next.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "host/client/download/transfer.h"
#include "shared/base/time.h"
#include "shared/deflate/deflate.h"

namespace bulkhead {

namespace svc {
struct Download;
}

class InBandFetcher {
 public:
  explicit InBandFetcher(std::function<void(std::string_view)> send_command)
      : send_(std::move(send_command)) {}

  // Only while there is no current one.
  void start(std::unique_ptr<Transfer> transfer, Time now);
  void take(const svc::Download& chunk);
  // Hands back the current transfer once it has ended.
  std::unique_ptr<Transfer> advance(Time now, Duration patience);
  void cancel() { transfer_.reset(); }
  // The server has begun a level, after any answer that it was going to give.
  void expect_no_answer() { unanswered_ = false; }

  const Transfer* current() const { return transfer_.get(); }

 private:
  void request_if_free(Time now);
  void ask(std::string_view command);

  std::function<void(std::string_view)> send_;
  std::unique_ptr<Transfer> transfer_;
  Inflater inflater_;
  bool requested_ = false;  // The current file has been.
  bool unanswered_ = false;
  std::optional<Time> asked_at_;  // For a `nextdl`, set by the advance() that follows it.
};

}  // namespace bulkhead
