#include "ipc/rpc/outcome.h"

#include "ipc/rpc/convert.h"

namespace bulkhead {
namespace {

struct DeedWriter {
  rpc::Outcome::Deed::Builder out;

  void operator()(const deed::Print& print) { out.setPrint(to_rpc(print.text)); }
  void operator()(const deed::CenterPrint& print) { out.setCenterPrint(to_rpc(print.text)); }
  void operator()(const deed::Command& command) { out.setCommand(to_rpc(command.text)); }
  void operator()(const deed::AddCommand& command) { out.setAddCommand(to_rpc(command.name)); }
  void operator()(const deed::AddModel& model) { out.setAddModel(to_rpc(model.file)); }
  void operator()(const deed::AddPicture& picture) { out.setAddPicture(to_rpc(picture.file)); }
  void operator()(const deed::LoadSound& sound) { out.setLoadSound(to_rpc(sound.name)); }

  void operator()(const deed::SetCvar& cvar) {
    auto set = out.initSetCvar();
    set.setName(to_rpc(cvar.name));
    set.setValue(to_rpc(cvar.value));
  }

  void operator()(const deed::Sound& sound) {
    auto start = out.initSound();
    start.setName(to_rpc(sound.name));
    to_rpc(sound.origin, start.initOrigin());
    start.setEntity(sound.entity);
    start.setChannel(sound.channel);
    start.setVolume(sound.volume);
    start.setAttenuation(sound.attenuation);
    start.setLoops(sound.loops);
  }

  void operator()(const deed::Particles& particles) {
    auto spray = out.initParticles();
    spray.setEffect(static_cast<std::uint8_t>(particles.effect));
    to_rpc(particles.origin, spray.initOrigin());
    to_rpc(particles.toward, spray.initToward());
    spray.setAmount(particles.amount);
    spray.setColour(particles.colour);
    spray.setIsTrail(particles.is_trail);
  }

  void operator()(const deed::LightStyle& style) {
    auto set = out.initLightStyle();
    set.setNumber(style.number);
    set.setLetters(to_rpc(style.letters));
  }
};

void write_item(const Deed& deed, rpc::Outcome::Deed::Builder out) { std::visit(DeedWriter{out}, deed); }

void write_item(const Drawing::Flat& flat, rpc::Outcome::Flat::Builder out) {
  out.setKind(static_cast<std::uint8_t>(flat.kind));
  out.setX(flat.x);
  out.setY(flat.y);
  out.setWidth(flat.width);
  out.setHeight(flat.height);
  out.setColour(flat.colour);
  out.setFirst(flat.first);
  out.setCount(flat.count);
}

void write_item(const Drawing::View& view, rpc::Outcome::View::Builder out) {
  out.setX(view.x);
  out.setY(view.y);
  out.setWidth(view.width);
  out.setHeight(view.height);
  to_rpc(view.origin, out.initOrigin());
  to_rpc(view.angles, out.initAngles());
  out.setFovX(view.fov_x);
  out.setFovY(view.fov_y);
  out.setParts(view.parts);
  out.setFlatsBefore(view.flats_before);
  out.setModelCount(view.model_count);
  out.setLightCount(view.light_count);
}

void write_item(const Drawing::Model& model, rpc::Outcome::Model::Builder out) {
  out.setIndex(model.index);
  out.setPlayer(model.player);
  out.setSkin(model.skin);
  out.setFrame(model.frame);
  out.setOldFrame(model.old_frame);
  out.setFlags(model.flags);
  out.setOldShare(model.old_share);
  out.setAlpha(model.alpha);
  out.setX(model.origin[0]);
  out.setY(model.origin[1]);
  out.setZ(model.origin[2]);
  out.setPitch(model.angles[0]);
  out.setYaw(model.angles[1]);
  out.setRoll(model.angles[2]);
}

void write_item(const Drawing::Light& light, rpc::Outcome::Light::Builder out) {
  to_rpc(light.origin, out.initOrigin());
  to_rpc(light.colour, out.initColour());
  out.setRadius(light.radius);
}

template <typename Item, typename List>
void write_list(const std::vector<Item>& items, List out) {
  for (std::size_t i = 0; i < items.size(); i++) write_item(items[i], out[i]);
}

}  // namespace

std::size_t words_for(const Outcome& outcome) {
  const Drawing& drawing = outcome.drawing;
  return 64 + 24 * outcome.deeds.size() + 4 * drawing.flats.size() + drawing.letters.size() / 8 +
         12 * drawing.views.size() + 6 * drawing.models.size() + 7 * drawing.lights.size();
}

void to_rpc(const Outcome& outcome, rpc::Outcome::Builder out) {
  out.setError(to_rpc(outcome.error));
  write_list(outcome.deeds, out.initDeeds(outcome.deeds.size()));
  auto taken = out.initTaken(outcome.taken.size());
  for (std::size_t i = 0; i < outcome.taken.size(); i++) taken.set(i, outcome.taken[i]);
  out.setEntries(outcome.entries.to_ulong());
  out.setSensitivity(outcome.sensitivity);
  if (outcome.listener) {
    auto listener = out.initListener();
    to_rpc(outcome.listener->origin, listener.initOrigin());
    to_rpc(outcome.listener->right, listener.initRight());
  }

  const Drawing& drawing = outcome.drawing;
  write_list(drawing.flats, out.initFlats(drawing.flats.size()));
  out.setLetters({as_bytes(drawing.letters).data(), drawing.letters.size()});
  write_list(drawing.views, out.initViews(drawing.views.size()));
  write_list(drawing.models, out.initModels(drawing.models.size()));
  write_list(drawing.lights, out.initLights(drawing.lights.size()));
}

}  // namespace bulkhead
