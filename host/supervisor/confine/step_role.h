#pragma once

#include "host/core/events/event.h"

namespace bulkhead {

// What the sandbox must know of the step that a process is sent.
struct StepRole {
  StepId id{};
  bool repeated = false;        // It has run before, so what it prints, appends and sends goes nowhere.
  bool leaves_standby = false;  // One copy of the process may be made after it.
};

}  // namespace bulkhead
