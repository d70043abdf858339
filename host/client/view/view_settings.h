#pragma once

#include "shared/console/preference_cvars.h"

namespace bulkhead {

// The cvars that say what is shown of the world. `fov` is not among them: the server answers it in each
// frame.
class ViewSettings : PreferenceCvars {
  const Cvar& shown(const char* name, const char* help) { return number(name, "1", 0, 1, help); }

 public:
  static constexpr int kLeftHand = 1, kNoHand = 2;

  using PreferenceCvars::PreferenceCvars;

  const Cvar& hand = number("hand", "0", 0, 2,
                            "Where your weapon is: 0 on the right, 1 on the left, 2 unseen in the middle.",
                            kCvarArchive | kCvarUserinfo);
  const Cvar& gun = number("cl_gun", "1", 0, 2, "Show your weapon: 0 never, 1 unless hand is 2, 2 always.");
  const Cvar& gun_fov = number("cl_gunfov", "90", 30, 160,
                               "The widest field of view, in degrees, with which your weapon is drawn.");
  const Cvar& visible_weapons = shown("cl_vwep", "Show which weapon each player holds.");
  const Cvar& no_skins = number("cl_noskins", "0", 0, 1, "Show all players with the same model and skin.");
  const Cvar& footsteps = shown("cl_footsteps", "Play footsteps.");
  const Cvar& entities = shown("cl_entities", "Show models, sprites and beams.");
  const Cvar& particles = shown("cl_particles", "Show particles.");
  const Cvar& lights = shown("cl_lights", "Let shots and explosions light the world.");
  const Cvar& blend = shown("cl_blend", "Tint the view for damage, pickups and water.");
  const Cvar& kick_angles = shown("cl_kickangles", "Let recoil, damage and running shake the view.");
};

}  // namespace bulkhead
