#include "tests/support/scratch.h"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace bulkhead::testing {

namespace fs = std::filesystem;

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "bulkhead-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = fs::canonical(pattern);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::put(const fs::path& name, std::string_view content) const {
  fs::path full = path_ / name;
  fs::create_directories(full.parent_path());
  if (!(std::ofstream(full, std::ios::binary) << content)) {
    throw std::runtime_error("cannot write " + full.string());
  }
  return full;
}

std::string read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

std::optional<fs::path> material(const fs::path& name) {
  const fs::path full = fs::path(BULKHEAD_MATERIAL_DIR) / name;
  if (!fs::exists(full)) return std::nullopt;
  return fs::canonical(full);
}

}  // namespace bulkhead::testing
