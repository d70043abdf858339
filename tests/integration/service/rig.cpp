#include "rig.h"

#include <csignal>

#include "host/server/server.h"

namespace bulkhead::testing {

using namespace std::chrono_literals;

ServiceTest::ServiceTest() {
  Places places;
  places.working_directory = places.home = places.bundled_basedir = path("");
  places.game_process = std::filesystem::path(BULKHEAD_SERVER).parent_path() / "bulkhead-gameproc";
  server_ = std::make_unique<Server>(loop_, log_, places, Server::Entropy{});
}

ServiceTest::~ServiceTest() = default;

void ServiceTest::play(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"+set basedir base", "+set homedir home", "+set game puppet", "+set ip 127.0.0.1",
                    "+set port 0", "+set sv_game_timeout 20000", "+set timescale 10"});
  arguments.emplace_back("+map one");
  if (const Status started = server_->start(*CommandLine::parse(arguments)); !started)
    throw std::runtime_error(started.error().message);
  until_printed("Playing one");
  const std::string listening = "Listening on 127.0.0.1:";
  if (const std::size_t at = output.find(listening); at != output.npos)
    port_ = std::stoi(output.substr(at + listening.size()));
}

void ServiceTest::handle(Event event) {
  event.time = now();
  if (!server_->exit_status()) server_->handle(event);
}

void ServiceTest::turn() {
  const Time soon = std::min(server_->deadline(), now() + 2ms);
  Event event = loop_.next(soon - skipped_);
  const bool is_clock = std::holds_alternative<ClockEvent>(event.what);
  // It gets no event that it has not asked for, so a deadline that it forgets is missed.
  if (!is_clock || now() >= server_->deadline()) handle(std::move(event));
  if (!is_clock) return;
  for (TestClient& client : clients_) client.pump();
}

void ServiceTest::until(const std::function<bool()>& condition) {
  const Time deadline = std::chrono::steady_clock::now() + 30s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error("waited in vain; the log:\n" + output);
    turn();
  }
}

void ServiceTest::until_printed(const std::string& text, int times) {
  until([&] { return count(text) >= times; });
}

std::string ServiceTest::run(const std::string& line) {
  const std::size_t start = output.size();
  handle({{}, ConsoleEvent{line}});
  until([&] { return !server_->busy(); });
  return output.substr(start);
}

TestClient& ServiceTest::join(const std::string& name) {
  TestClient& client = clients_.emplace_back(port_, "\\name\\" + name + "\\rate\\1000000");
  until([&] { return client.playing(); });
  return client;
}

void ServiceTest::leave(TestClient& client) {
  const int before = count("call: ClientDisconnect");
  client.command("disconnect");
  until_printed("call: ClientDisconnect", before + 1);
  clients_.remove_if([&](const TestClient& each) { return &each == &client; });
  skip(3s);  // Its slot is kept for a moment.
}

std::string ServiceTest::query(const std::string& text) {
  const Udp socket(port_);
  socket.send_connectionless(text);
  std::optional<Bytes> answer;
  until([&] { return (answer = socket.receive()).has_value(); });
  return std::string(as_text(*answer).substr(kConnectionless.size()));
}

void ServiceTest::skip(Duration time) {
  until([&] { return !server_->awaits_process(); });
  skipped_ += time;
  if (now() >= server_->deadline()) handle({});
}

int ServiceTest::wake_ups_in(Duration time) {
  const Time end = now() + time;
  int wake_ups = 0;
  for (; server_->deadline() < end; wake_ups++) skip(std::max(server_->deadline() - now(), Duration()));
  skip(std::max(end - now(), Duration()));
  return wake_ups;
}

void ServiceTest::fall_asleep() {
  skip(16s);
  until([&] { return is_asleep() && !server_->awaits_process(); });
}

void ServiceTest::pass_frames(int count) {
  const int wanted = frame() + count;
  until([&] { return frame() >= wanted; });
}

bool ServiceTest::is_asleep() const { return server_->overview().match.dormant; }

int ServiceTest::frame() const {
  const Match& match = server_->overview().match;
  return match.level ? match.level->frame : 0;
}

int ServiceTest::game_process() {
  const std::string status = run("game_status");
  return std::stoi(status.substr(status.find("process  ") + 8));
}

int ServiceTest::count(const std::string& text) const {
  int found = 0;
  for (std::size_t at = output.find(text); at != output.npos; at = output.find(text, at + 1)) found++;
  return found;
}

}  // namespace bulkhead::testing
