#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "shared/protocol/configstrings.h"
#include "tests/harness/test_server.h"

namespace bulkhead::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

// The puppet's stats.
inline constexpr int kStatMoves = 20, kStatLastMove = 21, kStatFrames = 22, kStatPing = 23, kStatCount = 24;

class ServerTest : public ::testing::Test {
 protected:
  void put(const std::string& name, std::string_view content) const { server.folder().put(name, content); }

  // Until it plays on a level that it has loaded since it had loaded `levels`.
  void wait_for_level(const TestClient& client, int levels) {
    server.until([&] { return client.levels_loaded > levels && client.playing(); });
  }

  static std::string map_of(const TestClient& client) { return client.configstrings.at(kCsModels + 1); }

  TestServer server;
};

}  // namespace bulkhead::testing
