// The functions by which libFuzzer runs a target.
#include <filesystem>
#include <fstream>
#include <string>

#include "tests/fuzz/rig/target.h"

// Puts the seeds in the first corpus folder on the command line.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {  // NOLINT(readability-identifier-naming)
  for (const std::filesystem::path folder : std::span(*argv, *argc)) {
    if (!is_directory(folder)) continue;
    int count = 0;
    for (const bulkhead::Bytes& seed : bulkhead::fuzz::seeds())
      std::ofstream(folder / ("seed-" + std::to_string(++count))) << bulkhead::as_text(seed);
    break;
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  bulkhead::fuzz::run({data, size});
  return 0;
}
