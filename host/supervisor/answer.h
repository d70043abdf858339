// What a mod did in one step, once the host has checked it. Every number here is in range for what it
// indexes, every text is within its limit, and every message is well formed.
#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "host/supervisor/inputs.h"
#include "ipc/memory/unchecked.h"
#include "ipc/rpc/custom_changes.h"
#include "shared/base/time.h"
#include "shared/console/cvar.h"
#include "shared/protocol/server_messages.h"

namespace bulkhead {

namespace effect {

struct Delivery {
  std::vector<ClientSlot> clients;  // Each once.
  bool reliable;
  bool multicast = false;  // It is for no one client, and may have reached none.
};

struct ConsolePrint {
  std::string text;
};
struct BroadcastPrint {
  PrintLevel level;
  std::string text;
};
struct ClientPrint {
  ClientSlot client;
  PrintLevel level;
  std::string text;
};
struct CenterPrint {
  ClientSlot client;
  std::string text;
};
struct Sound {
  Delivery delivery;
  SoundStart start;
};
struct Messages {
  Delivery delivery;
  std::vector<Bytes> list;
  std::string flaw;  // Why the rest of what the mod wrote was dropped, if it was.
};
struct Configstring {
  int index;
  std::string text;
};
struct Command {
  std::string text;
};
struct AreaPortal {
  int number;  // Whether the map has it is for AreaPortals to say.
  bool open;
};
// Each ClientConnect and ClientUserinfoChanged has exactly one.
struct Reply {
  bool accepted;
  std::string userinfo;
};

// Each Reload has exactly one.
struct Reloaded {
  std::uint32_t variables, pointers;
  std::vector<std::string> changed_types;
};

}  // namespace effect

struct Effect {
  std::size_t input;
  std::variant<effect::ConsolePrint, effect::BroadcastPrint, effect::ClientPrint, effect::CenterPrint,
               effect::Sound, effect::Messages, effect::Configstring, Cvar, effect::Command,
               effect::AreaPortal, effect::Reply, effect::Reloaded, CustomChanges>
      what;

  // What it prints to the console, or null.
  const std::string* console_text() const;
};

// Every field of every edict that this describes is inside the shared region.
struct EdictLayout {
  std::size_t offset = 0, stride = 0;
  int count = 0;  // At most kMaxEdicts.
  std::size_t inuse_offset = 0, placement_offset = 0, svflags_offset = 0;
};

// As ipc/rpc/game.capnp describes it.
struct WorldHash {
  std::uint64_t shown = 0, edicts = 0, rest = 0;

  bool operator==(const WorldHash&) const = default;
  // What a replay of a file is held to. The rest may hold passwords and paths, which are not the same there.
  std::array<std::uint64_t, 2> comparable(bool is_same_build = true) const {
    return {shown, is_same_build ? edicts : 0};
  }
};

// One call of gi.DebugGraph.
struct GraphValue {
  float value;          // Finite.
  std::uint8_t colour;  // In the palette.
};

struct Answer {
  enum class Kind { kCompleted, kError, kRefusal, kMisfit };

  Kind kind = Kind::kCompleted;
  std::string text;  // Unless it completed.
  std::vector<Effect> effects;
  EdictLayout edicts;
  WorldHash hash{};
  Duration cost{};
  std::vector<GraphValue> graph{};
};

// An error here is nothing that a mod's mistake leads to: the game process itself has broken the protocol.
Result<Answer> check_answer(const Unchecked<std::vector<std::uint64_t>>& message,
                            std::span<const Input> inputs);

}  // namespace bulkhead
