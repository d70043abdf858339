// The entry points, and what entities do by themselves.
#include "account.h"

namespace bulkhead::testing {
namespace {

using ::testing::ElementsAre;
using Kind = ModuleText::Kind;

TEST_F(ClientModuleTest, StartsDrawsAndShutsDown) {
  compile(R"(void() CSQC_Init = { s("init"); };
             void(float width, float height) CSQC_UpdateView = { f(width); f(height); };
             void() CSQC_Shutdown = { s("bye"); };)");
  EXPECT_EQ(frame(), "init 640 480 ");
  EXPECT_EQ(frame(), "640 480 ");
  EXPECT_EQ(account_of(last_turn()), "bye ");
}

TEST_F(ClientModuleTest, NeedsNoDefinitionButThoseThatItUses) {
  load(
      compile_quakec(R"(void(string text) say = #339; string mapname; void() CSQC_Draw = { say(mapname); };)",
                     Definitions::kNone));
  EXPECT_EQ(frame(), "room");
}

TEST_F(ClientModuleTest, ReadsAllThreeFrameTimesAndTheServersScale) {
  situation.tick = {0.2F, 0.5F};
  EXPECT_EQ(
      run(R"(f(cpu_frametime); f(org_frametime); f(frametime); f(cvar("host_timescale")); f(cvar("timescale"));)"),
      "0.2 0.1 0.05 0.5 0.5 ");
}

TEST_F(ClientModuleTest, SaysWhichEventsItTakes) {
  compile(
      R"(float(float event, float a, float b) CSQC_InputEvent = { f(event); f(a); f(b); return a == 512; };
             float(string text) CSQC_ConsoleCommand = { s(text); setwantskeys(FALSE); return text == "mine"; };
             void(string text) CSQC_Parse_StuffCmd = { localcmd(text); };
             void(string text) CSQC_Parse_CenterPrint = { cprint("!", text); };
             void(string text) CSQC_Parse_Print = { print(">", text); v(getmousepos()); };)");
  const ModuleLink::Reply reply =
      turn({KeyEvent{Key::kMouse1}, KeyEvent{Key::kUp, false}, MouseEvent{0, 0, 3, -999},
            ModuleText{Kind::kCommand, "mine"}, ModuleText{Kind::kCommand, "x 1"}, KeyEvent{Key::kMouse1},
            ModuleText{Kind::kStuffed, "a\n"}, ModuleText{Kind::kCenterPrint, "b"},
            ModuleText{Kind::kChat, "c\n"}});
  EXPECT_EQ(account_of(reply), "0 512 0 1 128 0 2 3 -999 mine x 1 [run a\n][centre !b]>c\n323 0 0 ");
  EXPECT_THAT(reply.outcome->taken, ElementsAre(true, false, false, true, false, false, true, true, true));
  EXPECT_FALSE(reply.outcome->entries[static_cast<int>(Entry::kInputEvent)]);
}

TEST_F(ClientModuleTest, FollowsAnEntityThroughItsLives) {
  compile(
      R"(void(float is_new) CSQC_Ent_Update = { s(etos(self)); f(self.entnum); f(is_new); f(readbyte()); f(servertime); };
             void() CSQC_Remove = { s("gone"); s(etos(self)); remove(self); };)");
  send(30, {1});
  EXPECT_EQ(frame(), "entity 1 30 1 1 9.5 ");
  EXPECT_EQ(frame(), "");
  send(30, {2});
  EXPECT_EQ(frame(), "entity 1 30 0 2 9.5 ");
  send(30, {3}, 2);
  EXPECT_EQ(frame(), "gone entity 1 entity 2 30 1 3 9.5 ");
  level->custom.entities.clear();
  EXPECT_EQ(frame(), "gone entity 2 ");
}

TEST_F(ClientModuleTest, EntitiesThinkFallBounceAndTouch) {
  compile(R"(void() ring = { s(self.classname); s(other.classname); self.touch = self.use; };
             entity(string name, float type, vector speed) launch = {
               e = spawn(); e.classname = name; e.movetype = type; e.velocity = speed; e.touch = ring;
               setorigin(e, '0 0 50'); return e;
             };
             void() report = {
               for (e = nextent(world); e; e = nextent(e)) { if (e.movetype) { f(rint(e.origin_z)); f(e.flags); } }
             };
             void() CSQC_Init = {
               world.classname = "world";
               launch("toss", MOVETYPE_TOSS, '0 0 -900'); launch("bounce", MOVETYPE_BOUNCE, '0 0 -500');
               launch("fly", MOVETYPE_FLY, '0 0 400'); launch("ghost", MOVETYPE_NOCLIP, '0 0 -100');
               launch("zone", MOVETYPE_NONE, w); e.solid = SOLID_TRIGGER; setorigin(e, '0 0 -50'); setsize(e, '-9 -9 -9', '9 9 9');
               e.think = report; e.nextthink = time + 1.99;
             };)");
  std::string all;
  for (int i = 0; i < 110; i++) all += frame();
  EXPECT_EQ(all, "toss world bounce world fly world zone ghost 0 512 0 512 256 0 -152 0 ");
}

TEST_F(ClientModuleTest, RunsArraysLoopsStatesAndRecursion) {
  EXPECT_EQ(run(R"(for (w_x = 0; w_x < 4; w_x++) list[w_x] = factorial(w_x + 2); w_x = 3; f(list[w_x]);
                   self = spawn(); pose(); f(self.frame); f(self.nextthink); f(self.think == pose);
                   w = '1 2 3'; f(w * '4 5 6'); f(6 & 3); f(6 | 3); f(!""); f("a" == strcat("a", "")); f(1 / 4);)",
                R"(float list[4];
                   float(float n) factorial = { if (n < 2) return 1; return n * factorial(n - 1); };
                   void() pose = [7, pose] {};)"),
            "120 7 10.1 1 32 2 7 1 1 0.25 ");
}

TEST_F(ClientModuleTest, StringsLastWhileTheyAreHeld) {
  EXPECT_EQ(
      run(R"(e = spawn(); e.model = ftos(123); for (w_x = 0; w_x < 100000; w_x++) ftos(w_x); s(e.model);)"),
      "123 ");
}

TEST_F(ClientModuleTest, HearsOfChangesAndOfACvarThatItCouldNotSet) {
  console.cvars().declare({.name = "fixed", .initial = "1", .help = ""});
  EXPECT_EQ(
      run(R"(f(cvar("fixed")); cvar_set("fixed", "2"); s(getconfigstring(5)); s(getkeybind(32)); f(getstati(40));)"),
      "1 [set fixed 2]  0 ");
  const std::string bar(200, 'x');
  level->configstrings.set(kCsStatusBar, bar);
  bindings.bind(Key::kSpace, "+moveup");
  level->custom.values[40] = 6;
  EXPECT_EQ(frame(), "1 [set fixed 2]" + bar + " +moveup 6 ");
}

}  // namespace
}  // namespace bulkhead::testing
