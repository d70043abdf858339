// What the host asks of a mod. ipc/rpc/game.capnp says what each one does.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "host/supervisor/confine/build.h"
#include "ipc/memory/board.h"
#include "shared/abi/move_style.h"
#include "shared/base/bytes.h"
#include "shared/base/time.h"
#include "shared/console/command_buffer.h"
#include "shared/console/cvar.h"
#include "shared/console/tokens.h"

namespace bulkhead {

namespace input {

struct Configstring {
  int index;
  std::string text;
};

enum class Hashing { kNone, kWorld, kEverything };

struct Load {
  std::uint32_t seed;
  Hashing hashing;
  std::shared_ptr<Build> build{};  // That the process was started with.
  std::uint64_t placement = 0;     // That build's.
};
struct Init {
  int max_clients;
};
struct Shutdown {};

struct SpawnEntities {
  std::string name;
  std::shared_ptr<const Bytes> bsp;
  std::string entities, spawn_point;
  std::vector<Configstring> configstrings;
  float air_accelerate;
  int frame_divisor = 1;
  std::string fingerprint{};  // Of the map's file, for the journal.
};
struct MarkBaselines {};
struct RunFrame {
  struct Ping {
    ClientSlot client;
    int milliseconds;
    std::uint32_t viewing = 0;
  };
  std::vector<Ping> pings;
};

struct WriteGame {
  std::string path;
  bool autosave;
};
struct ReadGame {
  std::string path;
};
struct WriteLevel {
  std::string path;
  bool with_clients = false;
};
struct ReadLevel {
  std::string path;
  std::vector<Configstring> configstrings;
  std::vector<int> open_portals;
};

struct ClientConnect {
  std::string userinfo, extra;
};
struct ClientUserinfoChanged {
  std::string userinfo;
};
struct ClientBegin {};
struct ClientCommand {
  Words words;
};
struct ClientThink {
  UserCmd move;
  MoveStyle style{};
};
struct ClientDisconnect {};

struct ServerCommand {
  Words words;
  CommandBuffer::Hold asker;
};

struct FlushFiles {};
struct RemoveEntity {
  EntityId entity;
  bool wipe;
};
struct Restate {
  std::vector<std::string> cvars;
};
struct DescribeCode {
  std::string file;  // Empty for the mod's library.
  std::uint64_t offset;
};

// A step has at most one.
struct Reload {
  std::shared_ptr<Build> build;
  Duration allowance{};         // Beyond the step's own time.
  std::uint64_t placement = 0;  // That build's.
};
struct Inspect {
  EntityId entity;
  CommandBuffer::Hold asker;
};
struct PutFile {
  std::string path;
  std::shared_ptr<const Bytes> content;
};

}  // namespace input

struct Input {
  std::variant<input::Load, input::Init, input::Shutdown, input::SpawnEntities, input::MarkBaselines,
               input::RunFrame, input::WriteGame, input::ReadGame, input::WriteLevel, input::ReadLevel,
               input::ClientConnect, input::ClientUserinfoChanged, input::ClientBegin, input::ClientCommand,
               input::ClientThink, input::ClientDisconnect, input::ServerCommand, input::FlushFiles,
               input::RemoveEntity, input::Restate, input::DescribeCode, input::Reload, input::Inspect,
               input::PutFile>
      call;
  std::optional<ClientSlot> client{};  // For the calls that are about one.

  template <typename Call>
  bool is() const {
    return std::holds_alternative<Call>(call);
  }

  // The export, by the name that a mod's author knows, with the command if it runs one.
  std::string describe() const;

  // Who waits for it to run, and is told what the mod prints meanwhile. Null if nobody does.
  CommandBuffer::Hold asker() const;
  // A copy that can be kept, since it holds up no console.
  Input without_asker() const;
};

// One step, as it is sent.
struct Request {
  std::vector<Cvar> cvars{};
  std::vector<Input> inputs{};
  std::vector<ClockReading> clock{};

  std::int64_t frames() const;
  // Null and the number of inputs if there is none.
  const input::Reload* reload() const;
  std::size_t place_of_reload() const;
};

}  // namespace bulkhead
