// JPEG pictures, read by libjpeg-turbo.
#pragma once

#include "shared/base/result.h"
#include "shared/media/palette.h"

namespace bulkhead {

bool is_jpeg(ByteView file);

// What is missing from a file that is cut short comes out grey.
Result<Image> decode_jpeg(ByteView file);

}  // namespace bulkhead
