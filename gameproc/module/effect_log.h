#pragma once

#include <capnp/orphan.h>

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ipc/memory/shared_region.h"
#include "ipc/rpc/custom_changes.h"
#include "ipc/rpc/game.capnp.h"
#include "shared/console/cvar.h"
#include "shared/protocol/server_messages.h"

namespace bulkhead {

struct Moved;

struct Delivery {
  ByteView clients;  // A slot in each byte.
  bool reliable;
  bool multicast = false;

  bool is_wanted() const { return multicast || !clients.empty(); }
};

// Records the imports that concern the host, for the answer to the step. Past half of the answer's limits,
// prints, sounds and messages are dropped, which leaves room for the changes of state.
class EffectLog {
 public:
  explicit EffectLog(Board& board) : progress_(board.progress) {}

  void begin_step(capnp::Orphanage orphanage);
  void begin_input(std::uint32_t index);
  void finish_step(rpc::Answer::Completed::Builder answer);
  void abandon_step() { effects_.clear(); }
  // While it is muted, only changes of state are kept. Prints still show after a crash.
  void set_muted(bool muted) { muted_ = muted; }

  void console_print(std::string_view text);
  // A line about a mistake of the mod's, printed once however often the mod makes it.
  void warn(std::string_view text);
  void broadcast_print(int level, std::string_view text);
  void client_print(ClientSlot client, int level, std::string_view text);
  void center_print(ClientSlot client, std::string_view text);
  void sound(const SoundStart& sound, Delivery delivery);
  void message(ByteView bytes, Delivery delivery);

  void configstring(int index, std::string_view text);
  void cvar(const Cvar& cvar);
  void command(std::string_view text);
  void area_portal(int number, bool open);
  void reply(bool accepted, std::string_view userinfo);
  void reloaded(const Moved& moved);
  void custom(const CustomChanges& changes);
  void graph(float value, int colour);

 private:
  bool has_room();
  rpc::Effect::Builder add(std::size_t bytes);
  void keep_for_a_crash(std::string_view text);

  Board::Progress& progress_;
  capnp::Orphanage orphanage_;
  std::vector<capnp::Orphan<rpc::Effect>> effects_;
  std::vector<std::pair<float, std::uint8_t>> graph_;
  std::uint32_t input_ = 0;
  std::size_t bytes_ = 0;
  bool overflowed_ = false, muted_ = false;
  std::set<std::string, std::less<>> warnings_;
};

}  // namespace bulkhead
