#include "host/supervisor/inputs.h"

#include <algorithm>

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
                                       "ServerCommand",
                                       "the flushing of its files",
                                       "the removal of an entity",
                                       "the reading of its configstrings",
                                       "the reading of debug information"};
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

std::int64_t Request::frames() const { return std::ranges::count_if(inputs, &Input::is<input::RunFrame>); }

Request Request::without_askers() const {
  Request copy = *this;
  for (Input& input : copy.inputs) {
    if (auto* command = std::get_if<input::ServerCommand>(&input.call)) command->asker.reset();
  }
  return copy;
}

}  // namespace bulkhead
