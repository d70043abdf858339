// The input is the answer of a client module's process, which may have been taken over. If it passes the
// check, it is carried out and drawn.
#include "host/client/module/drawing_painter.h"
#include "host/client/module/outcome_reading.h"
#include "host/supervisor/rpc_link.h"
#include "session_rig.h"

namespace bulkhead::fuzz {

std::vector<Bytes> seeds() {
  using enum Drawing::Flat::Kind;
  Outcome outcome;
  outcome.deeds = {deed::Print{"a\n"},
                   deed::CenterPrint{"b"},
                   deed::Command{"c\n"},
                   deed::SetCvar{"fov", "9"},
                   deed::AddCommand{"d"},
                   deed::AddModel{"e.md2"},
                   deed::AddPicture{"pics/end.pcx"},
                   deed::LoadSound{"f.wav"},
                   deed::Sound{"f.wav", {}, 1, 1, 1, 1},
                   deed::Sound{"f.wav", {}, 1, 1, 1, 1, true},
                   deed::LightStyle{1, "az"},
                   deed::Particles{ParticleEffect::kBlob, {}, {1, 2, 3}, 1},
                   deed::Particles{ParticleEffect::kRailTrail, {}, {9, 9, 9}, 1, 0, true}};
  outcome.listener.emplace();
  outcome.drawing = {
      {{kFill, 0, 0, 9, 9, ~0U}, {kPicture, 0, 0, 9, 9, ~0U}, {kText, 0, 0, 8, 8, ~0U, 0, 2}},
      "hi",
      {{0, 0, 99, 99, {}, {}, 90, 90, 63, 1, 1, 1}, {9, 9, 9, 9, {99, 0, 0}, {}, 90, 90, 2, 2, 1, 0}},
      {{-1, 0, 0, 0, 0, 31, 0, 1, {}, {}}, {255, 1, 0, 0, 0, 0, 0, 1, {}, {}}},
      {{{}, {1, 1, 1}, 99}}};
  capnp::MallocMessageBuilder message;
  to_rpc(outcome, message.initRoot<rpc::Outcome>());
  Bytes bytes;
  append_message(bytes, message.getSegmentsForOutput());
  return {bytes};
}

void run(ByteView input) {
  std::vector<std::uint64_t> words(input.size() / sizeof(std::uint64_t));
  std::copy_n(input.data(), words.size() * sizeof(std::uint64_t),
              reinterpret_cast<std::uint8_t*>(words.data()));
  AssetCounts assets;
  const Result<Outcome> outcome = read_outcome(words, assets);
  if (!outcome || !outcome->error.empty()) return;

  CvarTable cvars;
  const auto rig = std::make_unique<SessionRig>(cvars);
  Facilities& facilities = rig->facilities();
  const auto level = std::make_unique<LevelState>();
  level->slot = level->frame.number = 0;
  WorldView view(*level, *facilities.renderer, facilities.audio, facilities.files, facilities.view_settings,
                 1);
  const Performer::Access access{cvars, [](std::string_view) {}, [](std::string_view) { return false; }};
  Performer performer(facilities, access, false);
  performer.perform(*outcome, &view);

  Scene scene;
  Canvas canvas;
  const HudTarget target{canvas, *facilities.renderer, {0, 0, 640, 480}, facilities.now};
  view.compose({}, target.area, scene, performer.overrides);
  DrawingPainter().paint({outcome->drawing, performer, *level, scene, view, facilities.hud}, target);
  for (const Canvas::Vertex& corner : canvas.vertices())
    expect(std::isfinite(corner.x + corner.y), "a corner is nowhere");
}

}  // namespace bulkhead::fuzz
