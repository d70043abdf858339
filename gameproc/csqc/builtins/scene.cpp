// Views of the world.
#include "gameproc/csqc/builtins.h"
#include "shared/math/angles.h"

namespace bulkhead::csqc {
namespace {

using Model = Drawing::Model;

constexpr int kEngineMask = 1, kWeaponMask = 2;
constexpr int kRenderFlagBits = 31;

// The inverse of Basis::of().
Vec3 angles_of(const Basis& basis) {
  const auto degrees = [](float y, float x) { return std::atan2(y, x) / kRadiansInDegree; };
  const auto& [forward, right, up] = basis;
  if (std::hypot(forward[0], forward[1]) < 0.0001F)
    return {pitch_of(forward), degrees(right[0], -right[1]), 0};
  return {pitch_of(forward), degrees(forward[1], forward[0]), degrees(-right[2], up[2])};
}

// Leaves out one that has no model.
void add_model_of(Module& module, Cell entity, std::vector<Model>& models) {
  Variables& variables = module.variables;
  const auto field = [&](Field which) { return variables(entity, which); };
  const auto short_in = [&](Field which) { return static_cast<std::uint16_t>(field(which).whole()); };
  const auto share_in = [&](Field which) { return std::clamp(tamed(field(which).number()), 0.F, 1.F); };
  const int index = field(Field::kModelIndex).whole();
  if (!module.assets.has_model(index) || models.size() == Drawing::kMostModels) return;

  const auto flags = static_cast<std::uint16_t>(short_in(Field::kRenderFlags) & kRenderFlagBits);
  const Vec3 angles = (flags & Model::kUseAxis) == 0
                          ? field(Field::kAngles).vector()
                          : angles_of({variables[Global::kForward].vector(),
                                       variables[Global::kRight].vector(), variables[Global::kUp].vector()});
  models.push_back(
      {.index = static_cast<std::int16_t>(index),
       .player = static_cast<std::int16_t>(std::clamp<int>(short_in(Field::kColourMap), 1, kMaxClients) - 1),
       .skin = short_in(Field::kSkin),
       .frame = short_in(Field::kFrame),
       .old_frame = short_in(Field::kOldFrame),
       .flags = flags,
       .old_share = share_in(Field::kOldShare),
       .alpha = share_in(Field::kAlpha) > 0 ? share_in(Field::kAlpha) : 1,
       .origin = tamed(field(Field::kOrigin).vector()),
       .angles = tamed(angles)});
}

// The specification's own example gives VF_FOV a float, which leaves the rest of the vector as it was.
void forget_property_value(Call call) { call.variables.argument(1).set(Vec3()); }

void clear_scene(Module& module, Call call) {
  module.scene.lens = Lens(module.outlook);
  module.scene.models.clear();
  module.scene.lights.clear();
  forget_property_value(call);
}

void set_property(Module& module, Call call) {
  call.give(module.scene.lens.set(call.whole(0), call.vector(1), call.vector(2)));
  forget_property_value(call);
}

void add_entities(Module& module, Call call) {
  const int mask = call.whole(0);
  std::vector<Model>& models = module.scene.models;
  if ((mask & kWeaponMask) != 0) module.scene.lens.add_parts(Drawing::View::kWeapon);
  if ((mask & kEngineMask) != 0) {
    module.scene.lens.add_parts(Drawing::View::kEntities);
    std::copy_n(module.statics.begin(), std::min(module.statics.size(), Drawing::kMostModels - models.size()),
                std::back_inserter(models));
  }
  for (Cell entity = module.entities.after(0); entity != 0; entity = module.entities.after(entity)) {
    if ((module.variables(entity, Field::kDrawMask).whole() & mask) == 0) continue;
    module.call_field(entity, Field::kPredraw);
    add_model_of(module, entity, models);
  }
}

void add_light(Module& module, Call call) {
  if (module.scene.lights.size() < Drawing::kMostLights)
    module.scene.lights.push_back({tamed(call.vector(0)), tamed(call.vector(2)), tamed(call.number(1))});
}

// A frame's first view of the world is the player's own, and any later one counts as a mirror.
void render_scene(Module& module, Call) {
  Drawing& drawing = module.report.outcome.drawing;
  if (drawing.views.size() == Drawing::kMostViews) return;
  const auto has_world = [](const Drawing::View& view) { return (view.parts & Drawing::View::kWorld) != 0; };
  Drawing::View view = module.scene.lens.view();
  const bool is_mirror = has_world(view) && std::ranges::any_of(drawing.views, has_world);
  if (is_mirror) view.parts &= ~Drawing::View::kWeapon;
  view.flats_before = drawing.flats.size();
  for (const Model& model : module.scene.models) {
    const bool is_hidden = (model.flags & (is_mirror ? Model::kViewModel : Model::kExternalModel)) != 0;
    if (is_hidden || drawing.models.size() == Drawing::kMostModels) continue;
    drawing.models.push_back(model);
    view.model_count++;
  }
  view.light_count = std::min(module.scene.lights.size(), Drawing::kMostLights - drawing.lights.size());
  std::copy_n(module.scene.lights.begin(), view.light_count, std::back_inserter(drawing.lights));
  drawing.views.push_back(view);
}

void make_static(Module& module, Call call) {
  add_model_of(module, call.entity(0), module.statics);
  module.remove(call.entity(0));
}

constexpr Builtin kSceneBuiltins[] = {
    {69, "makestatic", "-:e", make_static},
    {300, "clearscene", "-:", clear_scene},
    {301, "addentities", "-:f", add_entities, Builtin::kSlow},
    {302, "addentity", "-:e", [](Module& m, Call c) { add_model_of(m, c.entity(0), m.scene.models); }},
    {303, "setproperty", "f:fvv", set_property},
    {304, "renderscene", "-:", render_scene},
    {305, "adddynamiclight", "-:vfv", add_light},
    {309, "getproperty", "v:f", [](Module& m, Call c) { c.give(m.scene.lens.get(c.whole(0))); }},
    {310, "unproject", "v:v", [](Module& m, Call c) { c.give(m.scene.lens.unproject(c.vector(0))); }},
    {311, "project", "v:v", [](Module& m, Call c) { c.give(m.scene.lens.project(c.vector(0))); }},
};

}  // namespace

Builtins scene_builtins() { return kSceneBuiltins; }

}  // namespace bulkhead::csqc
