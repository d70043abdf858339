#include "tests/harness/test_server.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include "mods/arena/mapbuilder/build_map.h"
#include "shared/base/text.h"

namespace bulkhead::testing {
namespace {

using namespace std::chrono_literals;

constexpr auto kPatience = 30s;

constexpr std::string_view kMap = R"(
  room -512 -256 0  -64 256 192
  room 64 -256 0  512 256 192
  room -64 -48 0  64 48 128
  portal -8 -48 0  8 48 128
  room -128 1872 0  128 2128 128
  entity info_player_deathmatch origin="-288 0 24"
)";

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

// What follows a label in /proc/PID/status. Empty once the process has gone.
std::string status_line(int pid, const std::string& label) {
  std::ifstream status(fmt::format("/proc/{}/status", pid));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(label + ":")) return line.substr(label.size() + 2);
  }
  return "";
}

}  // namespace

TestServer::TestServer() {
  std::signal(SIGPIPE, SIG_IGN);
  folder_.put("base/puppet/game.so", mod("puppet"));
  const std::string map = map_bytes();
  for (const std::string name : {"one", "two", "cursed"})
    folder_.put("base/baseq2/maps/" + name + ".bsp", map);
}

TestServer::~TestServer() noexcept {
  if (pid_ < 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::string TestServer::mod(const std::string& name) {
  return read_file(BULKHEAD_TEST_MODS "/" + name + ".so");
}

std::string TestServer::map_bytes() { return std::string(as_text(*build_map(kMap))); }

void TestServer::use_game_process(const std::filesystem::path& program) {
  program_ = folder_.path() / "bulkhead-server";
  std::filesystem::copy_file(BULKHEAD_SERVER, program_);
  std::filesystem::copy_file(program, folder_.path() / "bulkhead-gameproc");
}

void TestServer::spawn(const std::vector<std::string>& arguments) {
  int in[2], out[2];
  if (pipe2(in, O_CLOEXEC) != 0 || pipe2(out, O_CLOEXEC) != 0) throw std::runtime_error("no pipes");
  const kj::AutoCloseFd their_input(in[0]), their_output(out[1]);
  input_ = kj::AutoCloseFd(in[1]);
  console_ = kj::AutoCloseFd(out[0]);
  fcntl(console_, F_SETFL, O_NONBLOCK);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, their_input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, their_output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, their_output, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, folder_.path().c_str());
  std::vector<std::string> line{program_}, environment{"HOME=" + folder_.path().string()};
  line.insert(line.end(), arguments.begin(), arguments.end());
  environment.insert(environment.end(), variables_.begin(), variables_.end());
  const int failed = posix_spawn(&pid_, program_.c_str(), &actions, nullptr, pointers_to(line).data(),
                                 pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failed != 0) throw std::runtime_error("cannot start " + program_.string());
}

void TestServer::start(const std::vector<std::string>& arguments) {
  // The watchdog is patient, since a test machine may stall.
  std::vector<std::string> line{"+set basedir base", "+set homedir home", "+set game puppet",
                                "+set ip 127.0.0.1", "+set port 0",       "+set sv_game_timeout 20000"};
  line.insert(line.end(), arguments.begin(), arguments.end());
  spawn(line);
  wait_for("Listening on ");
}

void TestServer::play(std::vector<std::string> arguments) {
  arguments.emplace_back("+map one");
  start(arguments);
  wait_for("Playing one");
}

void TestServer::type(const std::string& line) const {
  const std::string text = line + "\n";
  if (write(input_, text.data(), text.size()) < 0)
    throw std::runtime_error("the server has gone:\n" + output_);
}

std::string TestServer::run(const std::string& line) {
  read_output();
  const std::size_t start = output_.size();
  const std::string mark = fmt::format("mark-{}", ++marks_);
  type(line + "\necho " + mark);
  until([&] { return output_.find(mark, start) != std::string::npos; });
  return output_.substr(start, output_.find(mark, start) - start);
}

std::string TestServer::act(const std::string& line) {
  std::string printed = run(line);
  for (TestClient& client : clients_) {
    client.pump();
    if (client.playing()) pass_frames(client, 2);
  }
  return printed;
}

std::string TestServer::wait_for(const std::string& text) {
  std::size_t at = 0, end = 0;
  until([&] {
    at = output_.find(text, searched_);
    end = output_.find('\n', at);
    return end != std::string::npos;
  });
  searched_ = end;
  return output_.substr(at + text.size(), end - at - text.size());
}

void TestServer::read_output() {
  char chunk[4096];
  for (ssize_t size = 0; (size = read(console_, chunk, sizeof chunk)) > 0;) output_.append(chunk, size);
  const std::size_t at = output_.rfind("Listening on ");
  const std::size_t end = output_.find('\n', at);
  if (end != std::string::npos) port_ = std::stoi(output_.substr(output_.rfind(':', end) + 1));
}

void TestServer::until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error("waited in vain; the console:\n" + output_);
    std::this_thread::sleep_for(5ms);
    read_output();
    for (TestClient& client : clients_) client.pump();
  }
}

void TestServer::pass_frames(const TestClient& client, int count) {
  const std::size_t wanted = client.frames.size() + count;
  until([&] { return client.frames.size() >= wanted || !client.playing(); });
}

int TestServer::wait_for_exit() {
  int status = 0;
  until([&] { return waitpid(pid_, &status, WNOHANG) == pid_; });
  pid_ = -1;
  read_output();
  for (TestClient& client : clients_) client.pump();
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

TestClient& TestServer::knock(const std::string& name, const std::string& more_userinfo, bool ipv6) {
  return clients_.emplace_back(port_, "\\name\\" + name + more_userinfo, ipv6);
}

TestClient& TestServer::join(const std::string& name, const std::string& more_userinfo, bool ipv6) {
  TestClient& client = knock(name, more_userinfo, ipv6);
  until([&] { return client.playing(); });
  return client;
}

std::string TestServer::query(const std::string& text) {
  const Udp socket(port_);
  socket.send_connectionless(text);
  std::optional<Bytes> answer;
  until([&] { return (answer = socket.receive()).has_value(); });
  return std::string(as_text(*answer).substr(kConnectionless.size()));
}

int TestServer::count(const std::string& text) const {
  int found = 0;
  for (std::size_t at = output_.find(text); at != std::string::npos; at = output_.find(text, at + 1)) found++;
  return found;
}

std::vector<int> TestServer::children() const {
  std::vector<int> found;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const std::optional<int> pid = parse_number<int>(entry.path().filename().native());
    if (pid && status_line(*pid, "PPid") == std::to_string(pid_)) found.push_back(*pid);
  }
  return found;
}

std::vector<int> TestServer::game_processes() const {
  std::vector<int> found = children();
  std::erase_if(found, [](int pid) {
    return status_line(pid, "NSpid").ends_with("\t1") || status_line(pid, "State").starts_with('T');
  });
  return found;
}

int TestServer::running_process() {
  const std::string status = run("game_status");
  return std::stoi(status.substr(status.find("process  ") + 8));
}

std::vector<int> TestServer::standbys() const {
  std::vector<int> found = children();
  std::erase_if(found, [](int pid) { return !status_line(pid, "State").starts_with('T'); });
  return found;
}

bool TestServer::has_ended(int pid) {
  const std::string state = status_line(pid, "State");
  return state.empty() || state.starts_with('Z');
}

}  // namespace bulkhead::testing
