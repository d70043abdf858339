#include "host/client/module/performer.h"

#include "shared/base/overloaded.h"
#include "shared/base/text.h"

namespace bulkhead {

void Performer::perform(const Outcome& outcome, WorldView* view) {
  sounds_in_turn_ = 0;
  loads_left_ = kMostLoadsInTurn;
  for (const Deed& deed : outcome.deeds) {
    if (outcome.error.empty() || std::holds_alternative<deed::Print>(deed)) perform_at_console(deed);
    if (outcome.error.empty() && view != nullptr) perform_in_world(deed, *view);
  }
  if (view != nullptr) load_some();
  overrides.listener.reset();
  if (outcome.listener) overrides.listener = {outcome.listener->origin, outcome.listener->right};
}

void Performer::perform_at_console(const Deed& deed) {
  const auto set_cvar = [&](const deed::SetCvar& cvar) {
    const Status set = access_.cvars.set(Rights::kMod, cvar.name, cvar.value);
    if (!set && !set.error().message.empty()) print(set.error().message + "\n");
  };
  std::visit(
      Overloaded{
          [&](const deed::Print& said) { print(said.text); },
          [&](const deed::CenterPrint& said) { facilities_.hud.centre_print(said.text, facilities_.now); },
          [&](const deed::Command& command) {
            if (!is_demo_) access_.stuff(command.text);
          },
          set_cvar, [&](const deed::AddCommand& command) { add_command(to_lower(command.name)); },
          [](const auto&) {}},
      deed);
}

void Performer::perform_in_world(const Deed& deed, WorldView& view) {
  const auto load_later = [&] { unloaded_.push_back(deed); };
  std::visit(
      Overloaded{[&](const deed::AddModel&) { load_later(); }, [&](const deed::AddPicture&) { load_later(); },
                 [&](const deed::LoadSound&) {
                   if (unloaded_.size() < Outcome::kMostAssets) load_later();
                 },
                 [&](const deed::Sound& sound) { play(sound); },
                 [&](const deed::Particles& order) { view.take(order); },
                 [&](const deed::LightStyle& style) { overrides.light_styles[style.number] = style.letters; },
                 [](const auto&) {}},
      deed);
}

void Performer::load_some() {
  Renderer& renderer = *facilities_.renderer;
  for (; loads_left_ > 0 && !unloaded_.empty(); unloaded_.pop_front()) {
    const Deed& deed = unloaded_.front();
    if (const auto* sound = std::get_if<deed::LoadSound>(&deed)) {
      sound_named(sound->name);
      continue;
    }
    loads_left_--;
    if (const auto* model = std::get_if<deed::AddModel>(&deed))
      renderer.model(models.emplace_back(model->file));
    if (const auto* picture = std::get_if<deed::AddPicture>(&deed))
      renderer.picture(pictures.emplace_back("/" + picture->file));
  }
}

// With one of the engine's names, it could read a password that is typed, or keep the player from leaving.
void Performer::add_command(const std::string& name) {
  const auto refuse = [&](std::string_view why) {
    print(fmt::format("a client module may not have the command \"{}\": {}\n", name, why));
  };
  const auto is_plain = [](char letter) {
    return letter > ' ' && letter <= '~' && letter != '"' && letter != ';' && letter != '$';
  };
  if (name.empty() || !std::ranges::all_of(name, is_plain)) return refuse("it is not one plain word");
  if (access_.is_engines_name(name)) return refuse("that name is the engine's");
  if (commands.size() == kMostCommands && !commands.contains(name)) return refuse("it has too many");
  commands.insert(name);
}

SoundId Performer::sound_named(const std::string& name) {
  if (loads_left_ > 0 && sounds_.size() < Outcome::kMostAssets && !name.empty() &&
      sounds_.insert(name).second)
    loads_left_--;
  return sounds_.contains(name) ? facilities_.audio.sound(name) : SoundId::kNone;
}

void Performer::play(const deed::Sound& sound) {
  const SoundId id = sound_named(sound.name);
  if (id == SoundId::kNone) return;
  if (sound.loops) {
    if (overrides.loops.size() < kMostLoops) overrides.loops.push_back({sound.name, sound.origin});
  } else if (sounds_in_turn_++ < kMostSoundsInTurn) {
    facilities_.audio.play({id, sound.entity, sound.channel, sound.origin, sound.volume, sound.attenuation});
  }
}

}  // namespace bulkhead
