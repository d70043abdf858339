#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace bulkhead::testing {

// A temporary directory that is removed, with all that it holds, when the object goes.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }

  // Writes a file at a relative path, making its folders, and returns the full path.
  std::filesystem::path put(const std::filesystem::path& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

// Throws if the file cannot be read.
std::string read_file(const std::filesystem::path& path);

// A file or folder of the optional material beside the checkout, such as "data/baseq2/maps".
std::optional<std::filesystem::path> material(const std::filesystem::path& name);

}  // namespace bulkhead::testing
