// Injury, death and the score.
#include "arena.h"

// What is said of a victim who was killed by another player, and of one who was not.
static const struct {
  const char *by_another, *alone;
} kObituaries[] = {
    [HARM_BULLET] = {"was gunned down by", NULL},
    [HARM_ROCKET] = {"was blown up by", "stood too close to a rocket"},
    [HARM_DROWNING] = {NULL, "drowned"},
    [HARM_BURNING] = {NULL, "melted"},
    [HARM_FALLING] = {NULL, "fell too far"},
    [HARM_CROWDING] = {"was telefragged by", NULL},
    [HARM_SUICIDE] = {NULL, "gave up"},
};

static void die(edict_t* victim, edict_t* attacker, Harm harm) {
  gclient_t* client = victim->client;
  ++client->deaths;
  if (attacker == victim) {
    --client->frags;
    gi.bprintf(PRINT_MEDIUM, "%s %s\n", client->name, kObituaries[harm].alone);
  } else {
    ++attacker->client->frags;
    gi.bprintf(PRINT_MEDIUM, "%s %s %s\n", client->name, kObituaries[harm].by_another,
               attacker->client->name);
    attacker->client->life.hit = hud_cue("arena_frag", SECOND / 2);
    gi.sound(attacker, CHAN_ITEM, gi.soundindex("arena/frag.wav"), 1, ATTN_STATIC, 0);
    hud_announce(attacker, "You fragged", client->name);
  }

  client->life.health = 0;
  client->life.death = game.level.frame;
  client->ps.pmove.pm_type = PM_DEAD;
  vec_set(client->ps.viewangles, -10, client->ps.viewangles[YAW], 35);
  victim->s.angles[PITCH] = 0;
  victim->solid = SOLID_NOT;
  gi.linkentity(victim);
  entity_sound(victim, CHAN_VOICE, "arena/death.wav");
}

// Tells the attacker of the hit, and the victim where it came from.
static void show_blow(edict_t* victim, edict_t* attacker, int damage) {
  static const char* const kQuarters[] = {"arena_ahead", "arena_left", "arena_behind", "arena_right"};
  attacker->client->life.hit = hud_cue("arena_hit", 2);
  gi.sound(attacker, CHAN_ITEM, gi.soundindex("arena/hit.wav"), 0.6f, ATTN_STATIC, 0);

  Life* life = &victim->client->life;
  vec3_t towards, angles;
  vec_subtract(towards, attacker->s.origin, victim->s.origin);
  vec_to_angles(angles, towards);
  const float bearing = remainderf(angles[YAW] - victim->client->ps.viewangles[YAW], 360),
              force = fminf(1 + (float)damage / 10, 6);
  life->threat = hud_cue(kQuarters[(lroundf(bearing / 90) + 4) % 4], SECOND / 2);
  life->kick[PITCH] -= force * cosf(bearing * RADIANS_PER_DEGREE) / 2;
  life->kick[ROLL] += force * sinf(bearing * RADIANS_PER_DEGREE);
}

// For harm that is nobody's doing, the attacker is the victim. Only living players can be hurt.
void hurt(edict_t* victim, edict_t* attacker, int damage, Harm harm) {
  if (!is_alive(victim) || game.level.intermission_since) return;
  Life* life = &victim->client->life;
  const bool is_weapon = harm == HARM_BULLET || harm == HARM_ROCKET;
  if (is_weapon && life->floats) return;
  const int absorbed = is_weapon ? (int)fminf((float)life->armour, (float)damage * 0.6f) : 0;
  life->armour -= absorbed;
  life->health -= damage - absorbed;

  if (attacker != victim) show_blow(victim, attacker, damage);
  if (life->health <= 0) {
    die(victim, attacker, harm);
  } else if (life->pain == 0 || harm == HARM_ROCKET) {
    entity_sound(victim, CHAN_VOICE, "arena/pain.wav");
  }
  life->pain = clamp(life->pain + (float)damage / 200, 0.12f, 0.3f);
}
