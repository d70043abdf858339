#include "host/check/scratch_folder.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace bulkhead {

namespace fs = std::filesystem;

Result<fs::path> make_temporary_folder(std::string_view name) {
  std::error_code error;
  std::string path = fs::absolute(fs::temp_directory_path(error) / fmt::format("{}-XXXXXX", name));
  if (!error && mkdtemp(path.data()) != nullptr) return fs::path(path);
  return fail("no temporary folder can be made: {}; set TMPDIR to a folder that can be written",
              error ? error.message() : std::strerror(errno));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (path_) fs::remove_all(*path_, ignored);
}

}  // namespace bulkhead
