#pragma once

#include <gmock/gmock.h>

#include "shared/base/overloaded.h"
#include "tests/client/workshop/workshop.h"

namespace bulkhead::testing {

// In QuakeC, these print a value and a space. Numbers are rounded to hundredths.
inline constexpr std::string_view kShowing = R"(
  void(string text) s = { print(text, " "); };
  void(float x) f = { s(ftos(rint(x * 100) / 100)); };
  void(vector u) v = { f(u_x); f(u_y); f(u_z); };
  entity e, other_one;
  vector w;
)";

inline std::string rounded(const Vec3& vector) {
  const Vec3 near =
      Vec3{std::round(vector[0] * 100), std::round(vector[1] * 100), std::round(vector[2] * 100)};
  return fmt::format("'{:g} {:g} {:g}'", near[0] / 100 + 0., near[1] / 100 + 0., near[2] / 100 + 0.);
}

inline std::string account_of(const Deed& deed) {
  return std::visit(
      Overloaded{
          [](const deed::Print& it) { return it.text; },
          [](const deed::CenterPrint& it) { return fmt::format("[centre {}]", it.text); },
          [](const deed::Command& it) { return fmt::format("[run {}]", it.text); },
          [](const deed::SetCvar& it) { return fmt::format("[set {} {}]", it.name, it.value); },
          [](const deed::AddCommand& it) { return fmt::format("[command {}]", it.name); },
          [](const deed::AddModel& it) { return fmt::format("[load {}]", it.file); },
          [](const deed::AddPicture& it) { return fmt::format("[load {}]", it.file); },
          [](const deed::LoadSound& it) { return fmt::format("[load {}]", it.name); },
          [](const deed::LightStyle& it) { return fmt::format("[style {} {}]", it.number, it.letters); },
          [](const deed::Sound& it) {
            return fmt::format("[{} {} {} {}/{} {} {}]", it.loops ? "loop" : "sound", it.name,
                               rounded(it.origin), it.entity, it.channel, it.volume, it.attenuation);
          },
          [](const deed::Particles& it) {
            return fmt::format("[{} {} {} {} {} {}]", it.is_trail ? "trail" : "spray",
                               kParticleEffectNames[static_cast<int>(it.effect)], rounded(it.origin),
                               rounded(it.toward), it.amount, it.colour);
          }},
      deed);
}

inline std::string account_of(const Drawing& drawing) {
  std::string text;
  for (const Drawing::Flat& it : drawing.flats) {
    const std::string what = it.kind == Drawing::Flat::Kind::kText
                                 ? "text " + drawing.letters.substr(it.first, it.count)
                             : it.kind == Drawing::Flat::Kind::kPicture ? fmt::format("picture {}", it.first)
                                                                        : "fill";
    text += fmt::format("[{} {} {} {}x{} {:08x}]", what, it.x, it.y, it.width, it.height, it.colour);
  }
  for (const Drawing::View& it : drawing.views) {
    text += fmt::format("[view {} {} {}x{} {} {} fov {:.0f} {:.0f} parts {} after {} models {}]", it.x, it.y,
                        it.width, it.height, rounded(it.origin), rounded(it.angles), it.fov_x, it.fov_y,
                        it.parts, it.flats_before, it.model_count);
  }
  for (const Drawing::Model& it : drawing.models) {
    text += fmt::format("[model {} {} {} flags {} frames {} {} {} skin {} {} alpha {}]", it.index,
                        rounded(it.origin), rounded(it.angles), it.flags, it.frame, it.old_frame,
                        it.old_share, it.skin, it.player, it.alpha);
  }
  for (const Drawing::Light& it : drawing.lights)
    text += fmt::format("[light {} {} {}]", rounded(it.origin), it.radius, rounded(it.colour));
  return text;
}

// All that a turn has come to, as text.
inline std::string account_of(const ModuleLink::Reply& reply) {
  std::string text = reply.output;
  if (const std::optional<Outcome>& outcome = reply.outcome) {
    for (const Deed& deed : outcome->deeds) text += account_of(deed);
    text += account_of(outcome->drawing);
    if (outcome->listener)
      text += fmt::format("[listener {} {}]", rounded(outcome->listener->origin),
                          rounded(outcome->listener->right));
    if (outcome->sensitivity != 1) text += fmt::format("[sensitivity {}]", outcome->sensitivity);
  }
  return reply.fault.empty() ? text : text + "FAULT " + reply.fault;
}

class ClientModuleTest : public ::testing::Test, protected Workshop {
 protected:
  void compile(std::string_view source) { load(compile_quakec(std::string(kShowing) + std::string(source))); }
  std::string frame(std::vector<ModuleEvent> events = {}) { return account_of(turn(std::move(events))); }
  // As the body of CSQC_UpdateView.
  std::string run(std::string_view statements, std::string_view before = "") {
    compile(fmt::format("{}\nvoid() CSQC_UpdateView = {{ {} }};", before, statements));
    return frame();
  }

  void send(int entity, Bytes data, std::uint8_t life = 1) {
    level->custom.entities[static_cast<EntityId>(entity)] = {life, 0, std::move(data), 9.5,
                                                             ++level->custom.serials};
  }
};

}  // namespace bulkhead::testing
