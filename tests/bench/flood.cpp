// Starts a server on loopback with 16 players, and says how they fare with and without a flood.
//
//   bench-flood [PACKETS_A_SECOND [SECONDS [SOURCES]]]
#include "tests/harness/flood.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <thread>

#include "shared/base/text.h"
#include "tests/harness/test_server.h"

namespace bulkhead::testing {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kPlayers = 16;
constexpr int kMostPerSecond = 200000, kMostSeconds = 60, kMostSources = 512;

struct Player {
  const TestClient* client;
  std::size_t frames_before = 0, frames_seen = 0;
  Clock::time_point last_frame_at{};
};

// Asks the same again and again, from an address of its own.
struct Asker {
  Udp socket;
  std::string request;
  int asked = 0, answered = 0;
};

double cpu_seconds_of(int pid) { return std::stod(read_file(fmt::format("/proc/{}/schedstat", pid))) / 1e9; }

void pour(Flood& flood, int per_second, Clock::time_point start, Clock::time_point end) {
  for (int turn = 0; Clock::now() < end; turn++) {
    const auto due =
        static_cast<std::size_t>(std::chrono::duration<double>(Clock::now() - start).count() * per_second);
    // Falling behind shows in the count; it is not made up for in one burst.
    flood.send(static_cast<int>(std::min<std::size_t>(due - flood.packets_sent, per_second / 100)));
    if (turn % 20 == 0) flood.drain();
    std::this_thread::sleep_for(500us);
  }
}

// Returns the longest that any player waited for a frame.
Clock::duration watch(TestServer& server, std::vector<Player>& players, std::span<Asker> askers,
                      Clock::time_point end) {
  Clock::duration worst_gap{};
  Clock::time_point ask_at = Clock::now();
  for (Player& player : players) {
    player.frames_before = player.frames_seen = player.client->frames.size();
    player.last_frame_at = ask_at;
  }
  while (Clock::now() < end) {
    server.until([turns = 0]() mutable { return turns++ > 0; });  // One turn for every client.
    const Clock::time_point now = Clock::now();
    for (Player& player : players) {
      worst_gap = std::max(worst_gap, now - player.last_frame_at);
      if (player.client->frames.size() > player.frames_seen) player.last_frame_at = now;
      player.frames_seen = player.client->frames.size();
    }
    const bool asks = now >= ask_at && now + 500ms < end;
    if (asks) ask_at = now + 200ms;
    for (Asker& asker : askers) {
      while (asker.socket.receive()) asker.answered++;
      if (asks) asker.socket.send_connectionless(asker.request);
      asker.asked += asks ? 1 : 0;
    }
  }
  return worst_gap;
}

void measure(TestServer& server, std::vector<Player>& players, int per_second, int seconds, int sources) {
  Flood flood(server.port(), sources);
  Asker askers[] = {{Udp::from(2, server.port()), "status"},
                    {Udp::from(3, server.port()), "getchallenge"},
                    {Udp::from(4, server.port()), "rcon right hostname"}};
  const double cpu_before = cpu_seconds_of(server.pid());
  const Clock::time_point start = Clock::now(), end = start + std::chrono::seconds(seconds);
  auto pouring = std::async(std::launch::async, [&] { pour(flood, per_second, start, end); });
  const Clock::duration worst_gap = watch(server, players, askers, end);
  pouring.get();

  fmt::print("{} packets a second sent, from {} addresses\n  frames, of {}:", flood.packets_sent / seconds,
             sources, 10 * seconds);
  for (const Player& player : players) fmt::print(" {}", player.frames_seen - player.frames_before);
  fmt::print("\n  worst gap: {} ms\n  the server's host process: {:.1f}% of a core\n", worst_gap / 1ms,
             100 * (cpu_seconds_of(server.pid()) - cpu_before) / seconds);
  fmt::print("  the flood sent {} bytes, and got {} back in {} packets\n", flood.bytes_sent, flood.bytes_back,
             flood.packets_back);
  for (const Asker& asker : askers)
    fmt::print("  `{}` from elsewhere: {} of {} answered\n", asker.request, asker.answered, asker.asked);
}

int run(const std::vector<std::string_view>& arguments) {
  const auto argument = [&](std::size_t index, int otherwise, int most) {
    const int value = index < arguments.size() ? parse_number<int>(arguments[index]).value_or(0) : otherwise;
    if (value < 1 || value > most)
      throw std::runtime_error(fmt::format("argument {} must be from 1 to {}", index + 1, most));
    return value;
  };
  const int per_second = argument(0, 50000, kMostPerSecond), seconds = argument(1, 10, kMostSeconds),
            sources = argument(2, 16, kMostSources);
  TestServer server;
  server.play({"+set maxclients 16", "+set rcon_password right"});
  std::vector<Player> players(kPlayers);
  for (int i = 0; i < kPlayers; i++) players[i].client = &server.join(fmt::format("player{}", i));
  measure(server, players, 0, seconds, sources);
  measure(server, players, per_second, seconds, sources);
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace bulkhead::testing

int main(int argc, char** argv) {
  try {
    return bulkhead::testing::run({argv + 1, argv + argc});
  } catch (const std::exception& failure) {
    fmt::print(stderr, "bench-flood: {}\n", failure.what());
    return EXIT_FAILURE;
  }
}
