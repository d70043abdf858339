#pragma once

#include <cstdint>
#include <string>

#include "host/client/download/download_settings.h"
#include "host/client/download/draft_file.h"
#include "host/client/download/needs.h"

namespace bulkhead {

// What one visit to a server has used up, whether or not the files were kept.
struct DownloadTally {
  std::uint64_t bytes = 0;
  std::size_t requests = 0, archives = 0;
};

// One file on its way, by either road. Bytes are counted as they are stored, so that neither a stated length
// nor compression gets around a limit.
class Transfer {
 public:
  enum class State {
    kRunning,
    kWhole,
    kRefused,   // The other side has not got it, or will not give it.
    kBroken,    // The other side is gone or silent.
    kRejected,  // It is past a limit, or cannot be stored.
  };

  Transfer(Need need, std::string game_folder, const DownloadSettings& settings, DownloadTally& tally);

  // Ends the transfer if that fails.
  void append(ByteView bytes);
  // Ends the transfer if a file of this size would be past a limit.
  void expect(std::uint64_t size);
  // Only the first ending counts.
  void end(State state, std::string cause = "");
  void set_fraction(float fraction) { fraction_ = fraction; }

  const Need& need() const { return need_; }
  bool running() const { return state_ == State::kRunning; }
  State state() const { return state_; }
  const std::string& cause() const { return cause_; }
  std::uint64_t size() const { return size_; }
  float fraction() const { return fraction_; }
  DraftFile& file() { return file_; }

 private:
  Need need_;
  DraftFile file_;
  const DownloadSettings& settings_;
  DownloadTally& tally_;
  State state_ = State::kRunning;
  std::string cause_;
  std::uint64_t size_ = 0;
  float fraction_ = 0;
};

}  // namespace bulkhead
