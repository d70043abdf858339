#pragma once

#include "shared/base/bytes.h"

namespace bulkhead {

// Whether a function in this i386 code ends in `ret $4`. Old libraries say nowhere where their instructions
// begin, so it goes by what comes before those three bytes, which as part of an offset are common enough.
bool has_epilogue_that_pops_a_word(ByteView code);

}  // namespace bulkhead
