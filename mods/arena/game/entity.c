// The edict array, and helpers that every part uses.
#include <stdlib.h>

#include "arena.h"

// A number that is used again too soon makes clients slide the old entity to the new one's place.
static bool is_reusable(const edict_t* ent) {
  return !ent->inuse && (ent->freed_at == 0 || game.level.frame - ent->freed_at > SECOND / 2);
}

edict_t* entity_new(void) {
  int number = game.max_clients + 1;
  while (number < game.api.num_edicts && !is_reusable(&game.api.edicts[number])) ++number;
  if (number == game.api.max_edicts) return NULL;
  if (number == game.api.num_edicts) ++game.api.num_edicts;
  game.api.edicts[number] = (edict_t){.s.number = number, .inuse = true};
  return &game.api.edicts[number];
}

void entity_free(edict_t* ent) {
  gi.unlinkentity(ent);
  *ent = (edict_t){.s.number = number_of(ent), .client = ent->client, .freed_at = game.level.frame};
}

edict_t* entity_after(edict_t* ent) {
  for (int number = ent ? number_of(ent) + 1 : 0; number < game.api.num_edicts; ++number) {
    if (game.api.edicts[number].inuse) return &game.api.edicts[number];
  }
  return NULL;
}

void entity_sound(edict_t* ent, int channel, const char* name) {
  gi.sound(ent, channel, gi.soundindex(name), 1, ATTN_NORM, 0);
}

// `direction` is null for the effects that take only a position.
void show_effect(int effect, const vec3_t where, const vec3_t direction) {
  gi.WriteByte(svc_temp_entity);
  gi.WriteByte(effect);
  gi.WritePosition(where);
  if (direction) gi.WriteDir(direction);
  gi.multicast(where, direction ? MULTICAST_PVS : MULTICAST_PHS);
}

float random_between(float low, float high) { return low + (high - low) * ((float)rand() / (float)RAND_MAX); }

int random_below(int limit) { return rand() % limit; }
