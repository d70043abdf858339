// What players and the admin can type.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"

enum { MAX_CHAT = 150, CHAT_INTERVAL = SECOND, CHAT_BURST = 4 };

static void say(edict_t* player) {
  gclient_t* client = player->client;
  if (gi.argc() < 2) return;
  if (client->next_chat < game.level.frame) client->next_chat = game.level.frame;
  if (client->next_chat - game.level.frame >= CHAT_BURST * CHAT_INTERVAL) {
    gi.cprintf(player, PRINT_HIGH, "You are talking too fast; wait a second\n");
    return;
  }
  client->next_chat += CHAT_INTERVAL;

  // The chat prompt sends its line in quotes; the console sends loose words.
  char text[MAX_CHAT];
  snprintf(text, sizeof text, "%s", gi.argc() == 2 ? gi.argv(1) : gi.args());
  for (char* letter = text; *letter; ++letter) {
    if ((*letter & 0x7F) < ' ') *letter = ' ';  // A newline would let it pass for another's line.
  }
  gi.bprintf(PRINT_CHAT, "%s: %s\n", client->name, text);
}

static void toggle_scores(edict_t* player) { player->client->shows_scores = !player->client->shows_scores; }

static void hide_scores(edict_t* player) { player->client->shows_scores = false; }

static void other_weapon(edict_t* player) {
  weapon_select(player, player->client->life.weapon == WEAPON_RIFLE ? WEAPON_LAUNCHER : WEAPON_RIFLE);
}

// Stock key bindings say `use Rocket Launcher`, `use Blaster` and so on. All but the first mean the rifle.
// The key 2 asks for the shotgun, unless a player has bound it anew.
static void use(edict_t* player) {
  const bool wants_launcher = strstr(gi.args(), "auncher") != NULL || strstr(gi.args(), "hotgun") != NULL;
  if (!weapon_select(player, wants_launcher ? WEAPON_LAUNCHER : WEAPON_RIFLE)) {
    gi.cprintf(player, PRINT_HIGH, "You need a launcher and rockets\n");
  }
}

static void give_up(edict_t* player) { hurt(player, player, 1000, HARM_SUICIDE); }

// For screenshots: the player hangs there, ignored by bots and unhurt by weapons, until they move.
static void place(edict_t* player) {
  if (!game.cheats->value) {
    gi.cprintf(player, PRINT_HIGH, "place is a cheat; start the server with +set cheats 1\n");
    return;
  }
  if (gi.argc() != 6 || !is_alive(player)) {
    const float *at = player->s.origin, *angles = player->client->ps.viewangles;
    gi.cprintf(player, PRINT_HIGH,
               "place X Y Z PITCH YAW moves a living player; you are at %.0f %.0f %.0f %.0f %.0f\n", at[0],
               at[1], at[2], angles[PITCH], angles[YAW]);
    return;
  }
  float numbers[5];
  for (int i = 0; i < COUNT_OF(numbers); ++i) numbers[i] = clamp(strtof(gi.argv(i + 1), NULL), -4000, 4000);
  const vec3_t angles = {clamp(numbers[3], -89, 89), numbers[4], 0};
  player->client->life.floats = true;
  player_place(player, numbers, angles);
}

static const struct {
  const char* name;
  void (*run)(edict_t* player);
} kCommands[] = {
    {"say", say},
    {"say_team", say},
    {"score", toggle_scores},
    {"help", toggle_scores},
    {"inven", toggle_scores},
    {"putaway", hide_scores},
    {"use", use},
    {"weapnext", other_weapon},
    {"weapprev", other_weapon},
    {"weaplast", other_weapon},
    {"kill", give_up},
    {"place", place},
};

void client_command(edict_t* player) {
  if (!player->inuse) return;
  for (int i = 0; i < COUNT_OF(kCommands); ++i) {
    if (strcmp(kCommands[i].name, gi.argv(0)) == 0) {
      kCommands[i].run(player);
      return;
    }
  }
  gi.cprintf(player, PRINT_HIGH, "Unknown command \"%.32s\"; try say, score, use, weapnext or kill\n",
             gi.argv(0));
}

static void print_scores(void) {
  const Level* level = &game.level;
  gi.cprintf(NULL, PRINT_HIGH, "%s after %d s: %d pickups, %d door openings, %d lift rides, %d waypoints\n",
             level->map, level->frame / SECOND, level->pickups, level->door_openings, level->lift_rides,
             waypoint_count());
  edict_t* ranking[MAX_CLIENTS];
  const int count = rank_players(ranking);
  for (int i = 0; i < count; ++i) {
    const gclient_t* client = ranking[i]->client;
    gi.cprintf(NULL, PRINT_HIGH, "%-15s %4d frags %4d deaths%s\n", client->name, client->frags,
               client->deaths, client->role == ROLE_BOT ? " (bot)" : "");
  }
}

void server_command(void) {
  if (strcmp(gi.argv(1), "scores") == 0) {
    print_scores();
  } else if (strcmp(gi.argv(1), "next") == 0) {
    match_end("The admin ends the match");
  } else if (strcmp(gi.argv(1), "crash") == 0) {
    crash_on_request(gi.argv(2));
  } else {
    gi.cprintf(NULL, PRINT_HIGH,
               "sv scores       shows the match so far\n"
               "sv next         ends it and goes to the next map\n"
               "sv crash KIND   makes the game fail, to show the recovery\n");
  }
}
