#pragma once

#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

// A few bytes of a Vorbis setup header can declare a codebook of millions of entries, and libvorbis would
// spend minutes and gigabytes on 256 of them. This refuses a header whose codebooks are far larger than an
// encoder's.
Status check_vorbis_codebooks(ByteView setup_header);

}  // namespace bulkhead
