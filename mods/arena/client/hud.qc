// The HUD, in the units of vid_conwidth and vid_conheight. There are always 320 by 240.
const vector WHITE = '1 1 1', DIM = '0.62 0.68 0.76', PANEL = '0.04 0.055 0.08', EDGE = '0.36 0.43 0.52';
const vector AMBER = '1 0.62 0.16', GREEN = '0.35 0.85 0.45', BLUE = '0.35 0.65 1', RED = '1 0.25 0.2';
const vector LETTER = '8 8 0', DIGIT = '16 24 0', GAUGE = '92 38 0';
const float MARGIN = 8, LOW_HEALTH = 25, TOP_SPEED = 600;

vector screen;

vector(float x, float y) at = { return '1 0 0' * x + '0 1 0' * y; };

void(vector place, vector extent) draw_panel = { drawfill(place, extent, PANEL, 0.72); };

void(vector place, vector extent, float share, vector colour) draw_bar = {
  drawfill(place, extent, EDGE, 0.5);
  extent_x = extent_x * bound(0, share, 1);
  drawfill(place, extent, colour, 1);
};

// These two end at the place.
void(vector place, string text, vector colour) draw_text_before = {
  place_x = place_x - LETTER_x * strlen(text);
  drawstring(place, text, LETTER, colour, 1);
};

void(vector place, float number, vector colour) draw_number_before = {
  local string digits, digit;
  local float i;
  digits = ftos(number);
  for (i = strlen(digits) - 1; i >= 0; i = i - 1) {
    digit = substring(digits, i, 1);
    if (digit == "-") digit = "minus";
    place_x = place_x - DIGIT_x;
    digit = strcat("num_", digit);
    drawpic(place, digit, DIGIT, colour, 1);
  }
};

void(vector place, string name) draw_picture = {
  local vector extent;
  extent = drawgetimagesize(name);
  drawpic(place, name, extent, WHITE, 1);
};

// A negative number is left out.
void(vector place, string icon, float number, float share, vector colour) draw_gauge = {
  draw_panel(place, GAUGE);
  draw_picture(place + '5 4 0', icon);
  if (number >= 0) draw_number_before(place + '87 4 0', number, WHITE);
  draw_bar(place + '5 31 0', '82 3 0', share, colour);
};

void() draw_gauges = {
  local vector place, colour;
  local float health, armour, readiness;
  health = getstati(READOUT_HEALTH);
  armour = getstati(READOUT_ARMOUR);
  readiness = getstatf(READOUT_READINESS);
  colour = GREEN;
  if (health <= LOW_HEALTH) colour = RED * (0.75 + 0.25 * sin(8 * time));

  place = at(MARGIN, screen_y - MARGIN - GAUGE_y);
  draw_gauge(place, "arena_health", health, health / 100, colour);
  if (armour > 0) draw_gauge(place - '0 42 0', "arena_armour", armour, armour / 100, BLUE);
  place_x = screen_x - MARGIN - GAUGE_x;
  if (getstati(READOUT_WEAPON) == WEAPON_LAUNCHER)
    draw_gauge(place, "arena_rockets", getstati(READOUT_ROCKETS), readiness, AMBER);
  else
    draw_gauge(place, "arena_rifle", -1, readiness, AMBER);
};

// The server's word on the player, and then every move that it has yet to run. So it answers a key at once.
float() predicted_speed = {
  local float move;
  local vector level;
  for (move = servercommandframe + 1; move <= clientcommandframe; move = move + 1) {
    if (getinputstate(move)) runplayerphysics();
  }
  level = pmove_vel;
  level_z = 0;
  return vlen(level);
};

void() draw_speed = {
  local vector place;
  local float speed;
  speed = predicted_speed();
  place = at(floor(screen_x / 2) - 44, screen_y - MARGIN - 20);
  draw_panel(place, '88 20 0');
  drawstring(place + '5 3 0', "SPEED", LETTER, DIM, 1);
  draw_text_before(place + '83 3 0', ftos(rint(speed)), WHITE);
  draw_bar(place + '5 13 0', '78 3 0', speed / TOP_SPEED, BLUE);
};

// Its top right corner is given.
void(vector corner) draw_tally = {
  local vector place;
  local string text;
  place = corner - '112 0 0';
  draw_panel(place, '112 44 0');
  text = ftos(getstati(READOUT_RANK));
  text = strcat(text, "/", ftos(getstati(READOUT_PLAYERS)));
  drawstring(place + '5 6 0', text, LETTER, AMBER, 1);
  drawstring(place + '5 18 0', getstats(STAT_CLOCK), LETTER, WHITE, 1);
  draw_number_before(place + '107 4 0', getstati(STAT_FRAGS), WHITE);
  drawstring(place + '5 32 0', substring(getstats(READOUT_LEADER), 0, 9), LETTER, DIM, 1);
  draw_text_before(place + '107 32 0', ftos(getstati(READOUT_LEADER_FRAGS)), DIM);
};

string(float stat) picture_in = { return getconfigstring(CS_IMAGES + getstati(stat)); };

void(float stat) draw_round_crosshair = {
  local string name;
  name = picture_in(stat);
  if (name != "") draw_picture(0.5 * (screen - drawgetimagesize(name)), name);
};

void() draw_pickup = {
  local vector place;
  if (!getstati(STAT_PICKUP_ICON)) return;
  place = at(MARGIN + 5, screen_y - MARGIN - 2 * GAUGE_y - 34);
  draw_picture(place, picture_in(STAT_PICKUP_ICON));
  drawstring(place + '29 8 0', getstats(STAT_PICKUP_NAME), LETTER, WHITE, 1);
};

void(vector tally_corner) draw_hud = {
  draw_gauges();
  draw_speed();
  draw_tally(tally_corner);
  draw_pickup();
  draw_round_crosshair(STAT_HIT);
  draw_round_crosshair(STAT_THREAT);
};
