// The imports that print, and that send sounds and messages to clients.
#include <cstdarg>
#include <cstdio>

#include "gameproc/module/imports.h"
#include "ipc/rpc/limits.h"
#include "shared/protocol/directions.h"

namespace bulkhead::imports {
namespace {

constexpr int kChannelNumber = 7, kChannelEverywhere = 8, kChannelReliable = 16;

// Printing from another thread would race with the step, so that text takes the way of the mod's stderr.
template <typename Use>
void with_text(const char* format, va_list arguments, const Use& use) {
  char text[8192] = "";
  if (format != nullptr) std::vsnprintf(text, sizeof text, format, arguments);
  if (runtime->on_main_thread()) {
    use(std::string_view(text));
  } else {
    std::fputs(text, stderr);
  }
}

void broadcast_printf(int level, const char* format, ...) noexcept {
  va_list arguments;
  va_start(arguments, format);
  with_text(format, arguments, [&](std::string_view text) { runtime->effects.broadcast_print(level, text); });
  va_end(arguments);
}

void console_printf(const char* format, ...) noexcept {
  va_list arguments;
  va_start(arguments, format);
  with_text(format, arguments, [](std::string_view text) { runtime->effects.console_print(text); });
  va_end(arguments);
}

void client_printf(Edict* edict, int level, const char* format, ...) noexcept {
  va_list arguments;
  va_start(arguments, format);
  with_text(format, arguments, [&](std::string_view text) {
    if (edict == nullptr) return runtime->effects.console_print(text);
    if (const auto slot = runtime->slot_of(edict, "cprintf"))
      runtime->effects.client_print(*slot, level, text);
  });
  va_end(arguments);
}

void center_printf(Edict* edict, const char* format, ...) noexcept {
  va_list arguments;
  va_start(arguments, format);
  with_text(format, arguments, [&](std::string_view text) {
    if (const auto slot = runtime->slot_of(edict, "centerprintf")) runtime->effects.center_print(*slot, text);
  });
  va_end(arguments);
}

void raise_error(const char* format, ...) noexcept {
  va_list arguments;
  va_start(arguments, format);
  with_text(format, arguments, [](std::string_view text) { runtime->raise("{}", text); });
  va_end(arguments);
  runtime->raise("gi.error was called");
}

enum class Reach { kEveryone, kHearing, kSight };

// The connected clients that something at `origin` reaches, going by where they are at this moment.
class Recipients {
 public:
  Recipients(Reach reach, const Vec3& origin) {
    if (reach == Reach::kEveryone) {
      for (const ClientSlot slot : runtime->connected) add(slot);
      return;
    }
    const Map& map = runtime->map();
    World& world = runtime->world();
    const Map::Spot source = world.locate(origin);
    const ByteView row = reach == Reach::kHearing ? map.phs(source.cluster) : map.pvs(source.cluster);
    for (const ClientSlot slot : runtime->connected) {
      const Map::Spot spot = world.locate(runtime->edicts()[number(entity_of(slot))].s.origin);
      if (has_cluster(row, spot.cluster) && world.portals().connected(source.area, spot.area)) add(slot);
    }
  }

  ByteView slots() const { return {slots_.data(), count_}; }

 private:
  void add(ClientSlot slot) { slots_[count_++] = number(slot); }

  std::array<std::uint8_t, kMaxClients> slots_;
  std::size_t count_ = 0;
};

void start_sound(const Vec3* origin, Edict* edict, int channel, int index, float volume, float attenuation,
                 float delay) noexcept {
  if (!(volume >= 0 && volume <= 1))
    runtime->raise("a sound's volume is {}, and must be from 0 to 1", volume);
  if (!(attenuation >= 0 && attenuation <= 4)) {
    runtime->raise("a sound's attenuation is {}, and must be from 0 to 4", attenuation);
  }
  const int entity = edict != nullptr ? runtime->index_of(edict, "sound") : -1;
  if (entity < 0 || index <= 0 || index >= kMaxAssets) return;

  const bool brush = edict->solid == Solid::kBsp;  // Its origin may be far from its shape.
  const Vec3 place = origin != nullptr ? *origin
                     : brush           ? edict->s.origin + (edict->mins + edict->maxs) * 0.5f
                                       : edict->s.origin;
  const auto byte = [](float value) {
    return static_cast<std::uint8_t>(std::clamp(truncate_to_int(value), 0, 255));
  };
  const SoundStart sound{.index = static_cast<std::uint8_t>(index),
                         .volume = byte(volume * 255),
                         .attenuation = byte(attenuation * 64),
                         .delay_ms = byte(delay * 1000),
                         .entity = static_cast<EntityId>(entity < kMaxEdicts ? entity : 0),
                         .channel = static_cast<std::uint8_t>(channel & kChannelNumber),
                         .origin = pack_position(place),
                         .positioned = origin != nullptr || brush || (edict->svflags & kSvfNoClient) != 0 ||
                                       entity >= kMaxEdicts};
  const bool everywhere = attenuation == 0 || (channel & kChannelEverywhere) != 0;
  const Recipients recipients(everywhere ? Reach::kEveryone : Reach::kHearing, place);
  runtime->effects.sound(sound, {recipients.slots(), (channel & kChannelReliable) != 0, true});
}

void send_message(Delivery delivery) {
  if (runtime->message.size() <= kMaxEffectBytes) {
    runtime->effects.message(runtime->message.view(), delivery);
  } else {
    runtime->effects.warn(fmt::format("the mod wrote a message of more than {} bytes", kMaxEffectBytes));
  }
  runtime->message.truncate(0);
}

void multicast(const Vec3* origin, Multicast to) noexcept {
  const auto kind = static_cast<unsigned>(to);
  const auto reach = static_cast<Reach>(kind % 3);
  if (kind > static_cast<unsigned>(Multicast::kPvsReliable) ||
      (reach != Reach::kEveryone && origin == nullptr)) {
    runtime->effects.warn(
        fmt::format("the mod's multicast to {} lacks an origin, or is of no known kind", kind));
    return send_message({{}, false});
  }
  const Recipients recipients(reach, reach != Reach::kEveryone ? *origin : Vec3());
  send_message({recipients.slots(), to >= Multicast::kAllReliable, true});
}

void unicast(Edict* edict, int reliable) noexcept {
  const std::optional<ClientSlot> slot = edict != nullptr ? runtime->slot_of(edict, "unicast") : std::nullopt;
  const std::uint8_t recipient = slot ? number(*slot) : 0;
  send_message({ByteView(&recipient, slot ? 1 : 0), reliable != 0});
}

// A message that is already too long stops growing.
Writer& message() {
  runtime->message.truncate(kMaxEffectBytes + 1);
  return runtime->message;
}

}  // namespace

void add_messages(GameImport& table) {
  table.bprintf = broadcast_printf;
  table.dprintf = console_printf;
  table.cprintf = client_printf;
  table.centerprintf = center_printf;
  table.error = raise_error;
  table.positioned_sound = start_sound;
  table.sound = [](Edict* edict, int channel, int index, float volume, float attenuation,
                   float delay) noexcept {
    start_sound(nullptr, edict, channel, index, volume, attenuation, delay);
  };
  table.multicast = multicast;
  table.unicast = unicast;
  table.write_char = table.write_byte = [](int value) noexcept { message().byte(value); };
  table.write_short = [](int value) noexcept { message().word(value); };
  table.write_long = [](int value) noexcept { message().put(value); };
  table.write_float = [](float value) noexcept { message().put(value); };
  table.write_string = [](const char* text) noexcept { message().string(text_or_empty(text)); };
  table.write_position = [](const Vec3* at) noexcept { message().put(pack_position(*at)); };
  table.write_dir = [](const Vec3* way) noexcept {
    message().byte(way != nullptr ? pack_direction(*way) : 0);
  };
  table.write_angle = [](float degrees) noexcept { message().put(pack_angle(degrees)); };
}

}  // namespace bulkhead::imports
