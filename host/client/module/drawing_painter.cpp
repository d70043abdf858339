#include "host/client/module/drawing_painter.h"

#include "shared/abi/appearance.h"

namespace bulkhead {
namespace {

// A view from within this distance of the player's eye is still theirs.
constexpr float kWithinHead = 24;

Rect overlap(const Rect& a, const Rect& b) {
  const auto span = [](float start, float size, float low, float high) {
    return std::pair(std::clamp(std::min(start, start + size), low, high),
                     std::clamp(std::max(start, start + size), low, high));
  };
  const auto [left, right] = span(a.x, a.width, b.x, b.x + b.width);
  const auto [top, bottom] = span(a.y, a.height, b.y, b.y + b.height);
  return {left, top, right - left, bottom - top};
}

}  // namespace

class DrawingPainter::Pass {
 public:
  Pass(const Sources& sources, const HudTarget& target, Scene& scene)
      : from_(sources), target_(target), scene_(scene) {}

  void paint() {
    for (const Drawing::View& view : from_.drawing.views) {
      paint_flats_up_to(view.flats_before);
      target_.renderer.draw(target_.canvas);
      target_.canvas.clear();
      paint_view(view);
    }
    paint_flats_up_to(from_.drawing.flats.size());
  }

 private:
  using Flat = Drawing::Flat;
  using Model = Drawing::Model;
  using View = Drawing::View;

  Rect in_pixels(float x, float y, float width, float height) const {
    return {target_.area.x + x * scale_, target_.area.y + y * scale_, width * scale_, height * scale_};
  }

  void paint_flats_up_to(std::size_t end) {
    for (; next_flat_ < end; next_flat_++) paint_flat(from_.drawing.flats[next_flat_]);
  }

  void paint_flat(const Flat& flat) {
    const Rgba colour = std::bit_cast<Rgba>(flat.colour);
    Rect where = in_pixels(flat.x, flat.y, flat.width, flat.height);
    if (flat.kind == Flat::Kind::kPicture && flat.first >= pictures_.size())
      return;  // It is yet to be loaded.
    if (flat.kind != Flat::Kind::kText) {
      const ImageId image = flat.kind == Flat::Kind::kPicture ? picture(flat.first) : ImageId::kNone;
      return coat(image, where, Canvas::kWholeImage, colour);
    }
    for (const char letter : std::string_view(from_.drawing.letters).substr(flat.first, flat.count)) {
      if (!is_space(letter)) coat(font_, where, part_of_font(static_cast<std::uint8_t>(letter)), colour);
      where.x += where.width;
    }
  }

  void coat(ImageId image, const Rect& where, const Rect& part, Rgba colour) {
    const Rect seen = overlap(where, target_.area);
    pixels_left_ -= seen.width * seen.height;
    if (seen.width * seen.height > 0 && pixels_left_ >= 0)
      target_.canvas.picture(image, where, part, colour, target_.area);
  }

  ImageId picture(std::size_t number) {
    if (!pictures_[number]) pictures_[number] = target_.renderer.picture(from_.assets.pictures[number]);
    return *pictures_[number];
  }

  void paint_view(const View& view) {
    const auto has = [&](std::uint8_t part) { return (view.parts & part) != 0; };
    const Rect wanted = in_pixels(view.x, view.y, view.width, view.height);
    const Rect viewport = overlap(
        {std::round(wanted.x), std::round(wanted.y), std::round(wanted.width), std::round(wanted.height)},
        target_.area);
    borrow_from_engine(view);
    scene_.viewport = viewport;
    for (const Model& model : std::span(from_.drawing.models).subspan(next_model_, view.model_count))
      add(model);
    for (const Drawing::Light& light : std::span(from_.drawing.lights).subspan(next_light_, view.light_count))
      scene_.lights.push_back({light.origin, light.colour, light.radius});
    next_model_ += view.model_count;
    next_light_ += view.light_count;
    WorldView::keep_nearest_lights(scene_);
    target_.renderer.draw(scene_);
    from_.hud.draw_status({target_.canvas, target_.renderer, viewport, target_.now}, from_.level,
                          {has(View::kCrosshair), has(View::kStatusBar), has(View::kLayouts)});
  }

  void borrow_from_engine(const View& view) {
    const auto has = [&](std::uint8_t part) { return (view.parts & part) != 0; };
    const Scene& own = from_.engines_scene;
    scene_ = own;
    scene_.origin = view.origin;
    scene_.angles = view.angles;
    scene_.fov_x = view.fov_x;
    scene_.fov_y = view.fov_y;
    if (view.fov_y < own.weapon_fov_y) scene_.weapon_fov_y = 0;

    const auto is_weapon = [](const SceneEntity& entity) { return (entity.flags & kRenderWeaponModel) != 0; };
    std::erase_if(scene_.entities, [&](const SceneEntity& entity) {
      return !has(is_weapon(entity) ? View::kWeapon : View::kEntities);
    });
    for (SceneEntity& entity : scene_.entities) {
      if (!is_weapon(entity)) continue;
      entity.origin = entity.origin + (view.origin - own.origin);
      entity.angles = entity.angles + (view.angles - own.angles);
    }
    if (!has(View::kEntities)) {
      scene_.beams.clear();
      scene_.lights.clear();
    }
    const bool is_elsewhere = length(view.origin - own.origin) > kWithinHead;
    if (is_elsewhere && has(View::kEntities)) from_.view.show_own_body(scene_);
    if (is_elsewhere) scene_.area_bits.fill(255);
    if (is_elsewhere || !has(View::kWorld)) {
      scene_.blend = {};
      scene_.flags &= ~kViewUnderwater;
    }
    if (has(View::kWorld)) return;
    scene_.flags |= kViewNoWorld;
    scene_.particles.clear();
  }

  void add(const Model& model) {
    if (~model.index >= std::ssize(from_.assets.models)) return;  // It is yet to be loaded.
    const auto has = [&](std::uint16_t flag) { return (model.flags & flag) != 0; };
    SceneEntity entity{.skin_number = model.skin,
                       .origin = model.origin,
                       .angles = model.angles,
                       .frame = model.frame,
                       .old_frame = model.old_frame,
                       .old_share = model.old_share,
                       .alpha = model.alpha,
                       .flags = (model.alpha < 1 || has(Model::kAdditive) ? kRenderTranslucent : 0) |
                                (has(Model::kDepthHack) ? kRenderDepthHack : 0) |
                                (has(Model::kViewModel) ? kRenderMinLight : 0),
                       .additive = has(Model::kAdditive)};
    const std::string_view name = model.index < 0 ? std::string_view(from_.assets.models[~model.index])
                                                  : from_.level.configstrings[kCsModels + model.index];
    model.index < 0 ? void(entity.model = target_.renderer.model(name))
                    : from_.view.dress(entity, model.index, model.player);
    // All but inline models roll the other way.
    if (has(Model::kUseAxis) && !name.starts_with('*')) entity.angles[2] = -entity.angles[2];
    if (entity.model != ModelId::kNone) scene_.entities.push_back(entity);
  }

  const Sources& from_;
  const HudTarget& target_;
  Scene& scene_;
  float scale_ = static_cast<float>(from_.hud.game_painter(target_).scale());
  double pixels_left_ = kMostCoats * target_.area.width * target_.area.height;
  ImageId font_ = target_.renderer.picture("conchars");
  std::vector<std::optional<ImageId>> pictures_{from_.assets.pictures.size()};
  std::size_t next_flat_ = 0, next_model_ = 0, next_light_ = 0;
};

void DrawingPainter::paint(const Sources& sources, const HudTarget& target) {
  Pass(sources, target, scene_).paint();
}

}  // namespace bulkhead
