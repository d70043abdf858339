// Decides every system call that the confined process's filter does not allow by itself.
#pragma once

#include <string_view>
#include <utility>

#include "host/supervisor/confine/call.h"
#include "host/supervisor/confine/denials.h"
#include "host/supervisor/confine/file_calls.h"
#include "host/supervisor/confine/network_calls.h"
#include "host/supervisor/confine/terms.h"

namespace bulkhead {

class Broker {
 public:
  // The references must outlive the broker.
  Broker(FileCalls& files, FileHistory& history, NetworkCalls& network, const Limits& limits,
         Denials& denials);

  // Refuses a call that has not come through the entry point of the process's own architecture. Nothing else
  // may look at one before this has.
  [[nodiscard]] bool admit(Call& call);
  // In a step that is repeated, nothing reaches the network.
  void answer(Call& call, bool repeated);

  // The last signal that the process sent itself, or 0.
  int take_own_signal() { return std::exchange(own_signal_, 0); }

 private:
  // From kPlaceCall.
  struct Offer {
    pid_t thread = 0;
    std::uint64_t address = 0, length = 0;
  };

  void answer_other(Call& call);
  void start_thread(Call& call);
  void map_memory(Call& call);
  void lock_file(Call& call);
  void deny(Call& call, int error, std::string_view action, std::string_view reason);

  FileCalls& files_;
  FileHistory& history_;
  NetworkCalls& network_;
  Limits limits_;
  Denials& denials_;
  Offer offer_;
  std::optional<WordSize> word_size_;
  int own_signal_ = 0;
};

}  // namespace bulkhead
