#include "tests/support/quakec.h"

#include <fmt/core.h>

#include <cstdlib>
#include <stdexcept>

#include "tests/support/scratch.h"

namespace bulkhead::testing {

std::string compile_quakec(std::string_view source, Definitions definitions) {
  const Scratch folder;
  folder.put("csdefs.qc", definitions == Definitions::kOfSdk ? read_source("mods/sdk/qc/csdefs.qc") : "\n");
  folder.put("test.qc", std::string(source) + "\n" + read_source("mods/sdk/qc/end.qc"));
  folder.put("progs.src", "csprogs.dat\ncsdefs.qc\ntest.qc\n");
  if (std::system(
          fmt::format("cd '{}' && '{}' -Tq1 >said 2>&1", folder.path().string(), BULKHEAD_FTEQCC).c_str()) !=
      0)
    throw std::runtime_error(read_file(folder.path() / "said"));
  return read_file(folder.path() / "csprogs.dat");
}

std::string read_source(std::string_view path) {
  return read_file(std::filesystem::path(BULKHEAD_SOURCE_DIR) / path);
}

}  // namespace bulkhead::testing
