#pragma once

#include "shared/base/result.h"
#include "shared/formats/bsp_file.h"

namespace bulkhead::bsp {

// Finds the first record that breaks the promises of File.
Status check_records(const File& file);
Status check_records(const Drawing& drawing, const File& file);

}  // namespace bulkhead::bsp
