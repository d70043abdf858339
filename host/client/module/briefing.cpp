#include "host/client/module/briefing.h"

#include "host/client/module/key_codes.h"
#include "ipc/rpc/convert.h"
#include "ipc/rpc/outcome.h"
#include "shared/base/overloaded.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

// Players bind keys to commands that have their passwords in them.
bool may_hold_secret(std::string_view binding) {
  constexpr std::string_view kSigns[] = {"rcon", "pass", "login",     "admin",
                                         "auth", "ref",  "spectator", "connect"};
  const std::string text = to_lower(binding);
  return std::ranges::any_of(kSigns, [&](std::string_view sign) { return text.find(sign) != text.npos; });
}

void write_text(const ModuleText& text, rpc::Turn::Event::Builder out) {
  using enum ModuleText::Kind;
  if (text.kind == kCommand) return out.setCommand(to_rpc(text.letters));
  if (text.kind == kStuffed) return out.setStuffed(to_rpc(text.letters));
  text.kind == kCenterPrint ? out.setCenterPrint(to_rpc(text.letters)) : out.setPrint(to_rpc(text.letters));
}

void write_event(const ModuleEvent& event, rpc::Turn::Event::Builder out) {
  std::visit(Overloaded{[&](const KeyEvent& key) {
                          key.down ? out.setKeyDown(module_key_code(key.key))
                                   : out.setKeyUp(module_key_code(key.key));
                        },
                        [&](const MouseEvent& mouse) {
                          auto motion = out.initMouse();
                          motion.setX(mouse.dx);
                          motion.setY(mouse.dy);
                        },
                        [&](const ModuleText& text) { write_text(text, out); }},
             event);
}

void write_now(const Situation& situation, rpc::Turn::Now::Builder out) {
  out.setTime(situation.time);
  out.setServerTime(situation.level.timing.time_of(situation.level.frame.number));
  out.setRealSeconds(situation.tick.real);
  out.setTimeScale(situation.tick.time_scale);
  to_rpc(situation.eye, out.initEye());
  to_rpc(situation.angles, out.initAngles());
  out.setFovY(situation.fov_y);
  out.setWidth(static_cast<float>(situation.screen.width));
  out.setHeight(static_cast<float>(situation.screen.height));
}

}  // namespace

void Briefing::write(const Situation& situation, std::span<const ModuleEvent> events,
                     rpc::Turn::Builder out) {
  const LevelState& level = situation.level;
  write_cvars(out);
  write_configstrings(level.configstrings, out);
  write_keys(out);
  write_values(level.custom, out);
  write_solids(level.frame, out);
  out.setSettledMove(situation.moves.settled);
  auto moves = out.initMoves(situation.moves.moves.size());
  for (std::size_t i = 0; i < moves.size(); i++) to_rpc(situation.moves.moves[i], moves[i]);
  write_now(situation, out.initNow());
  write_entities(level, out);
  auto list = out.initEvents(events.size());
  for (std::size_t i = 0; i < events.size(); i++) write_event(events[i], list[i]);
}

void Briefing::write_cvars(rpc::Turn::Builder out) {
  std::vector<std::string> names = std::exchange(doubted_, {});
  cvar_values_.resize(cvars_.size());
  auto told = cvar_values_.begin();
  for (const CvarTable::Entry& entry : cvars_.entries()) {
    if (*told != entry.cvar.value) {
      *told = entry.cvar.value;
      names.push_back(entry.cvar.name);
    }
    ++told;
  }
  auto list = out.initCvars(names.size());
  for (std::size_t i = 0; i < names.size(); i++) {
    list[i].setName(to_rpc(names[i]));
    list[i].setValue(to_rpc(std::string(cvars_.value_for(Rights::kMod, names[i]))));
  }
}

void Briefing::write_configstrings(const Configstrings& strings, rpc::Turn::Builder out) {
  if (strings == configstrings_) return;
  std::vector<int> changed;
  for (int index = 0; index < kMaxConfigstrings; index = strings.after(index)) {
    if (strings[index] != configstrings_[index]) changed.push_back(index);
  }
  configstrings_ = strings;
  auto list = out.initConfigstrings(changed.size());
  for (std::size_t i = 0; i < changed.size(); i++) {
    list[i].setIndex(changed[i]);
    list[i].setText(to_rpc(std::string(strings[changed[i]])));
  }
}

void Briefing::write_keys(rpc::Turn::Builder out) {
  bool has_changed = keys_.empty();
  keys_.resize(kKeyCount);
  for (int code = 0; code < kKeyCount; code++) {
    const std::string& binding = bindings_.text_of(static_cast<Key>(code));
    if (keys_[code] == binding) continue;
    keys_[code] = binding;
    has_changed = true;
  }
  if (!has_changed) return;
  std::vector<Key> keys;
  for (int code = 0; code < kKeyCount; code++) {
    if (!name_of(static_cast<Key>(code)).empty()) keys.push_back(static_cast<Key>(code));
  }
  auto list = out.initKeys(keys.size());
  for (std::size_t i = 0; i < keys.size(); i++) {
    list[i].setCode(module_key_code(keys[i]));
    list[i].setName(to_rpc(name_of(keys[i])));
    if (const std::string& binding = bindings_.text_of(keys[i]); !may_hold_secret(binding))
      list[i].setBinding(to_rpc(binding));
  }
}

void Briefing::write_values(const CustomState& custom, rpc::Turn::Builder out) {
  std::vector<svc::CustomValue> changed;
  for (int index = 0; index < kCustomValues; index++) {
    if (std::exchange(values_[index], custom.values[index]) != custom.values[index])
      changed.push_back({index, values_[index]});
  }
  to_rpc(changed, out.initValues(changed.size()));
}

void Briefing::write_solids(const Frame& frame, rpc::Turn::Builder out) {
  if (std::exchange(frame_, frame.number) == frame.number) return;
  Frame solids = frame;
  std::erase_if(solids.entities, [](const WireEntity& entity) { return entity.solid == 0; });
  Writer bytes;
  write_frame(bytes, nullptr, solids, {kNoBaselines, 0});
  out.setFrame({bytes.view().data(), bytes.size()});
}

void Briefing::write_entities(const LevelState& level, rpc::Turn::Builder out) {
  const auto& entities = level.custom.entities;
  std::vector<std::pair<EntityId, const CustomState::Entity*>> changes;  // Null for one that is gone.
  std::erase_if(entities_, [&](const auto& told) {
    const auto found = entities.find(told.first);
    const bool is_gone = found == entities.end() || found->second.life != told.second.life;
    if (is_gone) changes.emplace_back(told.first, nullptr);
    return is_gone;
  });
  for (const auto& [id, entity] : entities) {
    if (std::exchange(entities_[id], {entity.life, entity.serial}).serial != entity.serial)
      changes.emplace_back(id, &entity);
  }
  auto list = out.initEntities(changes.size());
  for (std::size_t i = 0; i < changes.size(); i++) {
    const auto [id, entity] = changes[i];
    list[i].setNumber(number(id));
    list[i].setTime(entity != nullptr ? entity->time : level.timing.time_of(level.frame.number));
    if (entity != nullptr) list[i].setData({entity->data.data(), entity->data.size()});
  }
}

}  // namespace bulkhead
