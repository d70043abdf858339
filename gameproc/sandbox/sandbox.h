#pragma once

#include "shared/base/result.h"

namespace bulkhead {

// Confines this process for good, and hands the host the means to answer for it. Call it first in main, while
// there is one thread. It may return in a copy of the process. After a failure the process may be half
// confined: print the error and exit.
Status enter_sandbox();

}  // namespace bulkhead
