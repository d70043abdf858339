#pragma once

#include <gtest/gtest.h>
#include <kj/io.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/supervisor/confine/confined_process.h"

namespace bulkhead::testing {

bool becomes_readable(int fd, int milliseconds);

// A file of probe/ as it was built: for i386, if the environment names that build's folder.
std::string probe_file(const std::string& name);

inline Terms terms_with_layers(bool extra_layers) {
  Terms terms;
  terms.extra_layers = extra_layers;
  return terms;
}

// For tests whose parameter is Terms::extra_layers.
inline std::string layers_name(const ::testing::TestParamInfo<bool>& test) {
  return test.param ? "AllLayers" : "Floor";
}

// A probe, confined with base/ and home/ under `root` as its folders. It gets its channel as descriptor 3 and
// a page of shared memory as 4. Files named "private.cfg" are hidden from it.
class Session {
 public:
  explicit Session(const std::filesystem::path& root, const std::string& game = "mod",
                   const std::string& home = "home", const Terms& terms = {});
  Session(const std::filesystem::path& root, const Terms& terms) : Session(root, "mod", "home", terms) {}

  ~Session() noexcept {}  // Spelt out, since that of a kj descriptor is not noexcept.

  void tell(const std::vector<std::string>& words);
  // The answer, or how the process ended instead.
  std::string await();
  std::string ask(const std::vector<std::string>& words);

  std::unique_ptr<ConfinedProcess> process;
  kj::AutoCloseFd shared_page;
  std::string output;
  std::vector<std::string> notices;
  std::optional<ProcessEnd> end;

 private:
  kj::AutoCloseFd channel_;
};

}  // namespace bulkhead::testing
