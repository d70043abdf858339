#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <list>
#include <memory>

#include "host/core/events/event_loop.h"
#include "host/core/log.h"
#include "tests/harness/test_server.h"

namespace bulkhead {
class Server;
}

namespace bulkhead::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

// A Server in the test's own process, with a real socket and the real puppet mod, whose time can be put
// forward. Its folder is a TestServer's.
class ServiceTest : public ::testing::Test {
 protected:
  ServiceTest();
  ~ServiceTest() override;

  void put(const std::string& name, std::string_view content) const { site_.folder().put(name, content); }
  std::filesystem::path path(const std::string& name) const { return site_.folder().path() / name; }

  // These arguments and then `+map one`, at ten times the speed. Returns once that is being played.
  void play(std::vector<std::string> arguments = {});
  // Returns what was printed until it had finished.
  std::string run(const std::string& line);
  TestClient& join(const std::string& name);
  void leave(TestClient& client);
  std::string query(const std::string& text);

  // Throws, with the log, if it does not come.
  void until(const std::function<bool()>& condition);
  void until_printed(const std::string& text, int times = 1);
  // Time passes, but only once the mod has answered, or the watchdog would take it for hung.
  void skip(Duration time);
  // Lets time pass from one deadline to the next, and returns how many there were.
  int wake_ups_in(Duration time);
  void fall_asleep();
  void pass_frames(int count);

  bool is_asleep() const;
  int frame() const;
  int game_process();
  int count(const std::string& text) const;
  Server& server() { return *server_; }

  std::string output;

 private:
  Time now() const { return std::chrono::steady_clock::now() + skipped_; }
  void handle(Event event);
  void turn();

  TestServer site_;
  EventLoop loop_;
  Log log_{[this](std::string_view text) { output += text; }};
  std::unique_ptr<Server> server_;
  std::list<TestClient> clients_;
  Duration skipped_{};
  int port_ = 0;
};

}  // namespace bulkhead::testing
