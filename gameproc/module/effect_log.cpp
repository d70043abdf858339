#include "gameproc/module/effect_log.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gameproc/reload/transfer.h"
#include "ipc/rpc/convert.h"
#include "ipc/rpc/limits.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMaxWarnings = 200;
constexpr std::size_t kBytesPerEffect = 128;  // Its structs and pointers, generously.

void fill(capnp::Text::Builder out, std::string_view text) { std::ranges::copy(text, out.begin()); }

void fill(rpc::Effect::Print::Builder out, ClientSlot client, int level, std::string_view text) {
  out.setClient(number(client));
  out.setLevel(std::clamp(level, 0, 255));
  fill(out.initText(text.size()), text);
}

void fill(rpc::Effect::Delivery::Builder out, Delivery delivery) {
  out.setClients({delivery.clients.data(), delivery.clients.size()});
  out.setReliable(delivery.reliable);
  out.setMulticast(delivery.multicast);
}

}  // namespace

void EffectLog::begin_step(capnp::Orphanage orphanage) {
  orphanage_ = orphanage;
  graph_.clear();
  bytes_ = 0;
  overflowed_ = false;
  input_ = progress_.prints.total = progress_.prints.before_input = 0;
}

void EffectLog::begin_input(std::uint32_t index) {
  input_ = index;
  progress_.inputs_begun = index + 1;
  progress_.prints.before_input = progress_.prints.total;
}

void EffectLog::finish_step(rpc::Answer::Completed::Builder answer) {
  auto list = answer.initEffects(effects_.size());
  for (std::size_t i = 0; i < effects_.size(); i++) list.adoptWithCaveats(i, std::move(effects_[i]));
  effects_.clear();
  progress_.inputs_begun = 0;
  if (graph_.empty()) return;
  auto graph = answer.initGraph(graph_.size());
  for (std::size_t i = 0; i < graph_.size(); i++) {
    graph[i].setValue(graph_[i].first);
    graph[i].setColour(graph_[i].second);
  }
}

bool EffectLog::has_room() {
  if (muted_) return false;
  if (effects_.size() < kMaxEffects / 2 && bytes_ < kMaxAnswerBytes / 2) return true;
  if (!std::exchange(overflowed_, true)) {
    add(0).setConsolePrint("warning: the mod printed or sent too much in one frame; the rest was dropped\n");
  }
  return false;
}

rpc::Effect::Builder EffectLog::add(std::size_t bytes) {
  bytes_ += bytes + kBytesPerEffect;
  rpc::Effect::Builder effect = effects_.emplace_back(orphanage_.newOrphan<rpc::Effect>()).get();
  effect.setInput(input_);
  return effect;
}

void EffectLog::keep_for_a_crash(std::string_view text) {
  Board::Prints& prints = progress_.prints;
  for (const char c : text) prints.ring[prints.total++ % prints.ring.size()] = c;
}

void EffectLog::console_print(std::string_view text) {
  keep_for_a_crash(text);
  if (has_room()) fill(add(text.size()).initConsolePrint(text.size()), text);
}

void EffectLog::warn(std::string_view text) {
  if (muted_ || warnings_.size() >= kMaxWarnings || warnings_.contains(text)) return;
  warnings_.emplace(text);
  console_print(fmt::format("warning: {:.1000}\n", text));
}

void EffectLog::broadcast_print(int level, std::string_view text) {
  keep_for_a_crash(text);
  if (has_room()) fill(add(text.size()).initBroadcastPrint(), {}, level, text);
}

void EffectLog::client_print(ClientSlot client, int level, std::string_view text) {
  if (has_room()) fill(add(text.size()).initClientPrint(), client, level, text);
}

void EffectLog::center_print(ClientSlot client, std::string_view text) {
  if (has_room()) fill(add(text.size()).initCenterPrint(), client, 0, text);
}

void EffectLog::sound(const SoundStart& sound, Delivery delivery) {
  if (!delivery.is_wanted() || !has_room()) return;
  auto out = add(delivery.clients.size()).initSound();
  fill(out.initDelivery(), delivery);
  out.setIndex(sound.index);
  out.setEntity(number(sound.entity));
  out.setChannel(sound.channel);
  out.setVolume(sound.volume);
  out.setAttenuation(sound.attenuation);
  out.setDelayMs(sound.delay_ms);
  out.setX(sound.origin[0]);
  out.setY(sound.origin[1]);
  out.setZ(sound.origin[2]);
  out.setPositioned(sound.positioned);
}

void EffectLog::message(ByteView bytes, Delivery delivery) {
  if (bytes.empty() || !delivery.is_wanted() || !has_room()) return;
  auto out = add(bytes.size() + delivery.clients.size()).initMessage();
  fill(out.initDelivery(), delivery);
  out.setBytes({bytes.data(), bytes.size()});
}

void EffectLog::configstring(int index, std::string_view text) {
  auto out = add(text.size()).initConfigstring();
  out.setIndex(index);
  fill(out.initText(text.size()), text);
}

void EffectLog::cvar(const Cvar& cvar) { to_rpc(cvar, add(cvar.name.size() + cvar.value.size()).initCvar()); }

void EffectLog::command(std::string_view text) {
  if (text.size() > kMaxEffectBytes) {
    return warn(
        fmt::format("the mod queued a command of more than {} bytes, which was dropped", kMaxEffectBytes));
  }
  if (has_room()) fill(add(text.size()).initCommand(text.size()), text);
}

void EffectLog::area_portal(int number, bool open) {
  auto out = add(0).initAreaPortal();
  out.setNumber(number);
  out.setOpen(open);
}

void EffectLog::reply(bool accepted, std::string_view userinfo) {
  auto out = add(userinfo.size()).initReply();
  out.setAccepted(accepted);
  fill(out.initUserinfo(userinfo.size()), userinfo);
}

void EffectLog::custom(const CustomChanges& changes) {
  if (changes.entities.empty() && changes.values.empty()) return;
  auto out = add(0).initCustom();  // The CustomSender has an allowance of its own.
  out.setClient(number(changes.client));
  out.setViewing(changes.viewing);
  auto entities = out.initEntities(changes.entities.size());
  for (std::size_t i = 0; i < changes.entities.size(); i++) {
    const auto& [id, state, data] = changes.entities[i];
    entities[i].setNumber(number(id));
    if (state == CustomChanges::State::kHidden) entities[i].setHidden();
    if (state == CustomChanges::State::kShown) entities[i].setShown({data.data(), data.size()});
  }
  to_rpc(changes.values, out.initValues(changes.values.size()));
}

void EffectLog::graph(float value, int colour) {
  if (!muted_ && graph_.size() < kMaxGraphValues && std::isfinite(value))
    graph_.emplace_back(value, static_cast<std::uint8_t>(colour));
}

void EffectLog::reloaded(const Moved& moved) {
  const std::size_t count = std::min(moved.changed_types.size(), kMaxChangedTypes);
  auto out = add(count * kMaxChangedTypeBytes).initReloaded();
  out.setVariables(moved.variables);
  out.setPointers(moved.pointers);
  auto names = out.initChangedTypes(count);
  for (std::size_t i = 0; i < count; i++)
    names.set(i, to_rpc(moved.changed_types[i].substr(0, kMaxChangedTypeBytes)));
}

}  // namespace bulkhead
