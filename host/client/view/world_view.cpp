#include "host/client/view/world_view.h"

#include <deque>
#include <functional>

#include "host/client/view/entity_effects.h"
#include "host/client/view/entity_models.h"
#include "host/client/view/muzzle_flashes.h"
#include "host/client/view/named_effects.h"
#include "host/client/view/temp_effects.h"
#include "shared/base/overloaded.h"

namespace bulkhead {

using namespace view;

namespace {

constexpr double kLatestTime = 0x1p31 * kFrameSeconds;
constexpr std::size_t kMaxCues = 1024;
constexpr int kCueFrames = 10;  // What has waited through more frames than this is stale.

// Something told once. It starts with the next picture, so that even the briefest flash is in one.
struct Cue {
  std::variant<TempEntity, svc::MuzzleFlash, SoundStart, EventAt, ParticleOrder> what;
  std::uint64_t arrivals;  // Of frames, when it came.
};

// Takes the first number off `text`; 0 if there is none.
float take_number(std::string_view& text) {
  text = trim(text);
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(word.size());
  const float value = parse_number<float>(word).value_or(0);
  return std::isfinite(value) ? value : 0;
}

}  // namespace

struct WorldView::Parts {
  Parts(const LevelState& level, Renderer& screen, Audio& speakers, const AssetSource& assets,
        const ViewSettings& settings, std::uint64_t seed)
      : renderer(screen), audio(speakers), stage(level, screen, speakers, assets, settings, seed) {}

  void plan_loading();
  void set_sky();
  void cue(const decltype(Cue::what)& what);
  void start(const Cue& cue);
  void set_moment(Moment moment);
  void show(Scene& scene);
  Vec3 sound_origin(int entity);
  void listen(const ViewOverrides& overrides);

  Renderer& renderer;
  Audio& audio;
  Stage stage;
  std::vector<Bounds> inline_bounds;

  std::vector<std::function<void()>> loads;
  std::size_t loaded = 0;

  std::deque<Cue> cues;
  std::uint64_t arrivals = 0;
  std::int32_t newest_frame = -1;
  std::vector<SoundLoop> loops;
  EntitySet replaced;  // In the last picture.
};

void WorldView::Parts::plan_loading() {
  const Configstrings& strings = stage.level.configstrings;
  const auto each_named = [&](int first, auto load) {
    for (int index = 0; index < kMaxAssets; index++) {
      if (!strings[first + index].empty())
        loads.emplace_back([=] { load(static_cast<std::uint8_t>(index)); });
    }
  };
  loads.emplace_back([this] { set_sky(); });
  each_named(kCsModels, [this](std::uint8_t index) { stage.wardrobe.model(index); });
  each_named(kCsPlayerSkins, [this](std::uint8_t slot) { stage.wardrobe.preload_player(slot); });
  each_named(kCsSounds, [this](std::uint8_t index) { stage.speaker.preload(index); });
  loads.emplace_back([this] { stage.wardrobe.preload_effects(); });
  for (const auto preload : {preload_temp_effects, preload_player_flashes, preload_events})
    loads.emplace_back([this, preload] { preload(stage.speaker); });
  loads.emplace_back([this] { audio.play_music(stage.level.configstrings[kCsMusic]); });
}

void WorldView::Parts::set_sky() {
  const Configstrings& strings = stage.level.configstrings;
  std::string_view rotation = strings[kCsSkyRotation], axis = strings[kCsSkyAxis];
  renderer.set_sky(strings[kCsSky], take_number(rotation),
                   {take_number(axis), take_number(axis), take_number(axis)});
}

void WorldView::Parts::cue(const decltype(Cue::what)& what) {
  if (cues.size() == kMaxCues) cues.pop_front();
  cues.push_back({what, arrivals});
}

void WorldView::Parts::start(const Cue& cue) {
  if (arrivals - cue.arrivals > kCueFrames) return;
  std::visit(
      Overloaded{[&](const TempEntity& effect) { start_temp_effect(effect, stage); },
                 [&](const svc::MuzzleFlash& flash) {
                   const auto start_flash = flash.of_monster ? start_monster_flash : start_player_flash;
                   start_flash(number(flash.entity), flash.weapon, stage);
                 },
                 [&](const SoundStart& sound) { stage.speaker.play(sound); },
                 [&](const EventAt& event) { start_event(event, stage); },
                 [&](const ParticleOrder& order) { start_particles(order, stage.time, stage.particles); }},
      cue.what);
}

void WorldView::Parts::set_moment(Moment moment) {
  if (!std::isnan(moment.time)) stage.time = std::clamp(moment.time, 0.0, kLatestTime);
  stage.share = moment.share = std::isnan(moment.share) ? 1 : std::clamp(moment.share, 0.F, 1.F);
  const Track& own = stage.tracks[stage.level.slot + 1];
  stage.camera =
      Camera::at(moment, stage.level, stage.settings, own.seen == newest_frame && own.teleported());
}

void WorldView::Parts::show(Scene& scene) {
  scene.entities.clear();
  scene.beams.clear();
  scene.particles.clear();
  scene.lights.clear();

  show_weapon(stage, scene);
  for (const int entity : stage.tracks.present()) {
    if (replaced.contains(entity)) continue;
    show_entity(stage.tracks[entity], stage, scene);
    show_aura(stage.tracks[entity], stage, scene);
  }
  stage.explosions.show(stage.wardrobe, scene);
  stage.links.show(stage.camera, stage.wardrobe, scene);
  stage.lingering.show(stage.particles, scene);
  stage.particles.show(stage.time, scene);

  const ViewSettings& settings = stage.settings;
  scene.entities.resize(settings.entities.is_on() ? std::min(scene.entities.size(), kMaxEntities) : 0);
  if (!settings.entities.is_on()) scene.beams.clear();
  if (!settings.particles.is_on()) scene.particles.clear();
  if (!settings.lights.is_on()) scene.lights.clear();
  keep_nearest_lights(scene);
}

Vec3 WorldView::Parts::sound_origin(int entity) {
  const Vec3 origin = stage.origin_of(entity);
  const std::string_view name = stage.level.configstrings[kCsModels + stage.tracks[entity].state.models[0]];
  const auto model = name.starts_with('*') ? parse_number<std::size_t>(name.substr(1)) : std::nullopt;
  if (!model || *model >= inline_bounds.size()) return origin;

  const Bounds box = inline_bounds[*model].moved(origin);
  const auto nearest = [&](int axis) {
    return std::min(std::max(stage.camera.eye[axis], box.mins[axis]), box.maxs[axis]);
  };
  return {nearest(0), nearest(1), nearest(2)};
}

void WorldView::Parts::listen(const ViewOverrides& overrides) {
  loops.clear();
  for (const auto& [name, origin] : overrides.loops) {
    if (const SoundId sound = audio.sound(name); sound != SoundId::kNone) loops.push_back({sound, origin});
  }
  for (const int entity : stage.tracks.present()) {
    const std::uint8_t index = stage.tracks[entity].state.sound;
    const SoundId sound = index != 0 ? stage.speaker.sound(index, entity) : SoundId::kNone;
    if (sound != SoundId::kNone) loops.push_back({sound, sound_origin(entity)});
  }
  const Camera& camera = stage.camera;
  Listener listener = overrides.listener.value_or(Listener{camera.eye, camera.basis.right});
  listener.entity = camera.entity;
  audio.update(listener, loops, [this](int entity) { return sound_origin(entity); });
}

WorldView::WorldView(const LevelState& level, Renderer& renderer, Audio& audio, const AssetSource& assets,
                     const ViewSettings& settings, std::uint64_t seed)
    : parts_(std::make_unique<Parts>(level, renderer, audio, assets, settings, seed)) {
  parts_->plan_loading();
  // The events of a frame that is already there have been heard.
  if (level.has_frame()) parts_->stage.tracks.advance(level.frame, level.timing);
  parts_->newest_frame = level.frame.number;
}

WorldView::~WorldView() = default;

void WorldView::keep_nearest_lights(Scene& scene) {
  if (scene.lights.size() <= kMaxLights) return;
  const auto last = scene.lights.begin() + kMaxLights;
  std::ranges::nth_element(scene.lights, last, {}, [&](const DynamicLight& light) {
    return length(light.origin - scene.origin) - light.radius;
  });
  scene.lights.erase(last, scene.lights.end());
}

void WorldView::set_inline_bounds(std::vector<Bounds> bounds) { parts_->inline_bounds = std::move(bounds); }

bool WorldView::load_some() {
  if (parts_->loaded < parts_->loads.size()) parts_->loads[parts_->loaded++]();
  return parts_->loaded < parts_->loads.size();
}

float WorldView::progress() const { return static_cast<float>(parts_->loaded) / parts_->loads.size(); }

void WorldView::configstring_changed(int index) {
  Stage& stage = parts_->stage;
  stage.wardrobe.configstring_changed(index);
  stage.speaker.configstring_changed(index);
  if (index == kCsMusic) parts_->audio.play_music(stage.level.configstrings[kCsMusic]);
  if (index == kCsSky || index == kCsSkyAxis || index == kCsSkyRotation) parts_->set_sky();
}

void WorldView::frame_arrived() {
  Stage& stage = parts_->stage;
  const Frame& frame = stage.level.frame;
  if (!stage.level.has_frame()) return;
  parts_->arrivals++;
  parts_->newest_frame = frame.number;
  stage.tracks.advance(frame, stage.level.timing);
  // Without this, frames that are not drawn would use up the particles.
  stage.particles.expire(stage.level.timing.time_of(frame.number - 2.0));

  for (const int entity : stage.tracks.present()) {
    Track& track = stage.tracks[entity];
    if (!parts_->replaced.contains(entity)) emit_particles(track, stage);
    if (track.state.event != 0)
      parts_->cue(EventAt{static_cast<EntityEvent>(track.state.event), entity, track.origin()});
  }
}

void WorldView::take(const TempEntity& effect) { parts_->cue(effect); }
void WorldView::take(const svc::MuzzleFlash& flash) { parts_->cue(flash); }
void WorldView::take(const SoundStart& sound) { parts_->cue(sound); }
void WorldView::take(const ParticleOrder& order) { parts_->cue(order); }

void WorldView::aim(const Moment& moment, Rect viewport, Scene& scene) {
  const Stage& stage = parts_->stage;
  parts_->set_moment(moment);
  frame_scene(stage.camera, stage.level, stage.settings, viewport, stage.time, scene);
}

void WorldView::compose(const Moment& moment, Rect viewport, Scene& scene, const ViewOverrides& overrides) {
  aim(moment, viewport, scene);
  for (const auto& [style, letters] : overrides.light_styles)
    scene.light_styles[style] = brightness(letters, scene.time);
  for (const Cue& cue : parts_->cues) parts_->start(cue);
  parts_->cues.clear();

  parts_->replaced = overrides.replaced;
  parts_->show(scene);
  parts_->listen(overrides);
}

void WorldView::show_own_body(Scene& scene) {
  const int own = parts_->stage.camera.entity;
  if (own > 0 && !parts_->replaced.contains(own)) view::show_own_body(parts_->stage, scene);
}

void WorldView::dress(SceneEntity& entity, std::uint8_t index, std::uint8_t slot) {
  Wardrobe& wardrobe = parts_->stage.wardrobe;
  const Outfit outfit = index == kPlayerModel ? wardrobe.outfit(slot, false) : Outfit{wardrobe.model(index)};
  entity.model = outfit.model;
  entity.skin = outfit.skin;
}

}  // namespace bulkhead
