// Decides every system call that the confined process's filter does not allow by itself.
#pragma once

#include <string_view>

#include "host/supervisor/confine/call.h"
#include "host/supervisor/confine/denials.h"
#include "host/supervisor/confine/file_calls.h"

namespace bulkhead {

class Broker {
 public:
  Broker(FileCalls files, Denials& denials);

  void answer(Call& call);

 private:
  void deny(Call& call, int error, std::string_view action, std::string_view reason);

  FileCalls files_;
  Denials& denials_;
};

}  // namespace bulkhead
