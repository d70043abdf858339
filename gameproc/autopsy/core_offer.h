#pragma once

#include <ucontext.h>

namespace bulkhead {

// Lets the host write a core dump, if the admin has asked for those, with this thread standing at `machine`.
// It is safe in a signal handler. The mod loses its name in the loader's list, so the process must end soon.
void offer_core(const mcontext_t& machine, int signal);

}  // namespace bulkhead
