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
                                       "the reading of debug information",
                                       "the reload",
                                       "game_inspect",
                                       "the unpacking of the save"};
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

CommandBuffer::Hold Input::asker() const {
  return std::visit(
      [](const auto& each) -> CommandBuffer::Hold {
        if constexpr (requires { each.asker; }) return each.asker;
        return nullptr;
      },
      call);
}

Input Input::without_asker() const {
  Input copy = *this;
  std::visit(
      [](auto& each) {
        if constexpr (requires { each.asker; }) each.asker.reset();
      },
      copy.call);
  return copy;
}

std::int64_t Request::frames() const { return std::ranges::count_if(inputs, &Input::is<input::RunFrame>); }

std::size_t Request::place_of_reload() const {
  return std::ranges::find_if(inputs, &Input::is<input::Reload>) - inputs.begin();
}

const input::Reload* Request::reload() const {
  const std::size_t place = place_of_reload();
  return place < inputs.size() ? &std::get<input::Reload>(inputs[place].call) : nullptr;
}

}  // namespace bulkhead
