// A rocket is sent once, by rocket_send() in game/weapons.c, and flies on here. An ordinary entity is drawn where
// it was a frame and half a round trip ago; a rocket is drawn where it is by now.
const float MOST_PING = 0.3;

.vector sent_origin;
.float sent_frame;
.float first_drawn;

float rocket_trail;

vector() read_vector = {
  local vector v;
  v_x = readcoord();
  v_y = readcoord();
  v_z = readcoord();
  return v;
};

// It starts where an ordinary entity would, at the launcher, and then catches up.
vector() rocket_place = {
  local float lead;
  lead = stof(getplayerkey(player_localnum, "ping")) / 1000;
  lead = 1 / FRAMES_IN_SECOND + min(lead, MOST_PING) / 2;
  lead = bound(0, time - self.first_drawn, lead);
  return self.sent_origin + self.velocity * (seconds_since(self.sent_frame) + lead);
};

// At a wall it waits, unseen, for the server's explosion.
void() rocket_think = {
  local vector place;
  if (!has_readout()) return;
  place = rocket_place();
  if (!self.drawmask) setorigin(self, place);
  traceline(self.origin, place, MOVE_NOMONSTERS, self);
  trailparticles(rocket_trail, self, self.origin, trace_endpos);
  setorigin(self, trace_endpos);
  self.drawmask = MASK_NORMAL;
  if (trace_fraction < 1 && !trace_startsolid) self.modelindex = 0;
};

void() rocket_predraw = {
  if (self.modelindex) adddynamiclight(self.origin, 200, '1 1 0');
};

// Once a frame, however many views show them.
void() fly_rockets = {
  for (self = find(world, classname, "rocket"); self; self = find(self, classname, "rocket")) {
    if (self.modelindex) rocket_think();
  }
};

void(float is_new) CSQC_Ent_Update = {
  self.classname = "rocket";
  setmodelindex(self, readbyte());
  self.sent_frame = readlong();
  self.sent_origin = read_vector();
  self.velocity = read_vector();
  self.angles = vectoangles(self.velocity);
  self.predraw = rocket_predraw;
  if (is_new) self.first_drawn = time;
};

void() CSQC_Remove = { remove(self); };
