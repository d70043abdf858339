#pragma once

#include <fmt/core.h>

#include <functional>
#include <list>

#include "tests/harness/test_client.h"
#include "tests/support/scratch.h"

namespace bulkhead::testing {

// A real bulkhead-server on loopback, with clients, in a scratch folder that holds base/ and home/.
// base/puppet/ has the puppet mod, and base/baseq2/maps/ the maps one, two and cursed. In each, players start
// at (-288 0 24), in a room that area portal 1 parts from another around (288 0 24); a third, around (0 2000
// 24), is sealed off.
//
// Waiting for something that does not come throws, with the console's output.
class TestServer {
 public:
  TestServer();
  ~TestServer() noexcept;

  const Scratch& folder() const { return folder_; }
  static std::string mod(const std::string& name);
  static std::string map_bytes();

  // Before it starts. A copy of the server then runs, with this program beside it as bulkhead-gameproc.
  void use_game_process(const std::filesystem::path& program);
  // Before it starts. This program then runs in place of the server that was built.
  void use_program(const std::filesystem::path& program) { program_ = program; }

  // Before it starts. It has no other variable but HOME.
  void set_variable(const std::string& name, const std::string& value) {
    variables_.push_back(name + "=" + value);
  }

  // With the puppet mod, and then these arguments. Returns once it listens.
  void start(const std::vector<std::string>& arguments);
  // The same, then `+map one`. Returns once that is being played.
  void play(std::vector<std::string> arguments = {});
  // With exactly these arguments, and without waiting.
  void spawn(const std::vector<std::string>& arguments);

  void type(const std::string& line) const;
  void close_input() { input_ = nullptr; }
  // Types the line, and returns all that was printed until it had finished.
  std::string run(const std::string& line);
  // The same, and then waits until every playing client has had a frame that shows what it did.
  std::string act(const std::string& line);

  // Searches on from the last match, and returns the rest of the line.
  std::string wait_for(const std::string& text);
  void until(const std::function<bool()>& condition);
  void pass_frames(const TestClient& client, int count);
  int wait_for_exit();

  TestClient& knock(const std::string& name, const std::string& more_userinfo = "\\rate\\25000",
                    bool ipv6 = false);
  TestClient& join(const std::string& name, const std::string& more_userinfo = "\\rate\\25000",
                   bool ipv6 = false);
  // The first packet of the answer, without its mark.
  std::string query(const std::string& text);

  const std::string& output() const { return output_; }
  int count(const std::string& text) const;
  int port() const { return port_; }
  int pid() const { return pid_; }
  std::vector<int> children() const;
  // Those of its children that run a mod, which leaves out the keepers of PID namespaces, and standbys.
  std::vector<int> game_processes() const;
  // The one that `game_status` names.
  int running_process();
  std::vector<int> standbys() const;
  static bool has_ended(int pid);

 private:
  void read_output();

  Scratch folder_;
  std::filesystem::path program_ = BULKHEAD_SERVER;
  std::vector<std::string> variables_;
  int pid_ = -1, port_ = 0, marks_ = 0;
  kj::AutoCloseFd input_, console_;
  std::string output_;
  std::size_t searched_ = 0;
  std::list<TestClient> clients_;
};

}  // namespace bulkhead::testing
