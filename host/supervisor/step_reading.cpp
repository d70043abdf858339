// The inverse of step_request.cpp, for journals.
#include "host/supervisor/step_request.h"
#include "ipc/rpc/convert.h"

namespace bulkhead {
namespace {

using In = rpc::Input;

template <typename List, typename Convert>
auto list_from(List list, const Convert& convert) {
  std::vector<decltype(convert(list[0]))> result;
  for (const auto each : list) result.push_back(convert(each));
  return result;
}

std::string text_from(capnp::Text::Reader text) { return std::string(from_rpc(text)); }

std::vector<input::Configstring> configstrings_from(capnp::List<rpc::Configstring>::Reader list) {
  return list_from(list, [](auto in) { return input::Configstring{in.getIndex(), text_from(in.getText())}; });
}

decltype(Input::call) call_from(In::Reader in) {
  switch (in.which()) {
    case In::LOAD:
      return input::Load{in.getLoad().getSeed(), static_cast<input::Hashing>(in.getLoad().getHashing()),
                         nullptr, in.getLoad().getPlacement()};
    case In::INIT:
      return input::Init{std::min<int>(in.getInit().getMaxClients(), kMaxClients)};
    case In::SHUTDOWN:
      return input::Shutdown{};
    case In::SPAWN_ENTITIES: {
      const auto level = in.getSpawnEntities();
      return input::SpawnEntities{text_from(level.getName()),
                                  std::make_shared<Bytes>(level.getBsp().begin(), level.getBsp().end()),
                                  text_from(level.getEntities()),
                                  text_from(level.getSpawnPoint()),
                                  configstrings_from(level.getConfigstrings()),
                                  level.getAirAccelerate(),
                                  level.getFrameDivisor()};
    }
    case In::MARK_BASELINES:
      return input::MarkBaselines{};
    case In::RUN_FRAME:
      return input::RunFrame{list_from(in.getRunFrame(), [](auto ping) {
        return input::RunFrame::Ping{static_cast<ClientSlot>(ping.getClient()), ping.getMilliseconds(),
                                     ping.getViewing()};
      })};
    case In::WRITE_GAME:
      return input::WriteGame{text_from(in.getWriteGame().getPath()), in.getWriteGame().getAutosave()};
    case In::READ_GAME:
      return input::ReadGame{text_from(in.getReadGame())};
    case In::WRITE_LEVEL:
      return input::WriteLevel{text_from(in.getWriteLevel())};
    case In::WRITE_LEVEL_WITH_CLIENTS:
      return input::WriteLevel{text_from(in.getWriteLevelWithClients()), true};
    case In::PUT_FILE: {
      const auto content = in.getPutFile().getContent();
      return input::PutFile{text_from(in.getPutFile().getPath()),
                            std::make_shared<Bytes>(content.begin(), content.end())};
    }
    case In::READ_LEVEL: {
      const auto level = in.getReadLevel();
      return input::ReadLevel{text_from(level.getPath()), configstrings_from(level.getConfigstrings()),
                              list_from(level.getOpenPortals(), [](int portal) { return portal; })};
    }
    case In::CLIENT_CONNECT:
      return input::ClientConnect{text_from(in.getClientConnect().getUserinfo()),
                                  text_from(in.getClientConnect().getExtra())};
    case In::CLIENT_USERINFO_CHANGED:
      return input::ClientUserinfoChanged{text_from(in.getClientUserinfoChanged())};
    case In::CLIENT_BEGIN:
      return input::ClientBegin{};
    case In::CLIENT_COMMAND:
      return input::ClientCommand{from_rpc(in.getClientCommand())};
    case In::CLIENT_THINK:
      return input::ClientThink{from_rpc(in.getClientThink()), {in.getClientThink().getStyle()}};
    case In::CLIENT_DISCONNECT:
      return input::ClientDisconnect{};
    case In::SERVER_COMMAND:
      return input::ServerCommand{from_rpc(in.getServerCommand()), nullptr};
    case In::FLUSH_FILES:
      return input::FlushFiles{};
    case In::REMOVE_ENTITY:
      return input::RemoveEntity{static_cast<EntityId>(in.getRemoveEntity().getNumber()),
                                 in.getRemoveEntity().getWipe()};
    case In::RESTATE:
      return input::Restate{list_from(in.getRestate(), text_from)};
    case In::RELOAD:
      return input::Reload{nullptr, {}, in.getReload().getPlacement()};
    case In::INSPECT:
      return input::Inspect{static_cast<EntityId>(in.getInspect()), nullptr};
    default:
      kj::throwFatalException({kj::Exception::Type::FAILED, "", 0, kj::str("an input is of no known kind")});
  }
}

Input input_from(In::Reader in) {
  const bool for_client = in.which() >= In::CLIENT_CONNECT && in.which() <= In::CLIENT_DISCONNECT;
  return {call_from(in), for_client ? std::optional(static_cast<ClientSlot>(in.getClient())) : std::nullopt};
}

}  // namespace

Request read_step(rpc::Step::Reader in) {
  return {list_from(in.getCvars(), [](auto cvar) { return from_rpc(cvar); }),
          list_from(in.getInputs(), input_from),
          list_from(in.getClock(), [](auto reading) { return from_rpc(reading); })};
}

}  // namespace bulkhead
