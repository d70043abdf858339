#include "host/supervisor/step_request.h"

#include "ipc/rpc/convert.h"

namespace bulkhead {
namespace {

void write_configstrings(capnp::List<rpc::Configstring>::Builder out,
                         const std::vector<input::Configstring>& list) {
  for (std::size_t i = 0; i < list.size(); i++) {
    out[i].setIndex(list[i].index);
    out[i].setText(to_rpc(list[i].text));
  }
}

void write_words(rpc::Words::Builder out, const Words& words) {
  auto argv = out.initArgv(words.size());
  for (std::size_t i = 0; i < words.size(); i++) argv.set(i, to_rpc(words.list[i]));
  out.setArgs(to_rpc(words.rest));
}

struct InputWriter {
  rpc::Input::Builder out;
  const std::string& library;

  void operator()(const input::Load& call) {
    auto load = out.initLoad();
    load.setLibrary(to_rpc(library));
    load.setSeed(call.seed);
    load.setPlacement(call.placement);
    load.setHashing(static_cast<rpc::Input::Hashing>(call.hashing));
  }

  void operator()(const input::SpawnEntities& call) {
    auto level = out.initSpawnEntities();
    level.setName(to_rpc(call.name));
    if (const capnp::Data::Reader bsp(call.bsp->data(), call.bsp->size());
        bsp.size() % sizeof(capnp::word) != 0) {
      level.setBsp(bsp);
    } else if (bsp.size() > 0) {  // A journal has none.
      level.adoptBsp(capnp::Orphanage::getForMessageContaining(level).referenceExternalData(bsp));
    }
    level.setEntities(to_rpc(call.entities));
    level.setSpawnPoint(to_rpc(call.spawn_point));
    write_configstrings(level.initConfigstrings(call.configstrings.size()), call.configstrings);
    level.setAirAccelerate(call.air_accelerate);
    level.setFrameDivisor(call.frame_divisor);
  }

  void operator()(const input::RunFrame& call) {
    auto pings = out.initRunFrame(call.pings.size());
    for (std::size_t i = 0; i < call.pings.size(); i++) {
      pings[i].setClient(number(call.pings[i].client));
      pings[i].setMilliseconds(call.pings[i].milliseconds);
      pings[i].setViewing(call.pings[i].viewing);
    }
  }

  void operator()(const input::WriteGame& call) {
    auto save = out.initWriteGame();
    save.setPath(to_rpc(call.path));
    save.setAutosave(call.autosave);
  }

  void operator()(const input::WriteLevel& call) {
    call.with_clients ? out.setWriteLevelWithClients(to_rpc(call.path))
                      : out.setWriteLevel(to_rpc(call.path));
  }

  void operator()(const input::PutFile& call) {
    auto file = out.initPutFile();
    file.setPath(to_rpc(call.path));
    file.setContent({call.content->data(), call.content->size()});
  }

  void operator()(const input::ReadLevel& call) {
    auto level = out.initReadLevel();
    level.setPath(to_rpc(call.path));
    write_configstrings(level.initConfigstrings(call.configstrings.size()), call.configstrings);
    auto portals = level.initOpenPortals(call.open_portals.size());
    for (std::size_t i = 0; i < call.open_portals.size(); i++) portals.set(i, call.open_portals[i]);
  }

  void operator()(const input::ClientConnect& call) {
    auto connect = out.initClientConnect();
    connect.setUserinfo(to_rpc(call.userinfo));
    connect.setExtra(to_rpc(call.extra));
  }

  void operator()(const input::ClientThink& call) {
    auto move = out.initClientThink();
    to_rpc(call.move, move);
    move.setStyle(call.style.bits);
  }

  void operator()(const input::RemoveEntity& call) {
    auto removal = out.initRemoveEntity();
    removal.setNumber(number(call.entity));
    removal.setWipe(call.wipe);
  }

  void operator()(const input::Restate& call) {
    auto names = out.initRestate(call.cvars.size());
    for (std::size_t i = 0; i < call.cvars.size(); i++) names.set(i, to_rpc(call.cvars[i]));
  }

  void operator()(const input::DescribeCode& call) {
    auto code = out.initDescribeCode();
    code.setFile(to_rpc(call.file.empty() ? library : call.file));
    code.setOffset(call.offset);
  }

  void operator()(const input::Reload& call) {
    auto reload = out.initReload();
    reload.setLibrary(to_rpc(library));
    reload.setPlacement(call.placement);
  }
  void operator()(const input::Inspect& call) { out.setInspect(number(call.entity)); }
  void operator()(const input::FlushFiles&) { out.setFlushFiles(); }
  void operator()(const input::Init& call) { out.initInit().setMaxClients(call.max_clients); }
  void operator()(const input::Shutdown&) { out.setShutdown(); }
  void operator()(const input::MarkBaselines&) { out.setMarkBaselines(); }
  void operator()(const input::ReadGame& call) { out.setReadGame(to_rpc(call.path)); }
  void operator()(const input::ClientUserinfoChanged& call) {
    out.setClientUserinfoChanged(to_rpc(call.userinfo));
  }
  void operator()(const input::ClientBegin&) { out.setClientBegin(); }
  void operator()(const input::ClientCommand& call) { write_words(out.initClientCommand(), call.words); }
  void operator()(const input::ClientDisconnect&) { out.setClientDisconnect(); }
  void operator()(const input::ServerCommand& call) { write_words(out.initServerCommand(), call.words); }
};

}  // namespace

void write_step(rpc::Step::Builder out, const Request& request, const std::string& library) {
  const auto& [cvars, inputs, clock] = request;
  auto readings = out.initClock(clock.size());
  for (std::size_t i = 0; i < clock.size(); i++) {
    readings[i].setClock(clock[i].clock);
    readings[i].setNanoseconds(clock[i].nanoseconds);
    readings[i].setRepeats(clock[i].repeats);
  }

  auto cvar_list = out.initCvars(cvars.size());
  for (std::size_t i = 0; i < cvars.size(); i++) to_rpc(cvars[i], cvar_list[i]);

  auto input_list = out.initInputs(inputs.size());
  for (std::size_t i = 0; i < inputs.size(); i++) {
    input_list[i].setClient(number(inputs[i].client.value_or(ClientSlot{})));
    std::visit(InputWriter{input_list[i], library}, inputs[i].call);
  }
}

}  // namespace bulkhead
