#include "gameproc/csqc/turns.h"

#include "gameproc/csqc/builtins.h"
#include "gameproc/csqc/physics.h"
#include "shared/base/text.h"

namespace bulkhead::csqc {
namespace {

// The first argument of CSQC_InputEvent.
constexpr int kKeyDown = 0, kKeyUp = 1, kMouseMotion = 2;

ByteView view_of(capnp::Data::Reader data) { return {data.begin(), data.size()}; }

// "maps/dm1.bsp" is "dm1".
std::string map_name_in(std::string_view file) {
  file.remove_prefix(file.rfind('/') + 1);
  return std::string(file.substr(0, file.rfind('.')));
}

}  // namespace

const Outcome& Turns::take(rpc::Turn::Reader turn) {
  if (const Status loaded = turn.hasStart() ? load(turn.getStart()) : kOk; !loaded) {
    refusal_.error = fmt::format("cannot be loaded: {:.1024}", loaded.error().message);
    return refusal_;
  }
  Module& module = module_.value();
  Outcome& outcome = module.report.outcome;
  module.report.begin_turn();
  module.program->begin_turn();
  try {
    run(turn);
  } catch (const quakec::Trap& trapped) {
    outcome.error = fmt::format("{}\n{}", trapped.what(), module.program->stack());
  }
  for (std::size_t entry = 0; entry < kEntries; entry++)
    outcome.entries[entry] = module.program->has(static_cast<Entry>(entry));
  if (!module.wants_keys) outcome.entries.reset(static_cast<int>(Entry::kInputEvent));
  return outcome;
}

Status Turns::load(rpc::Turn::Start::Reader start) {
  Result<std::unique_ptr<Program>> program =
      start.isLibrary() ? load_library(start.getLibrary().cStr())
                        : load_bytecode(view_of(start.getBytecode()), statements_in_turn_);
  if (!program) return program.error();
  Result<std::unique_ptr<Map>> map = Map::load_again(view_of(start.getBsp()));
  if (!map) return map.error();
  module_.emplace(std::move(*map), std::move(*program), start);
  return kOk;
}

void Turns::run(rpc::Turn::Reader turn) {
  Module& module = *module_;
  const Outlook& outlook = module.outlook;
  if (module.outlook.update(turn)) {
    module.space.show(outlook);
    module.servers_world.show(outlook.frame, outlook.slot + 1, outlook.configstrings);
  }
  set_globals();
  if (turn.hasStart()) {
    module.variables[Global::kMapName].cell() =
        module.variables.memory.make_text(map_name_in(outlook.configstrings[kCsModels + 1]));
    module.pointer = {outlook.width / 2, outlook.height / 2, 0};
    module.scene.lens = Lens(outlook);
    module.program->attach(module);
    enter(Entry::kInit);
  }
  for (const auto sent : turn.getEntities()) update_entity(sent);
  module.variables[Global::kServerTime].set(outlook.server_time);
  for (const auto event : turn.getEvents()) module.report.outcome.taken.push_back(deliver(event));
  if (turn.getIsLast()) return void(enter(Entry::kShutdown));

  run_entities(module, module.variables[Global::kFrameTime].number());
  module.variables.argument(0).set(outlook.width);
  module.variables.argument(1).set(outlook.height);
  enter(Entry::kUpdateView);
}

void Turns::set_globals() {
  constexpr float kShortestFrame = 0.001F, kLongestFrame = 0.1F;
  Variables& variables = module_->variables;
  const Outlook& outlook = module_->outlook;
  const float unscaled = std::clamp(outlook.real_seconds, kShortestFrame, kLongestFrame);
  variables[Global::kSelf].cell() = variables[Global::kOther].cell() = variables[Global::kWorld].cell() = 0;
  variables[Global::kTime].set(outlook.time);
  variables[Global::kServerTime].set(outlook.server_time);
  variables[Global::kCpuFrameTime].set(outlook.real_seconds);
  variables[Global::kOrgFrameTime].set(unscaled);
  variables[Global::kFrameTime].set(unscaled * outlook.time_scale);
  variables[Global::kLocalSlot].set(outlook.slot);
  variables[Global::kLocalEntity].set(outlook.slot + 1);
  variables[Global::kMaxClients].set(parse_number<int>(outlook.configstrings[kCsMaxClients]).value_or(1));
  variables[Global::kClientMove].set(outlook.newest_move);
  variables[Global::kServerMove].set(outlook.settled_move);
  reset_prediction(*module_);
}

bool Turns::enter(Entry entry) {
  const bool exists = module_->program->has(entry);
  if (exists) module_->program->enter(entry);
  return exists;
}

bool Turns::enter_with_text(Entry entry, capnp::Text::Reader text) {
  Variables& variables = module_->variables;
  variables.argument(0).cell() = variables.memory.make_text(text.cStr());
  return enter(entry);
}

void Turns::update_entity(rpc::Turn::Entity::Reader sent) {
  Module& module = *module_;
  Variables& variables = module.variables;
  auto& received = module.entities.received;
  const auto known = received.find(sent.getNumber());
  variables[Global::kServerTime].set(sent.getTime());
  if (sent.isGone()) {
    if (known == received.end()) return;
    const Cell entity = variables[Global::kSelf].cell() = known->second;
    received.erase(known);
    if (!enter(Entry::kRemove)) module.remove(entity);
  } else {
    const bool is_new = known == received.end() || module.entities.is_free(known->second);
    const Cell entity = is_new ? module.entities.spawn() : known->second;
    variables[Global::kSelf].cell() = received[sent.getNumber()] = entity;
    variables(entity, Field::kEntityNumber).set(sent.getNumber());
    variables.argument(0).set(is_new);
    module.message.emplace(view_of(sent.getData()));
    enter(Entry::kEntityUpdate);
    module.message.reset();
  }
  variables[Global::kSelf].cell() = 0;
}

bool Turns::deliver(rpc::Turn::Event::Reader event) {
  using Event = rpc::Turn::Event;
  Module& module = *module_;
  switch (event.which()) {
    case Event::KEY_DOWN:
      return deliver_input(kKeyDown, event.getKeyDown(), 0);
    case Event::KEY_UP:
      return deliver_input(kKeyUp, event.getKeyUp(), 0);
    case Event::MOUSE: {
      const float x = event.getMouse().getX(), y = event.getMouse().getY();
      module.pointer = {std::clamp(module.pointer[0] + x, 0.F, module.outlook.width),
                        std::clamp(module.pointer[1] + y, 0.F, module.outlook.height), 0};
      return deliver_input(kMouseMotion, x, y);
    }
    case Event::COMMAND:
      return enter_with_text(Entry::kConsoleCommand, event.getCommand()) &&
             quakec::is_true(module.variables.result().cell());
    case Event::STUFFED:
      return enter_with_text(Entry::kParseStuffCommand, event.getStuffed());
    case Event::CENTER_PRINT:
      return enter_with_text(Entry::kParseCenterPrint, event.getCenterPrint());
    case Event::PRINT:
      return enter_with_text(Entry::kParsePrint, event.getPrint());
  }
  return false;
}

bool Turns::deliver_input(int kind, float first, float second) {
  Variables& variables = module_->variables;
  variables.argument(0).set(kind);
  variables.argument(1).set(first);
  variables.argument(2).set(second);
  return module_->wants_keys && enter(Entry::kInputEvent) && quakec::is_true(variables.result().cell());
}

}  // namespace bulkhead::csqc
