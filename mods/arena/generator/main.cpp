// arena-generator FOLDER SOURCE...
//
// Writes what the sources describe into the game's folder. NAME.level becomes maps/NAME.bsp.
#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>

#include "mods/arena/generator/generator.h"
#include "mods/arena/mapbuilder/build_map.h"

namespace bulkhead::generator {
namespace {

namespace fs = std::filesystem;

Status add_source(const fs::path& path, Content& content) {
  std::ostringstream text;
  if (!(text << std::ifstream(path, std::ios::binary).rdbuf()))
    return fail("it is missing, unreadable or empty");
  if (path.extension() != ".level") return generate(text.str(), content);
  auto map = build_map(text.str());
  if (!map) return map.error();
  content.files["maps/" + path.stem().string() + ".bsp"] = *std::move(map);
  return kOk;
}

Status run(const fs::path& folder, std::span<char*> sources) {
  Content content;
  for (const char* source : sources) {
    if (auto status = add_source(source, content); !status)
      return fail("{}: {}", source, status.error().message);
  }
  for (const auto& [name, bytes] : content.files) {
    const fs::path path = folder / name;
    std::error_code reported_by_the_write;
    fs::create_directories(path.parent_path(), reported_by_the_write);
    std::ofstream file(path, std::ios::binary);
    if (!(file << as_text(bytes) << std::flush)) return fail("{}: cannot write it", path.string());
  }
  return kOk;
}

}  // namespace
}  // namespace bulkhead::generator

int main(int argc, char** argv) {
  const bulkhead::Status status = argc < 3 ? bulkhead::fail("usage: arena-generator FOLDER SOURCE...")
                                           : bulkhead::generator::run(argv[1], {argv + 2, argv + argc});
  if (!status) fmt::print(stderr, "{}\n", status.error().message);
  return status ? 0 : 1;
}
