// What Bulkhead offers a client module in QuakeC. Compile it first; bulkhead_add_csprogs() does that.
// docs/client-modules.md says what each builtin does. The engine finds globals and fields by name, so a module
// may leave any of them out.

// ---- Globals

entity self, other, world;
float time;               // The game time that is drawn, in seconds.
float frametime;          // Since the last frame: org_frametime times the server's timescale.
float org_frametime;      // cpu_frametime, kept between 0.001 and 0.1.
float cpu_frametime;      // In real seconds.
float servertime;         // Of the newest frame. In CSQC_Ent_Update, of the one that brought the entity.
float player_localentnum, player_localnum, maxclients;
float clientcommandframe;  // The move that is being made.
float servercommandframe;  // The last that the newest frame shows.
string mapname;
vector v_forward, v_up, v_right;

float trace_allsolid, trace_startsolid, trace_fraction;
vector trace_endpos, trace_plane_normal;
float trace_plane_dist;
entity trace_ent;
float trace_inopen, trace_inwater;
float trace_networkentity;  // The number of the server's entity that was met, or 0.

// Each frame starts with the player as the server has them. runplayerphysics moves them on.
vector pmove_org, pmove_vel, pmove_mins, pmove_maxs;
float pmove_type, pmove_flags, pmove_time, pmove_gravity;  // As in Quake II's pmove_state_t.

float input_timelength;
vector input_angles, input_movevalues;
float input_buttons;

// ---- Fields

.float modelindex;
.vector absmin, absmax;
.float entnum, drawmask;
.void() predraw;
.float renderflags, movetype, solid;
.vector origin, oldorigin, velocity, angles, avelocity;
.string classname, model;
.float frame, skin;
.vector mins, maxs, size;
.void() touch, use, think, blocked;
.float nextthink;
.entity chain, enemy;
.float flags;
.float colormap;  // With MODELINDEX_PLAYER, the entity number of the player whose model and skin it wears.
.entity owner;
.float alpha;             // 0 counts as 1.
.float frame2, lerpfrac;  // So much of that frame is in the pose.
.float ideal_yaw, yaw_speed;
.entity goalentity;

// ---- Constants

const float FALSE = 0, TRUE = 1;

const float MASK_ENGINE = 1;  // For addentities: the server's ordinary entities,
const float MASK_WEAPON = 2;  // the weapon in the player's hand,
const float MASK_NORMAL = 4;  // and the first bit that is free for drawmask.

const float VF_MIN = 1, VF_MIN_X = 2, VF_MIN_Y = 3, VF_SIZE = 4, VF_SIZE_Y = 5, VF_SIZE_X = 6, VF_VIEWPORT = 7;
const float VF_FOV = 8, VF_FOVX = 9, VF_FOVY = 10;
const float VF_ORIGIN = 11, VF_ORIGIN_X = 12, VF_ORIGIN_Y = 13, VF_ORIGIN_Z = 14;
const float VF_ANGLES = 15, VF_ANGLES_X = 16, VF_ANGLES_Y = 17, VF_ANGLES_Z = 18;
const float VF_DRAWWORLD = 19, VF_DRAWENGINESBAR = 20, VF_DRAWCROSSHAIR = 21;
const float VF_DRAWLAYOUTS = 1000;  // The scoreboard and the inventory, without the status bar.

const float RF_VIEWMODEL = 1, RF_EXTERNALMODEL = 2, RF_DEPTHHACK = 4, RF_ADDITIVE = 8, RF_USEAXIS = 16;

const float IE_KEYDOWN = 0, IE_KEYUP = 1, IE_MOUSEMOVE = 2;
const float INPUT_ATTACK = 1, INPUT_JUMP = 2, INPUT_USE = 4;

const float MOVETYPE_NONE = 0, MOVETYPE_FLY = 5, MOVETYPE_TOSS = 6, MOVETYPE_NOCLIP = 8;
const float MOVETYPE_FLYMISSILE = 9, MOVETYPE_BOUNCE = 10;
const float SOLID_NOT = 0, SOLID_TRIGGER = 1, SOLID_BBOX = 2, SOLID_SLIDEBOX = 3, SOLID_BSP = 4;
const float FL_ONGROUND = 512;
const float MOVE_NORMAL = 0, MOVE_NOMONSTERS = 1;
const float CONTENT_EMPTY = -1, CONTENT_SOLID = -2, CONTENT_WATER = -3, CONTENT_SLIME = -4, CONTENT_LAVA = -5;
const float CHAN_AUTO = 0, CHAN_WEAPON = 1, CHAN_VOICE = 2, CHAN_ITEM = 3, CHAN_BODY = 4;
const float ATTN_NONE = 0, ATTN_NORM = 1, ATTN_IDLE = 2, ATTN_STATIC = 3;

// Quake II's own numbers.
const float MODELINDEX_PLAYER = 255;
const float STAT_HEALTH = 1, STAT_AMMO = 3, STAT_ARMOR = 5, STAT_LAYOUTS = 13, STAT_FRAGS = 14;
const float CS_MODELS = 32, CS_SOUNDS = 288, CS_IMAGES = 544, CS_LIGHTS = 800, CS_ITEMS = 1056;
const float CS_PLAYERSKINS = 1312, CS_GENERAL = 1568;

// ---- Views

void() clearscene = #300;
void(float mask) addentities = #301;
void(entity e) addentity = #302;
float(float property, ...) setproperty = #303;
void() renderscene = #304;
void(vector where, float radius, vector colour) adddynamiclight = #305;
vector(float property) getproperty = #309;
vector(vector place) unproject = #310;
vector(vector point) project = #311;
void(entity e) makestatic = #69;

// ---- Pictures and letters

float(string name) iscachedpic = #316;
void(string name) precache_pic = #317;
vector(string name) drawgetimagesize = #318;
void(string name) freepic = #319;
void(vector place, float letter, vector extent, vector colour, float opacity) drawcharacter = #320;
void(vector place, string text, vector extent, vector colour, float opacity) drawstring = #321;
void(vector place, string name, vector extent, vector colour, float opacity) drawpic = #322;
void(vector place, vector extent, vector colour, float opacity) drawfill = #323;

// ---- The match

float(float stat) getstatf = #330;
float(float stat, ...) getstati = #331;
float(float stat, float first, float count) getstatbits = #331;
string(float stat) getstats = #332;
string(float slot, string key) getplayerkey = #348;
float() isdemo = #349;
float() isserver = #350;
float() readbyte = #360;
float() readchar = #361;
float() readshort = #362;
float() readlong = #363;
float() readcoord = #364;
float() readangle = #365;
string() readstring = #366;
float() readfloat = #367;
string(float index) getconfigstring = #370;

// ---- Prediction

float(float move) getinputstate = #345;
void() runplayerphysics = #347;

// ---- Entities

void(entity e, vector where) setorigin = #2;
void(entity e, string name) setmodel = #3;
void(entity e, vector low, vector high) setsize = #4;
void(string text, ...) objerror = #11;
entity() spawn = #14;
void(entity e) remove = #15;
entity(entity after, .string field, string text) find = #18;
float(string name) precache_model = #20;
entity(vector centre, float radius) findradius = #22;
void() coredump = #28;
void(entity e) eprint = #31;
entity(entity after) nextent = #47;
float(string name) precache_model2 = #75;
entity(entity after, .float field, float number) findfloat = #98;
void(entity e, float index) setmodelindex = #333;
string(float index) modelnameforindex = #334;
float(entity e) wasfreed = #353;

// ---- Traces and walking

void(vector from, vector to, float nomonsters, entity mover) traceline = #16;
float(vector point) pointcontents = #41;
void(vector from, vector low, vector high, vector to, float nomonsters, entity mover) tracebox = #90;
float(float yaw, float distance) walkmove = #32;
float() droptofloor = #34;
float(entity e) checkbottom = #40;
void() changeyaw = #49;
void(float distance) movetogoal = #67;

// ---- Sounds and particles

void(entity e, float channel, string name, float volume, float attenuation) sound = #8;
string(string name) precache_sound = #19;
void(float style, string letters) lightstyle = #35;
void(vector where, vector speed, float colour, float count) particle = #48;
void(vector where, string name, float volume, float attenuation) ambientsound = #74;
string(string name) precache_sound2 = #76;
float(string name) particleeffectnum = #335;
void(float effect, entity e, vector from, vector to) trailparticles = #336;
void(float effect, vector where, vector speed, float multiplier) pointparticles = #337;
void(vector where, vector forward, vector right, vector up) setlistener = #351;

// ---- The console and the keys

void() breakpoint = #6;
void(string text, ...) error = #10;
void(string text, ...) dprint = #25;
void() traceon = #29;
void() traceoff = #30;
float(string name) cvar = #45;
void(string text, ...) localcmd = #46;
void(string name, string value) cvar_set = #72;
void(string text, ...) centerprint = #73;
float(string name, string value) registercvar = #93;
float(string name) checkextension = #99;
void(string text, ...) cprint = #338;
void(string text, ...) print = #339;
string(float key) keynumtostring = #340;
float(string name) stringtokeynum = #341;
string(float key) getkeybind = #342;
void(float wanted) setwantskeys = #343;
vector() getmousepos = #344;
void(float scale) setsensitivityscaler = #346;
void(string name) registercommand = #352;
string(string name) cvar_string = #448;

// ---- Maths

void(vector turn) makevectors = #1;
float() random = #7;
vector(vector v) normalize = #9;
float(vector v) vlen = #12;
float(vector v) vectoyaw = #13;
float(float x) rint = #36;
float(float x) floor = #37;
float(float x) ceil = #38;
float(float x) fabs = #43;
vector(vector v) vectoangles = #51;
float(float radians) sin = #60;
float(float radians) cos = #61;
float(float x) sqrt = #62;
vector() randomvec = #91;
float(float a, float b, ...) min = #94;
float(float a, float b, ...) max = #95;
float(float low, float x, float high) bound = #96;
float(float base, float exponent) pow = #97;
float(float x) asin = #471;
float(float x) acos = #472;
float(float x) atan = #473;
float(float y, float x) atan2 = #474;
float(float radians) tan = #475;

// ---- Strings

string(float x) ftos = #26;
string(vector v) vtos = #27;
string(entity e) etos = #65;
float(string text) stof = #81;
float(string text) strlen = #114;
string(string text, ...) strcat = #115;
string(string text, float start, float count) substring = #116;
vector(string text) stov = #117;
string(string text, ...) strzone = #118;
void(string text) strunzone = #119;
float(string text, string sought, float start) strstrofs = #221;
float(string text, float place) str2chr = #222;
string(float letter, ...) chr2str = #223;
float(string text) tokenize = #441;
string(float index) argv = #442;
