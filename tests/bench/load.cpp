// Plays many clients on a server of any engine that is running on loopback, and says what a frame costs it.
//
//   bench-load PORT PID CLIENTS [SECONDS]
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <list>
#include <sstream>
#include <thread>

#include "shared/base/text.h"
#include "tests/harness/test_client.h"
#include "tests/support/scratch.h"

namespace bulkhead::testing {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr Clock::duration kBetweenMoves = 1'000'000'000ns / 60;

// Of a process and all that descends from it, living or waited for.
Milliseconds cpu_time_of_tree(int pid) {
  const std::string folder = fmt::format("/proc/{}", pid);
  clockid_t clock{};
  timespec own{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &own) != 0) return {};
  Milliseconds sum = std::chrono::seconds(own.tv_sec) + std::chrono::nanoseconds(own.tv_nsec);

  const std::string stat = read_file(folder + "/stat");
  std::istringstream fields(stat.substr(stat.rfind(')') + 1));
  const std::vector<std::string> field{std::istream_iterator<std::string>(fields), {}};
  sum += 1000ms * (std::stod(field.at(13)) + std::stod(field.at(14))) / sysconf(_SC_CLK_TCK);

  for (const auto& task : std::filesystem::directory_iterator(folder + "/task")) {
    std::istringstream children(read_file(task.path() / "children"));
    for (int child = 0; children >> child;) sum += cpu_time_of_tree(child);
  }
  return sum;
}

// Real clients do not send in step, so these take turns.
class Players {
 public:
  explicit Players(int count) : count_(count) {}

  void admit(int port) {
    TestClient& client =
        clients.emplace_back(port, fmt::format("\\name\\load{}\\rate\\25000", clients.size()));
    client.skims = true;
    client.move = {.msec = 16,
                   .buttons = 1,
                   .angles = {},
                   .forward = 300,
                   .side = 0,
                   .up = 0,
                   .impulse = 0,
                   .lightlevel = 0};
    play_for(kBetweenMoves);
  }

  void wait_until_all_play() {
    for (const auto end = Clock::now() + 30s; Clock::now() < end; play_for(kBetweenMoves)) {
      if (std::ranges::all_of(clients, &TestClient::playing)) return;
    }
    throw std::runtime_error("not all were let in " + clients.back().refusal);
  }

  void play_for(Clock::duration time) {
    for (const auto end = Clock::now() + time; round_at_ < end; round_at_ += kBetweenMoves) {
      int place = 0;
      for (TestClient& client : clients) {
        std::this_thread::sleep_until(round_at_ + kBetweenMoves * place / count_);
        client.move.angles[1] = static_cast<std::int16_t>(client.move.angles[1] + 100 + 7 * (place++ % 32));
        client.pump();
      }
    }
  }

  std::list<TestClient> clients;

 private:
  int count_;
  Clock::time_point round_at_ = Clock::now();
};

void measure(int port, int pid, int count, int seconds) {
  Players players(count);
  for (int i = 0; i < count; i++) players.admit(port);
  players.wait_until_all_play();
  players.play_for(2s);

  for (TestClient& client : players.clients) client.arrivals.clear();
  const Milliseconds before = cpu_time_of_tree(pid);
  players.play_for(std::chrono::seconds(seconds));
  const Milliseconds cpu = cpu_time_of_tree(pid) - before;

  std::vector<double> intervals;
  std::size_t bytes = 0;
  int frames = 0, missed = 0;
  for (const TestClient& client : players.clients) {
    const std::vector<TestClient::Arrival>& all = client.arrivals;
    if (!client.playing() || all.size() < 2) throw std::runtime_error("the match did not last");
    frames = std::max(frames, all.back().frame - all.front().frame + 1);
    for (std::size_t i = 1; i < all.size(); i++) {
      intervals.push_back(Milliseconds(all[i].time - all[i - 1].time).count());
      missed += all[i].frame - all[i - 1].frame - 1;
      bytes += all[i].bytes;
    }
  }
  std::ranges::sort(intervals);
  fmt::print("{} clients, {} frames in {} s\nCPU per frame: {:.2f} ms\nframes missed: {}\n", count, frames,
             seconds, cpu.count() / frames, missed);
  fmt::print(
      "bytes per frame and client: {}\nframe interval, median, 99th percentile and worst: {:.2f} {:.2f} "
      "{:.2f} ms\n",
      bytes / intervals.size(), intervals[intervals.size() / 2], intervals[intervals.size() * 99 / 100],
      intervals.back());
}

}  // namespace
}  // namespace bulkhead::testing

int main(int argc, char** argv) {
  try {
    const auto argument = [&](int index, int otherwise, int most) {
      const int value = index < argc ? bulkhead::parse_number<int>(argv[index]).value_or(0) : otherwise;
      if (value < 1 || value > most) throw std::runtime_error("usage: bench-load PORT PID CLIENTS [SECONDS]");
      return value;
    };
    bulkhead::testing::measure(argument(1, 0, 65535), argument(2, 0, 1 << 22), argument(3, 0, 256),
                               argument(4, 10, 3600));
    return EXIT_SUCCESS;
  } catch (const std::exception& failure) {
    fmt::print(stderr, "bench-load: {}\n", failure.what());
    return EXIT_FAILURE;
  }
}
