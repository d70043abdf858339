// A mod that does as it is told. It prints each call that it gets, as "call: Name ...", and takes the verbs
// of puppet_verbs.c and puppet_state.c from `sv` and from clients.
//
// Cvars: puppet_features becomes g_features; puppet_fault names an export that crashes, and puppet_doom a
// frame; puppet_hang hangs Init; nobody can enter the map that puppet_closed names. A map called "cursed"
// raises an error, a player called "crasher" crashes ClientConnect, "hanger" hangs it, and one called
// "banned" is refused.
#pragma once

#include "bulkhead/game.h"

enum {
  kPuppetEdicts = 1024,
  kStatMoves = 20,
  kStatLastMove = 21,
  kStatFrames = 22,
  kStatPing = 23,
  kStatCount = 24,
  kStatFlight = 25
};

typedef struct {
  const char* name;
  void (*run)(void);
} Verb;

extern game_import_t gi;
extern game_export_t ge;
extern int crowd_size;    // The last edicts, which move in every frame.
extern int puppet_flies;  // Each move then leaves in a stat how far a spectator would fly.

void crash(void);
void allocate_edicts(void);
// `first` is the argument that holds the verb.
void obey(int first);
// The words of the command, from its verb on.
const char* word(int n);
int integer(int n);
void run_verb(const Verb* list, int count);

void obey_state_verb(void);
void state_frame(void);
void state_move(int player);
