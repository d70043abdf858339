// Decides every system call that the confined process's filter does not allow by itself.
#pragma once

#include <string_view>

#include "host/supervisor/confine/call.h"
#include "host/supervisor/confine/denials.h"
#include "host/supervisor/confine/file_calls.h"
#include "host/supervisor/confine/network_calls.h"
#include "host/supervisor/confine/terms.h"

namespace bulkhead {

class Broker {
 public:
  // `network` and `denials` must outlive the broker.
  Broker(FileCalls files, NetworkCalls& network, const Limits& limits, Denials& denials);

  void answer(Call& call);

 private:
  void answer_other(Call& call);
  void start_thread(Call& call);
  void map_memory(Call& call);
  void deny(Call& call, int error, std::string_view action, std::string_view reason);

  FileCalls files_;
  NetworkCalls& network_;
  Limits limits_;
  Denials& denials_;
};

}  // namespace bulkhead
