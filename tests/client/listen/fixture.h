#pragma once

#include <gmock/gmock.h>

#include <list>
#include <thread>

#include "host/client/listen/local_server.h"
#include "tests/harness/test_server.h"

namespace bulkhead::testing {

// A LocalServer on the files of a TestServer, which is itself never started. The headless client speaks UDP,
// so the local player's packets are relayed between a socket and the queue.
class LocalServerTest : public ::testing::Test {
 protected:
  struct Interlude {
    std::int32_t id;
    std::string game, file;
  };

  LocalServerTest() { EXPECT_TRUE(relay.listen({"127.0.0.1", 0})); }

  Result<std::unique_ptr<LocalServer>> try_to_start(const std::vector<std::string>& arguments) const {
    const std::filesystem::path programs = std::filesystem::path(BULKHEAD_SERVER).parent_path();
    const std::filesystem::path& root = files.folder().path();
    return LocalServer::start(*CommandLine::parse(arguments),
                              {root, root, root / "home", root / "bundled", programs / "bulkhead-gameproc"});
  }

  void start(std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), {"+set basedir base", "+set game puppet", "+set ip 127.0.0.1",
                                         "+set port 0", "+set sv_game_timeout 20000"});
    server = std::move(*try_to_start(arguments));
  }

  TestClient& play(std::vector<std::string> arguments = {}) {
    start(std::move(arguments));
    run("map one");
    return join();
  }

  // Returns what was printed until it had finished.
  std::string run(const std::string& statement, Rights rights = Rights::kLocal) {
    const std::size_t from = heard.log.size();
    server->run(statement, rights);
    until([&] { return !server->state().busy; });
    pump();
    return heard.log.substr(from);
  }

  TestClient& knock(int port) { return clients.emplace_back(port, "\\name\\player\\rate\\1500"); }
  TestClient& knock() { return knock(relay.addresses().front().port); }
  TestClient& settle(TestClient& client) {
    until([&] { return client.state >= TestClient::State::kPlaying; });
    return client;
  }
  TestClient& join() { return settle(knock()); }
  TestClient& join_as_guest() { return settle(knock(listening_port())); }

  int listening_port() const {
    constexpr std::string_view kMark = "Listening on 127.0.0.1:";
    return std::stoi(heard.log.substr(heard.log.rfind(kMark) + kMark.size()));
  }

  void until(const std::function<bool()>& condition) {
    const Time deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (!condition()) {
      if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("in vain:\n" + heard.log);
      pump();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }

  void pass_frames(const TestClient& client, int count) {
    const int goal = client.frame().number + count;
    until([&] { return client.frame().number >= goal; });
  }

  // Lets the server's clock tick. Returns how many frames ran meanwhile.
  std::size_t frames_in_a_while() {
    run("sv frames");
    const std::size_t before = heard.steps.size();
    for (const char* statement : {"wait 3", "echo"}) run(statement);
    return heard.steps.size() - before;
  }

  void pump() {
    for (TestClient& client : clients) client.pump();
    for (Event event; event = loop.next(Time::min()), !std::holds_alternative<ClockEvent>(event.what);) {
      const auto& packet = std::get<PacketEvent>(event.what);
      player_address = packet.from;
      server->send(packet.data);
    }
    const LocalServer::News news = server->take_news();
    for (const Bytes& packet : news.packets) {
      look_for_interlude(packet);
      relay.send(player_address, packet);
    }
    const auto append = [](auto& to, const auto& more) { to.insert(to.end(), more.begin(), more.end()); };
    append(heard.log, news.log);
    append(heard.notices, news.notices);
    append(heard.steps, news.steps);
    append(heard.graph, news.graph);
    append(heard.map_error, news.map_error);
    heard.offers_saves |= news.offers_saves;
  }

  void look_for_interlude(ByteView packet) {
    constexpr std::string_view kServerData("\x0c\x22\0\0\0", 5);
    const std::size_t at = as_text(packet).find(kServerData);
    if (at == std::string_view::npos) return;
    Reader in(packet.subspan(at + kServerData.size()));
    const auto id = in.get<std::int32_t>();
    in.byte();
    const std::string game(in.string());
    if (in.get<std::int16_t>() == -1 && (interludes.empty() || interludes.back().id != id))
      interludes.push_back({id, game, std::string(in.string())});
  }

  // Waits for it to be shown, and ends it.
  void watch(TestClient& client, std::string_view file) {
    until([&] { return !interludes.empty() && interludes.back().file == file; });
    client.command(fmt::format("nextserver {}", interludes.back().id));
  }

  TestServer files;
  EventLoop loop;
  Network relay{loop};
  Address player_address;
  std::unique_ptr<LocalServer> server;
  std::list<TestClient> clients;
  LocalServer::News heard;
  std::vector<Interlude> interludes;
};

}  // namespace bulkhead::testing
