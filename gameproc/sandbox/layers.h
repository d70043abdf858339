// The layers on top of the seccomp filter. The filter alone keeps every promise; these hold if it has a hole.
#pragma once

#include "ipc/launch/greeting.h"
#include "shared/base/result.h"

namespace bulkhead {

// Each adds to `active` those of the `wanted` layers that the kernel grants, and passes over the others.

// Needs the capabilities that the process started with. The PID namespace takes in only later children.
void enter_namespaces(LayerSet wanted, LayerSet& active);

// Needs no_new_privs.
void enter_landlock(LayerSet wanted, LayerSet& active);

// Must follow if the PID namespace is active. Returns in a copy of the process, which is the host's child
// too, and number 2 in the namespace. Number 1 would ignore its own signals, could not make siblings, and
// would take every other process along when it crashed.
Status move_into_pid_namespace();

}  // namespace bulkhead
