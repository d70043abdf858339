#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "tests/support/scratch.h"

namespace bulkhead::testing {

// Runs a shell command in `folder`. A failure carries its output.
inline ::testing::AssertionResult succeeds(const Scratch& folder, const std::string& command) {
  const std::string line = "cd '" + folder.path().string() + "' && (" + command + ") >command.log 2>&1";
  if (std::system(line.c_str()) == 0) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << command << "\n" << read_file(folder.path() / "command.log");
}

}  // namespace bulkhead::testing
