// Modules that are damaged, mistaken or ill-meant, and native ones.
#include <bulkhead/cgame.h>

#include <random>

#include "account.h"
#include "gameproc/csqc/variables.h"
#include "ipc/rpc/channel.h"
#include "tests/support/scratch.h"

namespace bulkhead::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST_F(ClientModuleTest, EachMistakeIsNamedWithTheStack) {
  constexpr std::pair<std::string_view, std::string_view> kMistakes[] = {
      {"unknown();", "calls builtin #499 (unknown), which does not exist"},
      {"bprint();", "calls builtin #23 (bprint), which only a server has"},
      {"while (1) {}", "runs away"},
      {"while (1) traceline(w, w, 0, world);", "runs away"},
      {"world.think();", "calls a function that is null"},
      {"deeper();", "nests its calls too deeply"},
      {"e = spawn(); e.drawmask = 4; e.predraw = again; again();", "nests its calls too deeply"},
      {"e = spawn(); e.drawmask = 4; e.predraw = add_again; addentities(4);", "nests its calls too deeply"},
      {"while (1) spawn();", "has more than 4096 entities"},
      {"remove(world);", "removes the world"},
      {"readbyte();", "reads a message outside CSQC_Ent_Update"},
      {"getstati(128);", "reads stat 128, which does not exist"},
      {"forged_entity(5);", "uses entity 1084227584, which does not exist"},
      {"forged_string(5);", "uses something as a string that is none"},
      {"forged_field(world, 5, 5);", "uses field 1084227584, which does not exist"},
      {"while (1) precache_pic(ftos(w_x++));", "names more than 1024 pictures"}};
  for (const auto& [statements, words] : kMistakes) {
    EXPECT_THAT(run(fmt::format("spawn(); {}", statements), R"(
                  void() unknown = #499; void() add_again = #301; void() bprint = #23; void(float x) forged_entity = #15;
                  void(float x) forged_string = #339; void(entity a, float b, float c) forged_field = #98;
                  void() deeper = { deeper(); }; void() again = { addentities(4); };)"),
                AllOf(HasSubstr(fmt::format("FAULT {}", words)), HasSubstr(" (test.qc), statement ")));
  }
}

TEST_F(ClientModuleTest, ReadingPastTheEndOfAMessageIsAFault) {
  send(30, {1, 2, 3});
  compile(
      "void() parse = { f(readshort()); readshort(); }; void(float is_new) CSQC_Ent_Update = { parse(); };");
  EXPECT_THAT(frame(), AllOf(StartsWith("513 FAULT reads past the end of what SendEntity wrote\n  in parse "),
                             HasSubstr("\n  in CSQC_Ent_Update ")));
}

TEST_F(ClientModuleTest, WhatIsBeyondTheLimitsIsLeftOut) {
  compile(R"(void() CSQC_UpdateView = {
               w = '1 1 1' * sqrt(-1); e = spawn(); e.modelindex = 3; e.origin = w; e.angles = '1 1 1' * pow(10, 30);
               for (time = 0; time < 20000; time++) {
                 drawstring(w, "four", w, w, w_x); addentity(e); adddynamiclight(w, 1, w); renderscene(); print("a");
               }
             };)");
  const ModuleLink::Reply reply = turn();
  ASSERT_EQ(reply.fault, "");
  EXPECT_EQ(reply.outcome->drawing.flats.size(), Drawing::kMostFlats);
  EXPECT_EQ(reply.outcome->drawing.letters.size(), Drawing::kMostLetters);
  EXPECT_EQ(reply.outcome->drawing.views.size(), Drawing::kMostViews);
  EXPECT_LE(reply.outcome->deeds.size(), Outcome::kMostDeeds);
}

TEST_F(ClientModuleTest, AFileThatIsNoProgramIsRefusedWithTheCause) {
  const std::string sound = compile_quakec("void() CSQC_Init = {};");
  for (const auto& [file, words] :
       {std::pair<std::string, std::string>("", "it is cut short"),
        {sound.substr(0, sound.size() / 2), "lie beyond its end"},
        {"\7" + sound.substr(1), "FTE's extended format"},
        {compile_quakec("vector time; void() CSQC_Init = { time_x = 1; };", Definitions::kNone),
         "it gives time another type"}}) {
    load(file);
    EXPECT_THAT(frame(), AllOf(StartsWith("FAULT cannot be loaded: "), HasSubstr(words)));
  }
}

TEST_F(ClientModuleTest, DamagedBytecodeNeverEndsTheProcess) {
  const std::string sound = compile_quakec(R"(
    entity() spawn = #14; string(float x) ftos = #26; void(string s) print = #339; .vector origin; .string name;
    float(float n) twice = { return 2 * n; };
    void() CSQC_UpdateView = { local entity e; e = spawn(); e.origin = '1 2 3'; e.name = ftos(twice(4)); print(e.name); };)",
                                           Definitions::kNone);
  std::mt19937 random(1);
  int faults = 0;
  for (int round = 0; round < 60; round++) {
    std::string file = sound;
    for (int i = 0; i < 8; i++) file[random() % file.size()] = static_cast<char>(random() % 40);
    load(file);
    const ModuleLink::Reply reply = turn();
    ASSERT_TRUE(reply.outcome) << reply.fault;
    faults += reply.fault.empty() ? 0 : 1;
  }
  EXPECT_GT(faults, 10);
}

TEST(OutcomeReading, RefusesWhatNoHonestProcessSends) {
  const auto flaw_in = [](const std::function<void(Outcome&)>& spoil) {
    Outcome outcome;
    spoil(outcome);
    capnp::MallocMessageBuilder message;
    to_rpc(outcome, message.initRoot<rpc::Outcome>());
    AssetCounts assets;
    const Result<Outcome> read = read_outcome(flatten(message.getRoot<rpc::Outcome>().asReader()), assets);
    return read ? "" : read.error().message;
  };
  using enum Drawing::Flat::Kind;
  const Drawing::View view{.origin = {}, .angles = {}, .fov_x = 90, .fov_y = 90, .model_count = 1};
  EXPECT_EQ(flaw_in([](Outcome&) {}), "");
  EXPECT_EQ(flaw_in([](Outcome& it) { it.sensitivity = NAN; }), "a number is out of range");
  EXPECT_EQ(flaw_in([](Outcome& it) { it.drawing.lights.resize(257); }), "a list is too long");
  EXPECT_EQ(flaw_in([](Outcome& it) { it.deeds = {deed::AddModel{std::string(128, 'a')}}; }),
            "a text is too long");
  EXPECT_EQ(flaw_in([](Outcome& it) {
              it.drawing.flats = {{kPicture, 0, 0, 1, 1, 0}};
            }),
            "something is drawn that does not exist");
  EXPECT_EQ(flaw_in([](Outcome& it) {
              it.drawing.flats = {{kText, 0, 0, 1, 1, 0, 0, 1}};
            }),
            "something is drawn that was not sent");
  EXPECT_EQ(flaw_in([&](Outcome& it) { it.drawing.views = {view}; }), "something is drawn that was not sent");
  EXPECT_EQ(flaw_in([](Outcome& it) { it.drawing.models.emplace_back().index = -1; }),
            "a model does not exist");
}

class NativeModule : public ClientModuleTest {
 protected:
  NativeModule() { load(read_file(BULKHEAD_TEST_CGAME), true); }
  std::string obey(const std::string& command) {
    return frame({ModuleText{ModuleText::Kind::kCommand, command}});
  }
};

TEST_F(NativeModule, HasTheBuiltinsGlobalsAndFieldsOfQuakeC) {
  send(30, {7});
  EXPECT_EQ(frame({KeyEvent{Key::kSpace}}),
            "init room 0.6 0.8 found update 30 1 7 key 32 predraw 42 [fill 0 0 640x480 ff0000ff]"
            "[view 0 0 640x480 '0 0 46' '0 0 0' fov 75 60 parts 1 after 1 models 1]"
            "[model 3 '3 0 4' '0 0 0' flags 0 frames 0 0 0 skin 0 0 alpha 1]");
}

TEST_F(NativeModule, HasAHeaderThatMatchesTheTables) {
  const std::string header = read_source("mods/sdk/include/bulkhead/cgame.h");
  std::size_t place = header.find("// Later engines");
  for (const auto& [declarations, bytes] : {std::pair(csqc::global_declarations(), sizeof(cg_globals_t)),
                                            {csqc::field_declarations(), sizeof(cg_fields_t)}}) {
    std::size_t cells = 0;
    for (const auto& [name, type] : declarations) {
      place = header.find(fmt::format(" {}{};", name, type == quakec::Type::kVector ? "[3]" : ""), place);
      ASSERT_NE(place, header.npos) << name;
      cells += cells_of(type);
    }
    EXPECT_EQ(cells * sizeof(csqc::Cell), bytes);
  }
}

TEST_F(NativeModule, CanReadAssetsAndNothingElse) {
  const Scratch folder;
  const std::string mine = folder.put("config.cfg", "hush"), made = folder.path() / "made";
  assets.files["pics/a.pcx"] = {'o', 'k'};
  assets.files["demos/a.dm2"] = {'n', 'o'};
  EXPECT_THAT(obey("read pics/a.pcx"), HasSubstr("read: ok"));
  for (const std::string& name : {mine, std::string("config.cfg"), std::string("demos/a.dm2")})
    EXPECT_THAT(obey("read " + name), HasSubstr("read: nothing")) << name;
  for (const std::string& name : {made, std::string("pics/a.pcx")}) {
    EXPECT_THAT(obey("write " + name),
                AllOf(HasSubstr("write: refused"), HasSubstr("it can only read the game's assets\n")));
  }
  EXPECT_THAT(obey("temporary"), HasSubstr("temporary: refused"));
  EXPECT_FALSE(std::filesystem::exists(made));
}

TEST_F(NativeModule, AnUnknownSystemCallIsAFault) {
  EXPECT_THAT(obey("unknown"),
              EndsWith("FAULT calls builtin #499, which does not exist\n  in vmMain, command 4\n"));
}

TEST_F(NativeModule, ACrashIsAFault) { EXPECT_THAT(obey("crash"), HasSubstr("FAULT was killed by SIGABRT")); }

TEST_F(NativeModule, AnAnswerOutOfTurnIsAFault) { EXPECT_THAT(obey("scribble"), HasSubstr("FAULT sent a")); }

TEST_F(NativeModule, AHangLeavesTheTurnOpen) {
  frame();
  const ModuleLink::Reply reply =
      turn({ModuleText{ModuleText::Kind::kCommand, "hang"}}, std::chrono::milliseconds(50));
  EXPECT_FALSE(reply.outcome);
  EXPECT_EQ(reply.fault, "");
}

TEST_F(NativeModule, ThatIsNoLibraryIsRefused) {
  load(std::string(200, 'x'), true);
  EXPECT_EQ(frame(), "FAULT cannot be loaded: invalid ELF header");
}

}  // namespace
}  // namespace bulkhead::testing
