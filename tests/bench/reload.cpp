// Reloads two builds of a mod in turn under four players, and says what that takes and what it leaves behind.
#include <algorithm>
#include <chrono>
#include <filesystem>

#include "tests/harness/test_server.h"

namespace bulkhead::testing {
namespace {

constexpr int kReloads = 500, kSettledAfter = 100, kRestarts = 10, kPlayers = 4;

struct Held {
  double mebibytes = 0;
  std::ptrdiff_t descriptors = 0;
  int processes = 0;
};

// Proportional memory, so that what the processes share counts once.
Held held_by(const TestServer& server) {
  std::vector<int> all = server.children();
  all.push_back(server.pid());
  Held held;
  for (const int pid : all) {
    if (TestServer::has_ended(pid)) continue;
    const std::string memory = read_file(fmt::format("/proc/{}/smaps_rollup", pid));
    held.mebibytes += std::stod(memory.substr(memory.find("Pss:") + 4)) / 1024;
    held.descriptors +=
        std::distance(std::filesystem::directory_iterator(fmt::format("/proc/{}/fd", pid)), {});
    held.processes++;
  }
  return held;
}

// By the server's own clock, from the command to the end of the new build's first frame.
double reload(TestServer& server) {
  const std::string said = server.run("game_reload");
  const std::size_t line = said.find("Reloaded ");
  if (line == said.npos) throw std::runtime_error(said);
  return std::stod(said.substr(said.find(" in ", line) + 4));
}

void measure(const std::array<std::string, 2>& builds, const std::vector<std::string>& arguments) {
  TestServer server;
  const auto install = [&](int turn) { server.folder().put("home/puppet/game.so", builds[turn % 2]); };
  install(0);
  server.start(arguments);
  server.wait_for("Playing ");
  const TestClient& first = server.join("first");
  for (int i = 1; i < kPlayers; i++) server.join(fmt::format("player{}", i));
  server.pass_frames(first, 20);

  std::vector<double> times;
  for (int turn = 1; turn <= kReloads; turn++) {
    install(turn);
    times.push_back(reload(server));
    if (turn % kSettledAfter != 0) continue;
    server.pass_frames(first, 3);
    const Held held = held_by(server);
    fmt::print("after {} reloads: {:.1f} MiB, {} descriptors, {} processes\n", turn, held.mebibytes,
               held.descriptors, held.processes);
  }
  if (first.levels_loaded != 1) throw std::runtime_error("the level was loaded again");
  const double earliest = times.front();
  std::ranges::sort(times);

  const auto began = std::chrono::steady_clock::now();
  for (int turn = 1; turn <= kRestarts; turn++) {
    install(turn);
    server.run("game_restart");
  }
  const double restart =
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count() / kRestarts;
  fmt::print(
      "a reload: first {} ms, median {}, 99th percentile {}, worst {}; the median is {:.2f} of a "
      "game_restart\n",
      earliest, times[kReloads / 2], times[kReloads * 99 / 100], times.back(), times[kReloads / 2] / restart);
}

}  // namespace
}  // namespace bulkhead::testing

int main(int count, char** arguments) {
  using namespace bulkhead::testing;
  if (count < 4) {
    fmt::print(stderr, "Usage: bench-reload FIRST.so SECOND.so [+set basedir DIR] +map MAP\n");
    return 2;
  }
  try {
    measure({read_file(arguments[1]), read_file(arguments[2])}, {arguments + 3, arguments + count});
  } catch (const std::exception& error) {
    fmt::print(stderr, "bench-reload: {}\n", error.what());
    return 1;
  }
}
