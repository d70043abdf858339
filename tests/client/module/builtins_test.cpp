// Each builtin, called from QuakeC that fteqcc has compiled.
#include "gameproc/csqc/builtins.h"

#include <regex>

#include "account.h"
#include "tests/support/sample_media.h"

namespace bulkhead::testing {
namespace {

struct Usage {
  std::string_view name, statements, account;
};

void PrintTo(const Usage& usage, std::ostream* out) { *out << usage.name; }

constexpr Usage kUsages[] = {
    {"DefaultView", R"qc(clearscene(); renderscene();)qc",
     "[view 0 0 640x480 '0 0 46' '0 0 0' fov 75 60 parts 1 after 0 models 0]"},
    {"EnginesParts",
     R"qc(clearscene(); addentities(MASK_ENGINE | MASK_WEAPON); setproperty(VF_DRAWENGINESBAR, 1);
           setproperty(VF_DRAWCROSSHAIR, 1); setproperty(VF_DRAWWORLD, 0); renderscene(); clearscene();
           setproperty(VF_DRAWLAYOUTS, 1); renderscene();)qc",
     "[view 0 0 640x480 '0 0 46' '0 0 0' fov 75 60 parts 62 after 0 models 0][view 0 0 640x480 '0 0 46' '0 0 "
     "0' fov 75 60 parts 17 after 0 models 0]"},
    {"VectorProperties",
     R"qc(f(setproperty(VF_MIN, '1 2 0')); setproperty(VF_SIZE, '30 40 0');
           setproperty(VF_FOV, '50 70 0'); setproperty(VF_ORIGIN, '3 4 5');
           setproperty(VF_ANGLES, '6 7 8'); f(setproperty(99, 1)); renderscene();)qc",
     "1 0 [view 1 2 30x40 '3 4 5' '6 7 8' fov 50 70 parts 1 after 0 models 0]"},
    {"FloatProperties",
     R"qc(setproperty(VF_MIN_X, 1); setproperty(VF_MIN_Y, 2); setproperty(VF_SIZE_X, 30);
           setproperty(VF_SIZE_Y, 40); setproperty(VF_FOVX, 50); setproperty(VF_FOVY, 70);
           setproperty(VF_ORIGIN_X, 3); setproperty(VF_ORIGIN_Y, 4); setproperty(VF_ORIGIN_Z, 5);
           setproperty(VF_ANGLES_X, 6); setproperty(VF_ANGLES_Y, 7); setproperty(VF_ANGLES_Z, 8);
           renderscene();)qc",
     "[view 1 2 30x40 '3 4 5' '6 7 8' fov 50 70 parts 1 after 0 models 0]"},
    {"OneAngleOfViewGivesTheOther",
     R"qc(setproperty(VF_VIEWPORT, '10 20 0', '200 100 0'); setproperty(VF_FOV, 90);
           v(getproperty(VF_FOV)); v(getproperty(VF_MIN_Y)); v(getproperty(VF_DRAWWORLD));)qc",
     "90 53.13 0 20 0 0 1 0 0 "},
    {"Projection",
     R"qc(setproperty(VF_FOV, '90 90 0'); v(project('100 -50 96')); v(unproject('480 120 100'));
           v(project('-10 0 46'));)qc",
     "480 120 100 100 -50 96 320 240 -10 "},
    {"EntitiesAreCopiedAtOnce",
     R"qc(e = spawn(); setmodel(e, "models/theirs.md2"); addentity(e); e.origin = '1 2 3';
           e.angles = '4 5 6'; e.frame = 7; e.frame2 = 8; e.lerpfrac = 0.25; e.skin = 9; e.alpha = 0.5;
           e.colormap = 3; e.renderflags = RF_DEPTHHACK | RF_ADDITIVE; addentity(e); addentity(spawn());
           renderscene();)qc",
     "[view 0 0 640x480 '0 0 46' '0 0 0' fov 75 60 parts 1 after 0 models 2][model 3 '0 0 0' '0 0 0' flags 0 "
     "frames 0 0 0 skin 0 0 alpha 1][model 3 '1 2 3' '4 5 6' flags 12 frames 7 8 0.25 skin 9 2 alpha 0.5]"},
    {"MasksAndPredraw",
     R"qc(e = spawn(); e.modelindex = 3; e.drawmask = 8; e.predraw = shell; other_one = spawn();
           other_one.modelindex = 2; other_one.drawmask = 16; addentities(8); renderscene();)qc",
     "[view 0 0 640x480 '0 0 46' '0 0 0' fov 75 60 parts 1 after 0 models 2][model 3 '0 0 0' '0 0 0' flags 0 "
     "frames 0 0 0 skin 0 0 alpha 1][model 3 '0 0 9' '0 0 0' flags 0 frames 0 0 0 skin 0 0 alpha 1]"},
    {"Axes",
     R"qc(e = spawn(); e.modelindex = 3; e.angles = '1 1 1'; e.renderflags = RF_USEAXIS;
           makevectors('10 20 30'); addentity(e); renderscene();)qc",
     "[view 0 0 640x480 '0 0 46' '0 0 0' fov 75 60 parts 1 after 0 models 1][model 3 '0 0 0' '10 20 30' "
     "flags 16 frames 0 0 0 skin 0 0 alpha 1]"},
    {"Mirrors",
     R"qc(e = spawn(); e.modelindex = 3; e.renderflags = RF_VIEWMODEL; addentity(e); e.modelindex = 2;
           e.renderflags = RF_EXTERNALMODEL; addentity(e); addentities(MASK_WEAPON); renderscene();
           renderscene();)qc",
     "[view 0 0 640x480 '0 0 46' '0 0 0' fov 75 60 parts 5 after 0 models 1][view 0 0 640x480 '0 0 46' '0 0 "
     "0' fov 75 60 parts 1 after 0 models 1][model 3 '0 0 0' '0 0 0' flags 1 frames 0 0 0 skin 0 0 alpha "
     "1][model 2 '0 0 0' '0 0 0' flags 2 frames 0 0 0 skin 0 0 alpha 1]"},
    {"Statics",
     R"qc(e = spawn(); e.modelindex = 3; makestatic(e); f(wasfreed(e)); clearscene();
           addentities(MASK_ENGINE); renderscene();)qc",
     "1 [view 0 0 640x480 '0 0 46' '0 0 0' fov 75 60 parts 3 after 0 models 1][model 3 '0 0 0' '0 0 0' flags "
     "0 frames 0 0 0 skin 0 0 alpha 1]"},
    {"Lights",
     R"qc(adddynamiclight('9 9 9', 9, '1 1 1'); clearscene(); adddynamiclight('1 2 3', 200, '1 0.5 0');
           renderscene();)qc",
     "[view 0 0 640x480 '0 0 46' '0 0 0' fov 75 60 parts 1 after 0 models 0][light '1 2 3' 200 '1 0.5 0']"},
    {"Flats",
     R"qc(drawfill('1 2 0', '3 4 0', '1 0 0', 1); renderscene();
           drawpic('5 6 0', "a", '7 8 0', '0 1 0', 0.5); drawstring('1 1 0', "hi", '8 9 0', '0 0 9', 2);
           drawcharacter('2 2 0', 65, '8 8 0', '1 1 1', -1);)qc",
     "[load pics/a.pcx][fill 1 2 3x4 ff0000ff][picture 0 5 6 7x8 8000ff00][text hi 1 1 8x9 ffff0000][text A "
     "2 2 8x8 00ffffff][view 0 0 640x480 '0 0 46' '0 0 0' fov 75 60 parts 1 after 1 models 0]"},
    {"PictureCache",
     R"qc(f(iscachedpic("gfx/a.lmp")); precache_pic("gfx/a.lmp"); f(iscachedpic("gfx/a.lmp"));
           freepic("gfx/a.lmp"); f(iscachedpic("gfx/a.lmp"));)qc",
     "0 [load gfx/a.pcx]1 0 "},
    {"PictureSizes",
     R"qc(v(drawgetimagesize("wide")); v(drawgetimagesize("sbar/tall")); v(drawgetimagesize("none.png"));)qc",
     "[load pics/wide.pcx]3 2 0 [load sbar/tall.pcx]5 300 0 [load pics/none.png]0 0 0 "},
    {"Stats",
     R"qc(f(getstati(STAT_HEALTH)); f(getstatf(STAT_HEALTH)); f(getstati(32)); f(getstatbits(32, 2, 2));
           f(getstatf(33)); s(getstats(124)); s(getstats(8)); s(getconfigstring(CS_GENERAL));
           s(getconfigstring(9999));)qc",
     "-5 -5 45 3 1.5 sixteen letters! general general  "},
    {"Players",
     R"qc(s(getplayerkey(0, "name")); s(getplayerkey(-1, "name")); s(getplayerkey(-2, "frags"));
           s(getplayerkey(2, "ping")); s(getplayerkey(2, "skin")); s(getplayerkey(2, "topcolor"));
           s(getplayerkey(2, "bottomcolor")); s(getplayerkey(1, "name")); s(getplayerkey(-3, "name"));)qc",
     "Ann Cy -1 40 female/jezebel 0 0   "},
    {"Whereabouts",
     R"qc(f(isdemo()); f(isserver()); s(mapname); f(maxclients); f(player_localnum);
           f(player_localentnum); f(time); f(servertime); f(checkextension("EXT_CSQC"));
           f(checkextension("timescale")); f(checkextension("x"));)qc",
     "0 1 room 8 0 1 10 10 1 1 0 "},
    {"Inputs",
     R"qc(f(servercommandframe); f(clientcommandframe); f(getinputstate(7)); f(getinputstate(10));
           f(getinputstate(9)); f(input_timelength); v(input_angles); v(input_movevalues);
           f(input_buttons);)qc",
     "7 9 0 0 1 0.05 0 135 0 200 -100 200 7 "},
    {"PlayerPhysics",
     R"qc(getinputstate(8); runplayerphysics(); v(pmove_vel); f(pmove_org_y > 0); v(pmove_mins);
           v(pmove_maxs); input_buttons = INPUT_JUMP; runplayerphysics(); f(pmove_vel_z > 200);)qc",
     "0 100 0 1 -16 -16 -24 16 16 32 1 "},
    {"Placing",
     R"qc(e = spawn(); setsize(e, '-1 -2 -3', '1 2 3'); setorigin(e, '10 10 10'); v(e.absmin);
           v(e.absmax); v(e.size); setmodel(e, "*1"); v(e.size);)qc",
     "9 8 7 11 12 13 2 4 6 18 66 130 "},
    {"Models",
     R"qc(f(precache_model("models/theirs.md2")); f(precache_model2("own.md2"));
           f(precache_model("own.md2")); e = spawn(); setmodelindex(e, -1); s(e.model);
           s(modelnameforindex(3)); s(modelnameforindex(-2));)qc",
     "3 [load own.md2]-1 -1 own.md2 models/theirs.md2  "},
    {"Removal",
     R"qc(e = spawn(); e.frame = 1; f(wasfreed(e)); remove(e); f(wasfreed(e)); f(spawn() == e);
           time = time + 3; f(spawn() == e); f(wasfreed(e)); f(e.frame);)qc",
     "0 1 0 1 0 0 "},
    {"Finding",
     R"qc(remove(spawn()); e = spawn(); other_one = spawn(); other_one.classname = strcat("a", "b");
           e.skin = 4; s(etos(nextent(world))); s(etos(find(world, classname, "ab")));
           s(etos(findfloat(world, skin, 4))); s(etos(findfloat(e, skin, 4)));
           e.solid = other_one.solid = SOLID_BBOX; e.origin = '20 0 0'; s(etos(findradius('0 0 0', 10)));
           s(etos(findradius('0 0 0', 30).chain));)qc",
     "entity 2 entity 3 entity 2 entity 0 entity 3 entity 2 "},
    {"Describing",
     R"qc(e = spawn(); e.classname = "a"; e.origin = '1 2 3'; eprint(e); e.origin = '0 0 0'; coredump();)qc",
     "entity 1\n  origin      '1 2 3'\n  classname   a\nentity 1\n  classname   a\n"},
    {"TraceOfTheWorld",
     R"qc(traceline('0 0 100', '0 0 -100', 0, world); f(trace_fraction); f(rint(trace_endpos_z));
           v(trace_plane_normal); f(trace_plane_dist); f(trace_inopen); f(trace_inwater);
           s(etos(trace_ent)); traceline('0 0 -8', '0 0 -9', 0, world); f(trace_startsolid);
           f(trace_allsolid); f(pointcontents('0 0 -8')); f(pointcontents('0 0 8'));)qc",
     "0.5 0 0 0 1 0 1 0 entity 0 1 1 -2 -1 "},
    {"TraceOfTheServersEntities",
     R"qc(tracebox('0 0 50', '-4 -4 -4', '4 4 4', '0 200 50', MOVE_NORMAL, world); f(trace_networkentity);
           f(rint(trace_endpos_y)); traceline('0 0 50', '0 200 50', MOVE_NOMONSTERS, world);
           f(trace_fraction); traceline('0 0 50', '-250 0 50', MOVE_NOMONSTERS, world);
           f(trace_networkentity); e = spawn(); e.entnum = 3; traceline('0 0 50', '0 200 50', 0, e);
           f(trace_fraction);)qc",
     "3 80 1 20 1 "},
    {"TraceOfOwnEntities",
     R"qc(e = spawn(); e.solid = SOLID_BBOX; setsize(e, '-8 -8 -8', '8 8 8'); setorigin(e, '50 0 50');
           traceline('0 0 50', '100 0 50', 0, world); f(trace_ent == e); other_one = spawn();
           other_one.owner = e; traceline('0 0 50', '100 0 50', 0, other_one); f(trace_fraction);
           remove(e); traceline('0 0 50', '100 0 50', 0, world); f(trace_fraction);)qc",
     "1 1 1 "},
    {"Walking",
     R"qc(self = spawn(); setsize(self, '-8 -8 0', '8 8 16'); setorigin(self, '100 0 99');
           f(checkbottom(self)); f(droptofloor()); f(self.flags); f(checkbottom(self)); f(walkmove(0, 50));
           f(rint(self.origin_z)); f(walkmove(0, 500)); self.ideal_yaw = 270; self.yaw_speed = 20;
           changeyaw(); f(self.angles_y); self.goalentity = spawn(); self.goalentity.origin = '150 100 0';
           movetogoal(10); f(self.origin_y); f(self.angles_y);)qc",
     "0 1 512 1 1 16 0 340 10 0 "},
    {"Sounds",
     R"qc(s(precache_sound("a.wav")); precache_sound2("b.wav"); e = spawn(); e.origin = '1 2 3';
           sound(e, CHAN_VOICE, "a.wav", 0.5, ATTN_IDLE); e.entnum = 7; sound(e, 0, "b.wav", 9, 1);
           ambientsound('4 5 6', "c.wav", 1, 3); setlistener('7 8 9', '1 0 0', '0 -2 0', '0 0 1');)qc",
     "[load a.wav]a.wav [load b.wav][sound a.wav '1 2 3' 1025/2 0.5 2][sound b.wav '1 2 3' 7/0 1 1][loop "
     "c.wav '4 5 6' 0/0 1 3][listener '7 8 9' '0 -1 0']"},
    {"Particles",
     R"qc(f(particleeffectnum("none")); pointparticles(0, w, w, 1);
           pointparticles(particleeffectnum("TE_EXPLOSION"), '1 2 3', '4 5 6', 2); e = spawn();
           trailparticles(particleeffectnum("tr_rocket"), e, w, '10 0 0');
           trailparticles(particleeffectnum("te_spike"), e, w, w); particle(w, w, 73, 20);
           lightstyle(5, "az");)qc",
     "0 [spray te_explosion '1 2 3' '4 5 6' 2 0][trail tr_rocket '0 0 0' '10 0 0' 0 0][trail te_spike '0 0 "
     "0' '0 0 0' 10 0][spray  '0 0 0' '0 0 0' 20 73][style 5 az]"},
    {"Console",
     R"qc(cprint("a", "b"); centerprint("c"); localcmd("d", ";"); registercommand("+e"); dprint("no");
           cvar_set("developer", "1"); dprint("yes"); setsensitivityscaler(0.25);)qc",
     "[centre ab][centre c][run d;][command +e][set developer 1]yes[sensitivity 0.25]"},
    {"Cvars",
     R"qc(f(cvar("plain")); s(cvar_string("plain")); s(cvar_string("secret"));
           f(registercvar("plain", "9")); f(registercvar("new", "9")); f(cvar("new"));)qc",
     "2.5 2.5x  0 [set new 9]1 9 "},
    {"Keys",
     R"qc(f(stringtokeynum("mouse1")); f(stringtokeynum("KP_ENTER")); f(stringtokeynum("MWHEELUP"));
           f(stringtokeynum("no key")); s(keynumtostring(128)); s(getkeybind(119)); s(getkeybind(135));
           v(getmousepos()); setwantskeys(0);)qc",
     "512 172 515 -1 UPARROW say hello  320 240 0 "},
    {"Tracing", R"qc(traceon(); shell(); traceoff(); shell();)qc",
     "    shell\n      addentity\n    traceoff\n"},
    {"Vectors",
     R"qc(makevectors('0 90 0'); v(v_forward); v(v_right); v(v_up); v(normalize('3 0 4'));
           v(normalize(w)); f(vlen('3 0 4')); f(vectoyaw('0 -1 0')); v(vectoangles('1 0 -1'));)qc",
     "0 1 0 1 0 0 0 0 1 0.6 0 0.8 0 0 0 5 270 45 0 0 "},
    {"Numbers",
     R"qc(f(rint(-1.5)); f(floor(-1.5)); f(ceil(1.2)); f(fabs(-2)); f(sqrt(9)); f(pow(2, 5));
           f(min(3, 1, 2)); f(max(1, 2, 3)); f(bound(1, 5, 4));)qc",
     "-2 -2 2 2 3 32 1 3 4 "},
    {"Trigonometry",
     R"qc(f(sin(1)); f(cos(1)); f(tan(1)); f(asin(1)); f(acos(0.5)); f(atan(1)); f(atan2(1, -1));)qc",
     "0.84 0.54 1.56 1.57 1.05 0.79 2.36 "},
    {"Chance",
     R"qc(for (w_x = 0; w_x < 1000; w_x = w_x + 1) { w_y = w_y + random();
           w_z = max(w_z, vlen(randomvec())); } f(rint(w_y / 100)); f(w_z > 0.9 && w_z < 1);)qc",
     "5 1 "},
    {"Conversions",
     R"qc(s(ftos(12)); s(ftos(0.1)); s(vtos('1 2.5 -3')); f(stof(" 1.5x")); v(stov("'1 2 3'"));
           f(str2chr("AB", 1)); s(chr2str(72, 105));)qc",
     "12 0.1 '  1.0   2.5  -3.0' 1.5 1 2 3 66 Hi "},
    {"Strings",
     R"qc(f(strlen("abc")); s(substring("abcdef", 1, 2)); s(substring("abcdef", -3, -2));
           s(substring("ab", 5, 5)); f(strstrofs("abab", "b", 2)); f(strstrofs("a", "b", 9));
           world.model = strzone("x", "y"); s(world.model); strunzone(world.model);
           f(tokenize("a \"b c\"\n")); s(argv(1)); s(argv(2));)qc",
     "3 bc de  3 -1 xy 2 b c  "},
};

constexpr std::string_view kReading = R"(
  void(float is_new) CSQC_Ent_Update = {
    f(readbyte()); f(readchar()); f(readshort()); f(readlong()); f(readcoord()); f(readangle()); s(readstring());
    f(readfloat());
  };)";

constexpr std::string_view kComplaining = R"(
  void() inner = { breakpoint(); self = e = spawn(); objerror("bad", " one"); f(wasfreed(e)); error("worse\n"); };
  void() CSQC_Init = { inner(); };)";

class Builtins : public ClientModuleTest, public ::testing::WithParamInterface<Usage> {
 protected:
  Builtins() {
    assets.files["pics/wide.pcx"] = sample_pcx(3, Bytes(6));
    assets.files["sbar/tall.tga"] = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 5, 0, 44, 1, 32, 8};
    console.cvars().declare({.name = "plain", .initial = "2.5x", .help = ""});
    console.cvars().declare({.name = "secret", .initial = "hush", .help = "", .mod = ModAccess::kNone});
    bindings.bind(static_cast<Key>('w'), "say hello");
    bindings.bind(Key::kF1, "cmd LOGIN hush");
    situation.moves = {7, {{50, 0, {}, 200, 0, 0, 0, 0}, {50, 3, {0, 8192, 0}, 200, -100, 200, 0, 0}}};

    Frame& shown = level->frame;
    shown.player.delta_angles = {0, 16384, 0};
    shown.player.stats[1] = -5;
    shown.player.stats[8] = kCsGeneral;
    shown.entities = {{.number = 3, .solid = 8290, .origin = {0, 800, 400}},
                      {.number = 20, .solid = kSolidInlineModel, .models = {2}}};
    level->configstrings.set(kCsGeneral, "general");
    level->configstrings.set(kCsPlayerSkins, "Ann\\male/grunt");
    level->configstrings.set(kCsPlayerSkins + 1, "Gone\\male/grunt");
    level->configstrings.set(kCsPlayerSkins + 2, "Cy\\female/jezebel");
    auto& values = level->custom.values;
    values[32] = 45;
    values[33] = std::bit_cast<std::uint32_t>(1.5F);
    std::memcpy(&values[124], "sixteen letters!", 16);
    values[kFirstScore] = Score{-1, 0}.packed();
    values[kFirstScore + 2] = Score{5, 40}.packed();
  }
};

TEST_P(Builtins, DoWhatTheManualSays) {
  EXPECT_EQ(run(GetParam().statements, "void() shell = { addentity(self); self.origin_z = 9; };"),
            GetParam().account);
}

INSTANTIATE_TEST_SUITE_P(All, Builtins, ::testing::ValuesIn(kUsages));

TEST_F(ClientModuleTest, ReadsEachKindOfValueFromAMessage) {
  Writer out;
  out.bytes(Bytes{200, 200});
  out.word(-300);
  out.put<std::int32_t>(-100000);
  out.put(pack_coord(-12.5F));
  out.put(pack_angle(90));
  out.string("hi");
  out.put(0.25F);
  send(30, out.copy());
  compile(kReading);
  EXPECT_EQ(frame(), "200 -56 -300 -100000 -12.5 90 hi 0.25 ");
}

TEST_F(ClientModuleTest, ComplainsWithItsStack) {
  compile(kComplaining);
  const std::string stack =
      "  in inner \\(test.qc\\), statement [0-9]+\n  in CSQC_Init \\(test.qc\\), statement [0-9]+\n";
  EXPECT_THAT(frame(), ::testing::MatchesRegex("breakpoint\n" + stack + "objerror: bad one\n" + stack +
                                               "entity 1\n1 FAULT has raised an error: worse\n" + stack));
}

TEST(BuiltinTable, IsAllTestedDeclaredAndDocumented) {
  std::string tested = std::string(kShowing) + std::string(kReading) + std::string(kComplaining);
  for (const Usage& usage : kUsages) tested += usage.statements;
  const std::string definitions = read_source("mods/sdk/qc/csdefs.qc"),
                    manual = read_source("docs/client-modules.md"),
                    header = std::regex_replace(read_source("mods/sdk/include/bulkhead/cgame.h"),
                                                std::regex(" +"), " ");
  for (const csqc::Builtin* builtin : csqc::all_builtins()) {
    const auto has = [](const std::string& text, const std::string& part) {
      return text.find(part) != text.npos;
    };
    EXPECT_TRUE(std::regex_search(tested, std::regex(fmt::format("\\b{}\\(", builtin->name))))
        << builtin->name;
    EXPECT_TRUE(has(definitions, fmt::format(" {} = #{};", builtin->name, builtin->number))) << builtin->name;
    EXPECT_TRUE(has(header, fmt::format(" = {}, // {}\n", builtin->number, builtin->signature)))
        << builtin->name;
    EXPECT_TRUE(has(manual, fmt::format("{} `{}(", builtin->number, builtin->name))) << builtin->name;
  }
}

TEST(BuiltinTable, HasEveryNumberOfTheSpecification) {
  for (const auto& [first, last] :
       {std::pair(300, 305), {310, 311}, {316, 323}, {330, 342}, {345, 353}, {360, 367}}) {
    for (int number = first; number <= last; number++)
      EXPECT_EQ(csqc::builtin_numbered(number, "").number, number);
  }
}

}  // namespace
}  // namespace bulkhead::testing
