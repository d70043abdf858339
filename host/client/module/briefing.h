#pragma once

#include "host/client/input/bindings.h"
#include "host/client/module/module_event.h"
#include "host/client/play/facilities.h"
#include "ipc/rpc/client.capnp.h"

namespace bulkhead {

// The client at one drawn frame.
struct Situation {
  const LevelState& level;
  ByteView map_file;
  bool is_demo = false, is_local = false;
  PendingMoves moves{};
  Tick tick{};
  double time = 0;
  Vec3 eye{}, angles{};
  float fov_y = 0;
  Size screen{};  // As vid_conwidth and vid_conheight.
};

// Writes one process's turns, each with only what that has not been told. It tells no secret.
class Briefing {
 public:
  Briefing(const CvarTable& cvars, const Bindings& bindings) : cvars_(cvars), bindings_(bindings) {}

  void write(const Situation& situation, std::span<const ModuleEvent> events, rpc::Turn::Builder out);
  // The module has set it, and may be wrong about its value.
  void doubt_cvar(std::string name) { doubted_.push_back(std::move(name)); }

 private:
  struct ToldEntity {
    std::uint8_t life;
    std::uint64_t serial;
  };

  void write_cvars(rpc::Turn::Builder out);
  void write_configstrings(const Configstrings& strings, rpc::Turn::Builder out);
  void write_keys(rpc::Turn::Builder out);
  void write_values(const CustomState& custom, rpc::Turn::Builder out);
  void write_solids(const Frame& frame, rpc::Turn::Builder out);
  void write_entities(const LevelState& level, rpc::Turn::Builder out);

  const CvarTable& cvars_;
  const Bindings& bindings_;
  std::vector<std::string> doubted_;
  std::vector<std::optional<std::string>> cvar_values_;  // As the table lists them.
  Configstrings configstrings_;
  std::vector<std::string> keys_;
  std::array<std::uint32_t, kCustomValues> values_{};
  std::optional<std::int32_t> frame_;
  std::map<EntityId, ToldEntity> entities_;
};

}  // namespace bulkhead
