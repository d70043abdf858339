#pragma once

#include "shared/base/bytes.h"
#include "shared/media/image.h"

namespace bulkhead {

// Empty for an image that has no pixels, or not as many as its size says.
Bytes encode_png(const Image& image);

}  // namespace bulkhead
