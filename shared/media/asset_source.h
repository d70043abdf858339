#pragma once

#include <string_view>

#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

// Where pictures, models and sounds come from. Names and contents are untrusted: a server chooses both.
class AssetSource {
 public:
  virtual ~AssetSource() = default;

  virtual bool has(std::string_view name) const = 0;
  // The error names the file.
  virtual Result<Bytes> read(std::string_view name) const = 0;
  // Tells the player of a missing or damaged asset. The same words are told only once.
  virtual void warn(std::string_view text) const = 0;
};

}  // namespace bulkhead
