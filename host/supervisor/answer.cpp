#include "host/supervisor/answer.h"

#include <bitset>
#include <cmath>

#include "host/supervisor/distrust.h"
#include "ipc/memory/shared_region.h"
#include "ipc/rpc/convert.h"
#include "ipc/rpc/limits.h"
#include "shared/protocol/configstrings.h"
#include "shared/protocol/game_messages.h"
#include "shared/protocol/info_string.h"

namespace bulkhead {
namespace {

using What = decltype(Effect::what);

constexpr std::size_t kMaxErrorText = 1024;
constexpr std::size_t kMaxMessages = 16384;

std::string text_of(capnp::Text::Reader text) { return text_within(text, kMaxEffectBytes); }

PrintLevel level_of(rpc::Effect::Print::Reader print) { return static_cast<PrintLevel>(print.getLevel()); }
ClientSlot client_of(rpc::Effect::Print::Reader print) { return static_cast<ClientSlot>(print.getClient()); }

effect::Delivery delivery_of(rpc::Effect::Delivery::Reader in) {
  effect::Delivery delivery{{}, in.getReliable(), in.getMulticast()};
  std::bitset<kMaxClients> seen;
  for (const std::uint8_t slot : in.getClients()) {
    require(!seen[slot], "a recipient is named twice");
    seen[slot] = true;
    delivery.clients.push_back(static_cast<ClientSlot>(slot));
  }
  return delivery;
}

effect::Sound sound_of(rpc::Effect::Sound::Reader in) {
  require(in.getEntity() < kMaxEdicts && in.getChannel() < 8, "a sound's entity or channel is out of range");
  return {delivery_of(in.getDelivery()),
          {in.getIndex(), in.getVolume(), in.getAttenuation(), in.getDelayMs(),
           static_cast<EntityId>(in.getEntity()), in.getChannel(), Shorts3{in.getX(), in.getY(), in.getZ()},
           in.getPositioned()}};
}

// `room` is how many more messages the step may have. A byte can be one, and each costs the host far more
// than that.
effect::Messages messages_of(rpc::Effect::Message::Reader in, std::size_t& room) {
  const capnp::Data::Reader bytes = in.getBytes();
  require(bytes.size() <= kMaxEffectBytes, "a message is too long");
  effect::Messages messages{delivery_of(in.getDelivery()), {}, {}};
  for (Reader reader(ByteView(bytes.begin(), bytes.size())); !reader.at_end();) {
    if (room == 0) {
      messages.flaw = fmt::format("it sent more than {} in one frame", kMaxMessages);
      break;
    }
    room--;
    Result<Bytes> message = take_game_message(reader);
    if (!message) {
      messages.flaw = message.error().message;
    } else if (static_cast<ServerOp>(message->front()) != ServerOp::kNop) {
      messages.list.push_back(std::move(*message));
    }
  }
  return messages;
}

effect::Configstring configstring_of(rpc::Configstring::Reader in) {
  require(Configstrings::valid(in.getIndex()), "a configstring's index is out of range");
  return {in.getIndex(), text_within(in.getText(), Configstrings::capacity(in.getIndex()))};
}

Cvar cvar_of(rpc::Cvar::Reader in) {
  require(in.getName().size() <= kMaxCvarName && in.getValue().size() <= kMaxCvarValue &&
              in.getLatched().size() <= kMaxCvarValue,
          "a cvar's name or value is too long");
  return from_rpc(in);
}

effect::Reloaded reloaded_of(rpc::Effect::Reloaded::Reader in) {
  require(in.getChangedTypes().size() <= kMaxChangedTypes, "too many types are said to have changed");
  effect::Reloaded reloaded{in.getVariables(), in.getPointers(), {}};
  for (const capnp::Text::Reader name : in.getChangedTypes())
    reloaded.changed_types.push_back(text_within(name, kMaxChangedTypeBytes));
  return reloaded;
}

CustomChanges custom_of(rpc::Effect::Custom::Reader in) {
  require(in.getEntities().size() <= 2 * kMaxEdicts && in.getValues().size() <= kCustomValues,
          "a client module is told of too many changes");
  CustomChanges changes{static_cast<ClientSlot>(in.getClient()), in.getViewing()};
  for (const auto entity : in.getEntities()) {
    const capnp::Data::Reader data = entity.isShown() ? entity.getShown() : nullptr;
    require(entity.getNumber() < kMaxEdicts && data.size() <= kMaxCustomBytes,
            "a custom entity's number or size is out of range");
    using State = CustomChanges::State;
    const State state = entity.isShown() ? State::kShown : entity.isHidden() ? State::kHidden : State::kGone;
    changes.entities.push_back(
        {static_cast<EntityId>(entity.getNumber()), state, {data.begin(), data.end()}});
  }
  for (const auto value : in.getValues()) {
    require(value.getIndex() >= kMaxStats && value.getIndex() < kCustomValues,
            "a custom stat is out of range");
    changes.values.push_back({value.getIndex(), value.getBits()});
  }
  return changes;
}

What what_of(rpc::Effect::Reader in, std::size_t& message_room) {
  switch (in.which()) {
    case rpc::Effect::CONSOLE_PRINT:
      return effect::ConsolePrint{text_of(in.getConsolePrint())};
    case rpc::Effect::BROADCAST_PRINT:
      return effect::BroadcastPrint{level_of(in.getBroadcastPrint()),
                                    text_of(in.getBroadcastPrint().getText())};
    case rpc::Effect::CLIENT_PRINT:
      return effect::ClientPrint{client_of(in.getClientPrint()), level_of(in.getClientPrint()),
                                 text_of(in.getClientPrint().getText())};
    case rpc::Effect::CENTER_PRINT:
      return effect::CenterPrint{client_of(in.getCenterPrint()), text_of(in.getCenterPrint().getText())};
    case rpc::Effect::SOUND:
      return sound_of(in.getSound());
    case rpc::Effect::MESSAGE:
      return messages_of(in.getMessage(), message_room);
    case rpc::Effect::CONFIGSTRING:
      return configstring_of(in.getConfigstring());
    case rpc::Effect::CVAR:
      return cvar_of(in.getCvar());
    case rpc::Effect::COMMAND:
      return effect::Command{text_of(in.getCommand())};
    case rpc::Effect::AREA_PORTAL:
      return effect::AreaPortal{static_cast<int>(in.getAreaPortal().getNumber()),
                                in.getAreaPortal().getOpen()};
    case rpc::Effect::REPLY:
      return effect::Reply{in.getReply().getAccepted(),
                           text_within(in.getReply().getUserinfo(), 2 * kMaxInfoString)};
    case rpc::Effect::RELOADED:
      return reloaded_of(in.getReloaded());
    case rpc::Effect::CUSTOM:
      return custom_of(in.getCustom());
  }
  reject("an effect is of no known kind");
}

std::vector<Effect> effects_of(capnp::List<rpc::Effect>::Reader list, std::span<const Input> inputs) {
  require(list.size() <= kMaxEffects, "there are too many effects");
  std::vector<Effect> effects;
  effects.reserve(list.size());
  std::vector<int> replies(inputs.size()), reloads(inputs.size());
  std::size_t message_room = kMaxMessages;
  for (const rpc::Effect::Reader in : list) {
    require(in.getInput() < inputs.size(), "an effect names an input that was not sent");
    effects.push_back({in.getInput(), what_of(in, message_room)});
    if (in.isReply()) replies[in.getInput()]++;
    if (in.isReloaded()) reloads[in.getInput()]++;
  }
  for (std::size_t i = 0; i < inputs.size(); i++) {
    const bool asks = inputs[i].is<input::ClientConnect>() || inputs[i].is<input::ClientUserinfoChanged>();
    require(replies[i] == (asks ? 1 : 0) && reloads[i] == (inputs[i].is<input::Reload>() ? 1 : 0),
            "the replies do not match the inputs");
  }
  return effects;
}

EdictLayout layout_of(rpc::EdictLayout::Reader in) {
  const EdictLayout layout{
      in.getOffset(),      in.getStride(),          std::clamp(in.getCount(), 0, kMaxEdicts),
      in.getInuseOffset(), in.getPlacementOffset(), in.getSvflagsOffset()};
  const std::size_t reach =
      std::max({sizeof(EntityState), layout.inuse_offset + sizeof(std::int32_t),
                layout.placement_offset + sizeof(Placement), layout.svflags_offset + sizeof(std::int32_t)});
  require(layout.count == 0 ||
              (reach <= layout.stride && layout.offset + layout.stride * layout.count <= kRegionSize),
          "the edicts are said to lie outside the shared region");
  return layout;
}

std::vector<GraphValue> graph_of(capnp::List<rpc::GraphValue>::Reader list) {
  require(list.size() <= kMaxGraphValues, "the graph has too many values");
  std::vector<GraphValue> graph;
  for (const rpc::GraphValue::Reader in : list) {
    require(std::isfinite(in.getValue()), "a value in the graph is not finite");
    graph.push_back({in.getValue(), in.getColour()});
  }
  return graph;
}

Answer answer_of(rpc::Answer::Reader in, std::span<const Input> inputs) {
  const auto brief = [](capnp::Text::Reader text) {
    return std::string(from_rpc(text).substr(0, kMaxErrorText));
  };
  if (in.isError()) return {Answer::Kind::kError, brief(in.getError()), {}, {}};
  if (in.isRefusal()) return {Answer::Kind::kRefusal, brief(in.getRefusal()), {}, {}};
  if (in.isMisfit()) return {Answer::Kind::kMisfit, brief(in.getMisfit()), {}, {}};
  require(in.isCompleted(), "the answer is of no known kind");
  const auto completed = in.getCompleted();
  const auto hash = completed.getHash();
  return {Answer::Kind::kCompleted,
          "",
          effects_of(completed.getEffects(), inputs),
          layout_of(completed.getEdicts()),
          {hash.getShown(), hash.getEdicts(), hash.getRest()},
          std::chrono::microseconds(completed.getCpuMicroseconds()),
          graph_of(completed.getGraph())};
}

}  // namespace

const std::string* Effect::console_text() const {
  if (const auto* print = std::get_if<effect::ConsolePrint>(&what)) return &print->text;
  const auto* broadcast = std::get_if<effect::BroadcastPrint>(&what);
  return broadcast != nullptr ? &broadcast->text : nullptr;
}

Result<Answer> check_answer(const Unchecked<std::vector<std::uint64_t>>& message,
                            std::span<const Input> inputs) {
  return message.check([&](const std::vector<std::uint64_t>& words) {
    return read_distrusted<rpc::Answer>(words, [&](rpc::Answer::Reader in) { return answer_of(in, inputs); });
  });
}

}  // namespace bulkhead
