#pragma once

#include <map>
#include <vector>

#include "shared/protocol/client_messages.h"
#include "shared/protocol/frame.h"
#include "shared/protocol/netchan.h"
#include "shared/protocol/server_messages.h"
#include "tests/harness/udp.h"

namespace bulkhead::testing {

// A headless client. A packet from the server that breaks the protocol makes it throw.
class TestClient {
 public:
  enum class State { kChallenging, kConnecting, kLoading, kPlaying, kRefused, kDropped };

  struct Arrival {
    int frame;
    std::chrono::nanoseconds time;  // By the kernel's timestamp.
    std::size_t bytes;
  };

  TestClient(int port, std::string userinfo, bool ipv6 = false);

  // Reads what has come, and sends one packet.
  void pump();

  void command(std::string_view text) { send_reliably(CommandMessage{text}); }
  void set_userinfo(std::string_view info) { send_reliably(UserinfoMessage{info}); }
  void send_raw(ByteView payload);
  // As a router would make it.
  void change_port() { socket_ = Udp(port_); }
  // As a client that was restarted.
  void reconnect();

  bool playing() const { return state == State::kPlaying; }
  const Frame& frame() const { return frames.at(frames.size() - 1); }
  // In the last frame; null if it is not there.
  const WireEntity* entity(int number) const;
  std::vector<Bytes> heard(ServerOp op) const;

  State state = State::kChallenging;
  bool silent = false;      // It sends nothing.
  bool begins = true;       // Otherwise it stays in the loading state.
  bool skims = false;       // It reads a packet only up to its frame's number, and keeps only `arrivals`.
  int packets_to_lose = 0;  // Of the next that it sends.
  int moves_made = 0;       // Each carries its number as its light level.
  UserCmd move{4, 0, {}, 0,
               0, 0, 0,  0};  // Shorter than the time between two pumps, or it would be a speed cheat.

  std::string refusal, printed, game;
  int slot = -1, levels_loaded = 0;
  std::map<int, std::string> configstrings;
  std::vector<Frame> frames;            // Of this level.
  std::vector<int> acknowledged_moves;  // By each of those frames' packets; -1 if that was no move.
  std::vector<Arrival> arrivals;
  std::optional<std::string> download;  // None once refused.
  bool downloading = false;

 private:
  void send_reliably(const ClientMessage& message);
  void handshake(std::string_view text);
  void read_message(Reader& in, std::uint32_t acknowledged);
  void skim_frame(Reader& in);
  void read_server_data(Reader& in);
  void read_download(Reader& in);
  void obey(const Bytes& message);
  void run_stuffed(std::string_view line);

  int port_;
  Udp socket_;
  std::string userinfo_, challenge_;
  std::uint16_t qport_;
  Netchan channel_;
  Baselines baselines_{};
  MoveMessage moves_;
  std::vector<int> move_in_packet_{-1};
  std::vector<Bytes> heard_;
  bool loaded_ = false;
  int last_frame_ = -1;
};

}  // namespace bulkhead::testing
