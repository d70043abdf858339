#pragma once

#include <string>

#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

// The text of a file as any editor may have saved it: without a byte-order mark, UTF-16 turned into UTF-8,
// and every line ended by '\n' alone. Refuses a file that is not text.
Result<std::string> decode_text_file(ByteView file);

}  // namespace bulkhead
