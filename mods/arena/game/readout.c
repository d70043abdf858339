// What the client module in client/ is sent. On a server without the extension nothing is, and clients draw
// the status bar of hud.c.
#include <string.h>

#include "arena.h"

#define READOUT(field) ((int)offsetof(gclient_t, readout.field))

void readout_declare(void) {
  static const int kNumbers[] = {READOUT(frame),   READOUT(health),  READOUT(armour),
                                 READOUT(rockets), READOUT(weapon),  READOUT(readiness),
                                 READOUT(rank),    READOUT(players), READOUT(leader_frags)};
  const csqc_import_t* csqc = GetExtension("EXT_CSQC");
  if (!csqc) return;
  csqc->SetEntityFields(offsetof(edict_t, send), offsetof(edict_t, version));
  for (int i = 0; i < COUNT_OF(kNumbers); ++i)
    csqc->AddClientStat(FIRST_CUSTOM_STAT + i, STAT_TYPE_BITS, kNumbers[i]);
  csqc->AddClientStat(FIRST_CUSTOM_STAT + COUNT_OF(kNumbers), STAT_TYPE_STRING, READOUT(leader));
}

void readout_frame(void) {
  edict_t* ranking[MAX_CLIENTS];
  const int players = rank_players(ranking);
  for (int rank = 0; rank < players; ++rank) {
    gclient_t* client = ranking[rank]->client;
    const Life* life = &client->life;
    client->readout = (Readout){.frame = game.level.frame,
                                .health = game.level.intermission_since ? 0 : life->health,
                                .armour = life->armour,
                                .rockets = life->rockets,
                                .weapon = (int)life->weapon,
                                .readiness = weapon_readiness(life),
                                .rank = rank + 1,
                                .players = players,
                                .leader_frags = ranking[0]->client->frags};
    memcpy(client->readout.leader, ranking[0]->client->name, MAX_NAME);
  }
}
