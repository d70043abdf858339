#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace bulkhead {

// A symbol as a programmer would write it.
std::string demangled(std::string_view symbol);

// The symbols and debug information of one library. Reading them takes a large parser and the file is the
// mod's, so it is done in a confined process that does nothing else.
class DebugFile {
 public:
  // A file that cannot be read is one without symbols.
  explicit DebugFile(const std::string& path);
  ~DebugFile();

  // "function at file.c:12" for the instruction, and then for each function that it was inlined into. Without
  // debug information there is only the name, and without a symbol, nothing.
  std::vector<std::string> describe(std::uint64_t offset) const;

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace bulkhead
