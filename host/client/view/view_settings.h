#pragma once

#include "shared/console/cvar_table.h"

namespace bulkhead {

// The cvars that say what is shown of the world. `fov` is not among them: the server answers it in each
// frame.
class ViewSettings {
  CvarTable& table_;

  const Cvar& preference(const char* name, const char* initial, double lowest, double highest,
                         const char* help, int flags = 0) {
    return table_.declare({.name = name,
                           .initial = initial,
                           .help = help,
                           .flags = kCvarArchive | flags,
                           .check = number_between(lowest, highest)});
  }
  const Cvar& shown(const char* name, const char* help) { return preference(name, "1", 0, 1, help); }

 public:
  static constexpr int kLeftHand = 1, kNoHand = 2;

  explicit ViewSettings(CvarTable& table) : table_(table) {}

  const Cvar& hand = preference(
      "hand", "0", 0, 2, "Where your weapon is: 0 on the right, 1 on the left, 2 unseen in the middle.",
      kCvarUserinfo);
  const Cvar& gun =
      preference("cl_gun", "1", 0, 2, "Show your weapon: 0 never, 1 unless hand is 2, 2 always.");
  const Cvar& gun_fov = preference("cl_gunfov", "80", 30, 160,
                                   "The widest field of view, in degrees, with which your weapon is drawn.");
  const Cvar& visible_weapons = shown("cl_vwep", "Show which weapon each player holds.");
  const Cvar& no_skins =
      preference("cl_noskins", "0", 0, 1, "Show all players with the same model and skin.");
  const Cvar& footsteps = shown("cl_footsteps", "Play footsteps.");
  const Cvar& entities = shown("cl_entities", "Show models, sprites and beams.");
  const Cvar& particles = shown("cl_particles", "Show particles.");
  const Cvar& lights = shown("cl_lights", "Let shots and explosions light the world.");
  const Cvar& blend = shown("cl_blend", "Tint the view for damage, pickups and water.");
  const Cvar& kick_angles = shown("cl_kickangles", "Let recoil, damage and running shake the view.");
};

}  // namespace bulkhead
