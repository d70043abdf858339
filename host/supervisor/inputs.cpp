#include "host/supervisor/inputs.h"

namespace bulkhead {
namespace {

// In the order of Input::call.
constexpr std::string_view kNames[] = {"GetGameAPI",
                                       "Init",
                                       "Shutdown",
                                       "SpawnEntities",
                                       "the making of baselines",
                                       "RunFrame",
                                       "WriteGame",
                                       "ReadGame",
                                       "WriteLevel",
                                       "ReadLevel",
                                       "ClientConnect",
                                       "ClientUserinfoChanged",
                                       "ClientBegin",
                                       "ClientCommand",
                                       "ClientThink",
                                       "ClientDisconnect",
                                       "ServerCommand"};
static_assert(std::size(kNames) == std::variant_size_v<decltype(Input::call)>);

}  // namespace

// Only a command's name is given: its arguments may be a password.
std::string Input::describe() const {
  const std::string_view name = kNames[call.index()];
  if (const auto* command = std::get_if<input::ClientCommand>(&call)) {
    return fmt::format("{} \"{:.40}\"", name, command->words[0]);
  }
  if (const auto* command = std::get_if<input::ServerCommand>(&call)) {
    return fmt::format("{} \"sv {:.40}\"", name, command->words[1]);
  }
  return std::string(name);
}

}  // namespace bulkhead
