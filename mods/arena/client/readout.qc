// What the game sends: Readout in game/arena.h, as game/readout.c numbers it.
const float READOUT_FRAME = 32, READOUT_HEALTH = 33, READOUT_ARMOUR = 34, READOUT_ROCKETS = 35;
const float READOUT_WEAPON = 36, READOUT_READINESS = 37, READOUT_RANK = 38, READOUT_PLAYERS = 39;
const float READOUT_LEADER_FRAGS = 40, READOUT_LEADER = 41;

// The ordinary stats that are of use here too, from game/hud.c.
const float STAT_PICKUP_ICON = 7, STAT_PICKUP_NAME = 8, STAT_CLOCK = 18, STAT_HIT = 21, STAT_THREAT = 22;

const float WEAPON_LAUNCHER = 1;
const float FRAMES_IN_SECOND = 10;

// The first frames come before the server has heard that this module runs.
float() has_readout = { return getstati(READOUT_FRAME) > 0; };

float() is_playing = { return getstati(READOUT_HEALTH) > 0; };

// How long before the moment that is drawn one of the level's frames was.
float(float level_frame) seconds_since = {
  return (getstati(READOUT_FRAME) - level_frame) / FRAMES_IN_SECOND + time - servertime;
};
