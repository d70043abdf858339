#pragma once

#include "host/supervisor/supervisor.h"

namespace bulkhead {

// What has happened since the server started, in numbers.
class Vitals {
 public:
  void note_step(const Step&, Time /*now*/) {}
  void note_fault(const Fault&) {}
  void note_denial() {}
};

}  // namespace bulkhead
