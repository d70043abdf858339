// The rifle, which hits at once and needs no ammunition, and the rocket launcher.
#include "arena.h"

enum {
  BULLET_DAMAGE = 7,
  BULLET_RANGE = 8192,
  ROCKET_DAMAGE = 100,
  BLAST_RADIUS = 140,
  BLAST_PUSH = 7,  // Speed for each point of damage.
  RECOIL_FRAMES = 3,
  ROCKET_LIFE = 8 * SECOND,
};

static const char kRocketModel[] = "models/arena/rocket.md2", kRocketSound[] = "arena/rocket.wav";

static void fire_bullet(edict_t* player, const vec3_t eyes) {
  const float* angles = player->client->ps.viewangles;
  vec3_t aim, end;
  vec_from_angles(aim, angles[PITCH] + random_between(-1, 1), angles[YAW] + random_between(-1.5f, 1.5f));
  vec_advance(end, eyes, aim, BULLET_RANGE);
  const trace_t hit = gi.trace(eyes, NULL, NULL, end, player, MASK_SHOT);
  if (hit.fraction == 1 || (hit.surface->flags & SURF_SKY)) return;
  show_effect(hit.ent->client ? TE_BLOOD : TE_GUNSHOT, hit.endpos, hit.plane.normal);
  hurt(hit.ent, player, BULLET_DAMAGE, HARM_BULLET);
}

// The shooter takes half the damage but all of the push, which is what makes a rocket jump.
static void explode(const edict_t* rocket, const edict_t* struck) {
  for (int slot = 0; slot < game.max_clients; ++slot) {
    edict_t* victim = player_in(slot);
    if (!is_alive(victim) || victim->client->life.floats) continue;
    vec3_t away;
    const float distance = vec_towards(away, rocket->s.origin, victim->s.origin);
    const float damage = ROCKET_DAMAGE * (victim == struck ? 1 : 1 - distance / BLAST_RADIUS);
    if (damage < 1 || gi.trace(rocket->s.origin, NULL, NULL, victim->s.origin, NULL, MASK_SOLID).fraction < 1)
      continue;
    float* velocity = victim->client->life.velocity;
    vec_advance(velocity, velocity, away, damage * BLAST_PUSH);
    hurt(victim, rocket->owner, (int)(victim == rocket->owner ? damage / 2 : damage), HARM_ROCKET);
  }
  show_effect(TE_ROCKET_EXPLOSION, rocket->s.origin, NULL);
}

static void rocket_think(edict_t* rocket) {
  vec3_t end;
  vec_advance(end, rocket->s.origin, rocket->velocity, 1.0f / SECOND);
  const trace_t hit = gi.trace(rocket->s.origin, NULL, NULL, end, rocket, MASK_SHOT);
  vec_copy(rocket->s.origin, hit.endpos);
  if (hit.fraction == 1 && game.level.frame < rocket->due) {
    gi.linkentity(rocket);
    return;
  }
  vec_advance(rocket->s.origin, hit.endpos, hit.plane.normal,
              4);  // Clear of the wall, so that the blast spreads.
  if (!(hit.surface->flags & SURF_SKY)) explode(rocket, hit.ent);
  entity_free(rocket);
}

// It flies straight, so one version lasts it for life: client/rocket.qc works out where it is by now.
static qboolean rocket_send(edict_t* rocket, edict_t* viewer) {
  (void)viewer;
  gi.WriteByte(rocket->s.modelindex);
  gi.WriteLong(game.level.frame);
  gi.WritePosition(rocket->s.origin);
  gi.WritePosition(rocket->velocity);
  return true;
}

static void fire_rocket(edict_t* player, const vec3_t eyes) {
  edict_t* rocket = entity_new();
  if (!rocket) return;
  const float* angles = player->client->ps.viewangles;
  vec_from_angles(rocket->velocity, angles[PITCH], angles[YAW]);
  vec_scale(rocket->velocity, rocket->velocity, ROCKET_SPEED);
  vec_set(rocket->s.origin, eyes[0], eyes[1], eyes[2] - 6);
  vec_copy(rocket->s.angles, angles);
  rocket->s.modelindex = gi.modelindex(kRocketModel);
  rocket->s.sound = gi.soundindex(kRocketSound);
  rocket->s.effects = EF_ROCKET;
  rocket->owner = player;
  rocket->think = rocket_think;
  rocket->send = rocket_send;
  rocket->due = game.level.frame + ROCKET_LIFE;
  gi.linkentity(rocket);
  if (--player->client->life.rockets == 0) weapon_select(player, WEAPON_RIFLE);
}

static const struct {
  const char* view_model;
  const char* held_model;  // The # makes clients look for it beside the player's model.
  int flash;
  int reload;  // Frames.
  float kick;  // Degrees.
  void (*fire)(edict_t* player, const vec3_t eyes);
} kWeapons[WEAPON_COUNT] = {
    [WEAPON_RIFLE] = {"models/arena/v_rifle.md2", "#rifle.md2", MZ_MACHINEGUN, 1, 0.5f, fire_bullet},
    [WEAPON_LAUNCHER] = {"models/arena/v_launcher.md2", "#launcher.md2", MZ_ROCKET, 8, 2.5f, fire_rocket},
};

void weapons_precache(void) {
  for (int weapon = 0; weapon < WEAPON_COUNT; ++weapon) {
    gi.modelindex(kWeapons[weapon].view_model);
    gi.modelindex(kWeapons[weapon].held_model);
  }
  gi.modelindex(kRocketModel);
  gi.soundindex(kRocketSound);
}

bool weapon_select(edict_t* player, Weapon weapon) {
  Life* life = &player->client->life;
  if (weapon == WEAPON_LAUNCHER && (!life->has_launcher || life->rockets == 0)) return false;
  if (weapon != life->weapon) life->drawn = game.level.frame;
  life->weapon = weapon;
  return true;
}

void weapon_fire(edict_t* player) {
  Life* life = &player->client->life;
  if (game.level.frame < life->next_shot) return;
  life->last_shot = game.level.frame;
  life->next_shot = game.level.frame + kWeapons[life->weapon].reload;
  life->kick[PITCH] -= kWeapons[life->weapon].kick * random_between(0.6f, 1.2f);
  life->kick[YAW] += kWeapons[life->weapon].kick * random_between(-0.3f, 0.3f);

  gi.WriteByte(svc_muzzleflash);
  gi.WriteShort(number_of(player));
  gi.WriteByte(kWeapons[life->weapon].flash);
  gi.multicast(player->s.origin, MULTICAST_PHS);

  vec3_t eyes;
  player_eyes(player, eyes);
  kWeapons[life->weapon].fire(player, eyes);
}

float weapon_readiness(const Life* life) {
  return clamp(1 - (float)(life->next_shot - game.level.frame - 1) / (float)kWeapons[life->weapon].reload, 0,
               1);
}

void weapon_show(edict_t* player) {
  const Life* life = &player->client->life;
  player_state_t* ps = &player->client->ps;
  const bool is_armed = is_alive(player) && !game.level.intermission_since;
  ps->gunindex = is_armed ? gi.modelindex(kWeapons[life->weapon].view_model) : 0;
  // Frame 0 is at rest, and 1 to 3 follow a shot. Steady fire alternates the first two.
  const int since = game.level.frame - life->last_shot;
  if (since > RECOIL_FRAMES) {
    ps->gunframe = 0;
  } else {
    ps->gunframe = since > 1 ? since : 1 + (ps->gunframe == 1);
  }

  // The skin's low byte is the slot. Its high byte counts the # models, from 1.
  player->s.modelindex2 = is_alive(player) ? MODELINDEX_PLAYER : 0;
  player->s.skinnum = (number_of(player) - 1) | ((int)life->weapon + 1) << 8;
}
