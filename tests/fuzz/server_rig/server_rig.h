#pragma once

#include <memory>

#include "shared/base/time.h"
#include "tests/fuzz/rig/target.h"

namespace bulkhead::fuzz {

// A whole Server, playing small_map(), with no socket, no game process and no clock. The rig plays those
// parts, and expects every packet to parse and the console's output to be printable. There can be one at a
// time.
class ServerRig {
 public:
  static constexpr int kPeers = 3;  // One more than there are slots. They speak 34, 36 and 35.

  explicit ServerRig(const std::string& rcon_password);
  ~ServerRig();

  // From now on, this text must reach no client, no mod and no log.
  void guard(std::string secret);

  // As a client. Each returns once the server has nothing more to do at this time.
  void send_raw(int peer, ByteView packet, std::uint16_t port = 1);
  void send(int peer, ByteView payload);
  void command(int peer, std::string_view text);
  void connect(int peer, std::string_view userinfo);
  void join(int peer);
  void move(int peer);

  // As the game process. It answers each step properly and with no effects, unless it is given an answer.
  void answer_next_with(ByteView answer);
  void write_board(std::size_t offset, ByteView bytes);
  void write_edict(int number, ByteView bytes);
  void crash();

  // As the admin.
  void type(std::string line);

  void pass(Duration time);

  struct Parts;

 private:
  std::unique_ptr<Parts> parts_;
};

}  // namespace bulkhead::fuzz
