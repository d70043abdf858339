// What the targets for a server's packets and for demos share: all that a Session draws on, and a level to
// tell it of.
#pragma once

#include <cmath>

#include "host/client/play/session.h"
#include "shared/base/text.h"
#include "tests/client/fakes/fake_facilities.h"
#include "tests/fuzz/rig/target.h"
#include "tests/support/sample_media.h"
#include "tests/support/scratch.h"

namespace bulkhead::fuzz {

// The disk has maps/small.bsp and pics/end.pcx. Whatever an earlier run wrote is gone.
class SessionRig {
 public:
  explicit SessionRig(CvarTable& cvars)
      : parts_(cvars, {disk().path() / "base", home(), disk().path() / "bundled"}, check_terminal) {
    std::filesystem::remove_all(home());
  }

  static std::filesystem::path home() { return disk().path() / "home"; }
  Facilities& facilities() { return parts_.facilities; }

  // One turn of the main loop.
  void turn(Session& session, std::chrono::milliseconds took) {
    parts_.facilities.now += took;
    session.advance({std::min(std::chrono::duration<float>(took).count(), 0.25F)});
    Canvas canvas;
    const HudTarget target{canvas, parts_.renderer, {0, 0, 640, 480}, parts_.facilities.now};
    if (session.playing()) {
      const Scene& scene = session.compose({0, 0, 640, 480});
      expect(std::isfinite(length(scene.origin)), "the eye is nowhere");
      parts_.hud.draw_status(target, session.level(), {});
      parts_.hud.draw_messages(target, session.signs());
    } else if (!session.draw_interlude(canvas, {640, 480})) {
      parts_.hud.draw_loading(target, session.loading_screen());
    }
  }

 private:
  static const testing::Scratch& disk() {
    static const testing::Scratch kDisk;
    [[maybe_unused]] static const std::array kFiles{
        kDisk.put("base/baseq2/maps/small.bsp", as_text(small_map())),
        kDisk.put("base/baseq2/pics/end.pcx", as_text(testing::sample_pcx(2, {1, 2, 3, 4})))};
    return kDisk;
  }

  static void check_terminal(std::string_view text) {
    expect(text.find('\x1b') == text.npos, "an escape sequence reaches the terminal");
  }

  testing::FakeFacilities parts_;
};

inline Bytes end_to_end(std::initializer_list<Bytes> messages) {
  Writer out;
  for (const Bytes& message : messages) out.bytes(message);
  return out.copy();
}

inline Bytes sample_configstring(int index, std::string_view text) {
  return configstring_messages(index, text).front();
}

// From its start to its last baseline.
inline Bytes sample_level(std::string_view map = "maps/small.bsp") {
  return end_to_end(
      {server_data_message({7, "", ClientSlot{0}, "Small"}), sample_configstring(kCsSky, "night_"),
       sample_configstring(kCsAirAccelerate, "0"), sample_configstring(kCsMaxClients, "2"),
       sample_configstring(kCsStatusBar, "yb -24 xv 0 hnum pic 0 stat_string 2"),
       sample_configstring(kCsModels + 1, map), sample_configstring(kCsModels + 2, "*1"),
       sample_configstring(kCsModels + 3, "models/a/tris.md2"),
       sample_configstring(kCsModels + 4, "#w_a.md2"), sample_configstring(kCsSounds + 1, "a.wav"),
       sample_configstring(kCsSounds + 2, "*jump1.wav"), sample_configstring(kCsImages + 1, "a"),
       sample_configstring(kCsLightStyles, "amz"), sample_configstring(kCsItems + 1, "Shells"),
       sample_configstring(kCsPlayerSkins + 1, "Ann\\female/athena"),
       baseline_message({.number = 3, .solid = 31, .models = {2}})});
}

// The player, another, the door, and a thing whose effects change with the frame. A `base` of -1 is none.
inline Bytes sample_frame(int number, int base, const Dialect& dialect = {}) {
  const auto numbered = [](int n) {
    const auto x = static_cast<std::int16_t>(-1600 + 16 * n);
    const auto small = static_cast<std::uint8_t>(n % 8);
    Frame frame{{.number = n, .area_bytes = 1, .area_bits = {6}, .player = {}}, {}};
    frame.player = {.origin = {x, 0, 200}, .gravity = 800, .gun_model = 3, .gun = {small}, .fov = 90};
    frame.player.stats = {1, 100, kCsItems + 1};
    frame.player.stats[13] = small;
    frame.entities = {{.number = 1, .origin = frame.player.origin, .models = {255}},
                      {.skin = 257,
                       .number = 2,
                       .solid = 8290,
                       .origin = {-800, 0, 200},
                       .models = {255, 255},
                       .event = small},
                      {.number = 3, .solid = 31, .origin = {0, 0, small}, .models = {2}, .sound = 1},
                      {.effects = 1U << n % 32,
                       .renderfx = 1U << n % 32,
                       .number = 300,
                       .origin = {x, 80, 300},
                       .models = {3}}};
    return frame;
  };
  const Frame from = numbered(std::max(base, 0));
  Writer out;
  write_frame(out, base < 0 ? nullptr : &from, numbered(number), {kNoBaselines, 2, dialect});
  return out.copy();
}

// Each kind of message that is only shown or heard.
inline Bytes sample_effects() {
  Writer out;
  out.bytes(end_to_end({bare_message(ServerOp::kNop), print_message(PrintLevel::kChat, "Ann: hello\n"),
                        center_print_message("Fight"), Bytes{1, 2, 0, 7}, Bytes{2, 44, 1, 26}}));
  out.put(ServerOp::kLayout);
  out.string("xv 0 yv 0 string a client 0 0 1 1 2 3");
  out.put(ServerOp::kInventory);
  out.put(std::array<std::int16_t, kMaxAssets>{0, 5});
  write_sound(out, {.index = 1, .volume = 9, .delay_ms = 5, .origin = {8, 8, 8}, .positioned = true});
  write_sound(out, {.index = 2, .attenuation = 0, .entity = EntityId{2}, .channel = 2});
  return out.copy();
}

inline Bytes sample_extensions() {
  return end_to_end({extension_message(svc::Program{"0123456789abcdef0123456789abcdef"}),
                     extension_message(svc::TimeScale{2}),
                     extension_message(svc::CustomEntity{EntityId{300}, 1, 1, as_bytes("data")}),
                     extension_message(svc::CustomValue{40, 7})});
}

inline Bytes sample_temp_entities() {
  Writer out;
  for (int number = 0; number < kTempTypes; number++) {
    const auto type = static_cast<TempType>(number);
    if (fields_of(type) == nullptr) continue;
    out.put(ServerOp::kTempEntity);
    out.put(type);
    for (const char field : std::string_view(fields_of(type))) {
      if (field == 'b' || field == 'd') out.byte(5);
      if (field == 'w' || field == 'e') out.word(2);
      if (field == 'p') out.put(Shorts3{static_cast<std::int16_t>(out.size()), 0, 200});
    }
    if (type == TempType::kSteam) out.put<std::int32_t>(300);
  }
  return out.copy();
}

}  // namespace bulkhead::fuzz
