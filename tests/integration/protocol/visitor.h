#pragma once

#include <gtest/gtest.h>

#include <list>
#include <map>

#include "host/client/session/connection.h"
#include "host/client/session/level_reader.h"
#include "shared/console/tokens.h"
#include "shared/deflate/deflate.h"
#include "tests/harness/test_server.h"

namespace bulkhead::testing {

// A headless client of any protocol, made of the real client's parts. A packet that it cannot read makes it
// throw.
class Visitor : private LevelReader::Listener {
 public:
  Visitor(int port, std::string name, int protocol, std::uint16_t qport)
      : connection([this](ByteView packet) { socket.send(packet); }, qport, now(), protocol),
        socket(port),
        name_(std::move(name)) {}

  ~Visitor() noexcept override {}  // Spelt out, since that of a kj descriptor is not noexcept.

  void pump() {
    while (const std::optional<Bytes> packet = socket.receive()) read(packets.emplace_back(*packet));
    if (!connection.shake_hands(now(), userinfo())) throw std::runtime_error("no answer");
    if (silent) return;
    if (playing()) connection.send_move({2, 0, {}, 0, 0, 0, 0, 0}, reader_.frame_to_acknowledge(), now());
    connection.keep_alive(now(), playing());
  }

  std::string userinfo() const { return fmt::format(R"(\name\{}\rate\{})", name_, rate); }
  const LevelState& level() const { return reader_.level(); }
  bool playing() const { return has_begun_ && level().has_frame(); }
  std::size_t bytes_received() const {
    std::size_t sum = 0;
    for (const Bytes& packet : packets) sum += packet.size();
    return sum;
  }

  Connection connection;
  Udp socket;
  bool silent = false;
  int rate = 1000000;
  std::optional<int> wanted_fps;
  std::vector<Bytes> packets;
  std::vector<Frame> frames;  // Of this level.
  std::string printed;
  int levels = 0, flashes = 0, chunks = 0;
  Bytes download;
  bool has_downloaded = false, was_dropped = false;

 private:
  static Time now() { return std::chrono::steady_clock::now(); }

  void read(ByteView packet) {
    if (packet.size() > kMaxPacket) throw std::runtime_error("a packet is too long");
    const Result<Connection::Received> received = connection.receive(packet, now());
    if (!received) throw std::runtime_error(received.error().message);
    if (received->kind == Connection::Received::Kind::kAdmitted) {
      reader_.set_dialect(connection.dialect());
      connection.send_command("new");
    }
    if (const Status sound = reader_.read(received->packet.payload, *this); !sound)
      throw std::runtime_error(sound.error().message);
  }

  void frame_arrived() override { frames.push_back(level().frame); }

  Status take(const ServerMessage& message, ByteView /*as_sent*/) override {
    if (const auto* stuffed = std::get_if<svc::StuffText>(&message)) obey(split_words(stuffed->text));
    if (const auto* print = std::get_if<svc::Print>(&message)) printed += print->text;
    if (const auto* chunk = std::get_if<svc::Download>(&message)) take_chunk(*chunk);
    flashes += std::holds_alternative<svc::MuzzleFlash>(message) ? 1 : 0;
    was_dropped = was_dropped || std::holds_alternative<svc::Disconnect>(message);
    if (std::holds_alternative<svc::LevelStart>(message)) {
      levels++;
      frames.clear();
    }
    return kOk;
  }

  void take_chunk(const svc::Download& chunk) {
    const Bytes plain =
        chunk.is_packed ? *inflater_.take(chunk.data, 1 << 20) : Bytes(chunk.data.begin(), chunk.data.end());
    download.insert(download.end(), plain.begin(), plain.end());
    chunks++;
    has_downloaded = chunk.percent == 100;
    if (!has_downloaded) connection.send_command("nextdl");
  }

  void obey(const Words& words) {
    if (words[0] == "cmd") connection.send_command(words.rest);
    if (words[0] == "changing") has_begun_ = false;
    if (words[0] == "reconnect") connection.send_command("new");
    if (words[0] != "precache") return;
    if (wanted_fps) connection.send_setting(SettingMessage::Name::kFps, *wanted_fps);
    connection.send_command("begin " + words.rest);
    has_begun_ = true;
  }

  std::string name_;
  LevelReader reader_;
  Inflater inflater_;
  bool has_begun_ = false;
};

// A TestServer whose waits also keep its Visitors going.
class Venue : public ::testing::Test {
 protected:
  // All have the same qport, as far as protocols 35 and 36 can tell.
  Visitor& join(int protocol, std::optional<int> fps = {}) {
    const int count = static_cast<int>(visitors.size());
    Visitor& visitor = visitors.emplace_back(server.port(), fmt::format("p{}-{}", protocol, count), protocol,
                                             256 * count + 7);
    visitor.wanted_fps = fps;
    until([&] { return visitor.playing(); });
    return visitor;
  }

  void until(const std::function<bool()>& condition) {
    server.until([&] {
      for (Visitor& visitor : visitors) visitor.pump();
      return condition();
    });
  }

  // Until each has had so many more.
  void pass_frames(std::size_t count) {
    std::map<const Visitor*, std::size_t> wanted;
    for (const Visitor& visitor : visitors) wanted[&visitor] = visitor.frames.size() + count;
    until([&] {
      return std::ranges::all_of(wanted, [](const auto& each) {
        return each.first->frames.size() >= each.second || each.first->was_dropped;
      });
    });
  }

  // Until the console has printed `text` once more.
  void type(const std::string& line, const std::string& text) {
    const int before = server.count(text);
    server.type(line);
    until([&] { return server.count(text) > before; });
  }

  TestServer server;
  std::list<Visitor> visitors;
};

inline const WireEntity* entity_in(const Frame& frame, int number) {
  const auto found = std::ranges::find(frame.entities, number, &WireEntity::number);
  return found != frame.entities.end() ? &*found : nullptr;
}

}  // namespace bulkhead::testing
