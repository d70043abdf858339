// The input is a csprogs.dat, which is loaded and taken through some turns. Whatever it does, it stays within
// its memory, and the client finds each outcome sound.
#include "tests/support/quakec.h"
#include "gameproc/csqc/turns.h"
#include "host/client/module/outcome_reading.h"
#include "host/supervisor/rpc_link.h"
#include "tests/fuzz/rig/target.h"

namespace bulkhead::fuzz {
namespace {

// Without the SDK's definitions the file is small, and more changes reach its statements.
constexpr std::string_view kSeedProgram = R"(
  entity self; float time; vector pmove_org, input_movevalues;
  .vector origin, velocity; .float drawmask, movetype, solid, nextthink; .string name; .void() predraw, think, touch;
  entity() spawn = #14; void(entity e) remove = #15; void(entity e, string s) setmodel = #3;
  void(vector a, vector b, float n, entity e) traceline = #16; entity(entity e, .string f, string s) find = #18;
  string(float x) ftos = #26; string(string a, string b) strcat = #115; string(string s, float a, float b) substring = #116;
  void(float m) addentities = #301; float(float p, vector v) setproperty = #303; void() renderscene = #304;
  void(vector p, string s, vector z, vector c, float a) drawstring = #321;
  void(vector p, string s, vector z, vector c, float a) drawpic = #322;
  void(float n, entity e, vector a, vector b) trailparticles = #336; void() runplayerphysics = #347;
  float(float n) getinputstate = #345; float() readcoord = #364; string() readstring = #366;
  void() wave = [1, wave] { trailparticles(10, self, self.origin, pmove_org); };
  float(float n) sum = { if (n <= 0) return 0; return n + sum(n - 1); };
  void(float is_new) CSQC_Ent_Update = {
    self.origin_x = readcoord(); self.name = readstring(); setmodel(self, self.name);
    self.velocity = '9 9 -900'; self.movetype = 10; self.solid = 2; self.drawmask = 4; self.predraw = self.touch = wave;
  };
  void() CSQC_Remove = { remove(self); };
  float(string text) CSQC_ConsoleCommand = { return find(spawn(), name, substring(text, 0, 1)) != self; };
  void() CSQC_UpdateView = {
    if (getinputstate(1)) runplayerphysics();
    traceline(pmove_org, input_movevalues * 2, 0, self); setproperty(8, '90 0 0'); addentities(5); renderscene();
    drawstring('1 2 0', strcat("a", ftos(sum(3))), '8 8 0', '1 1 1', 1); drawpic('1 2 0', "a", '8 8 0', '1 1 1', time);
  };)";

void write_turn(int number, ByteView program, rpc::Turn::Builder turn) {
  static const Bytes kMap = small_map();
  if (number == 0) {
    auto start = turn.initStart();
    start.setBytecode({program.data(), program.size()});
    start.setBsp({kMap.data(), kMap.size()});
    turn.initConfigstrings(1)[0].setIndex(kCsModels + 2);
    turn.getConfigstrings()[0].setText("*1");
  }
  auto now = turn.initNow();
  now.setTime(number);
  now.setRealSeconds(0.1F);
  now.setTimeScale(1);
  now.setWidth(320);
  now.setHeight(240);
  turn.initMoves(1)[0].setMsec(20);
  auto entity = turn.initEntities(1)[0];
  if (number < 2) entity.setData(kj::arrayPtr("\0\4*1", 5).asBytes());
  turn.initEvents(1)[0].setCommand("a b");
  turn.setIsLast(number == 3);
}

}  // namespace

std::vector<Bytes> seeds() {
  const std::string program = testing::compile_quakec(kSeedProgram, testing::Definitions::kNone);
  return {Bytes(program.begin(), program.end())};
}

void run(ByteView input) {
  csqc::Turns turns(20'000);
  AssetCounts assets;
  for (int number = 0; number < 4; number++) {
    capnp::MallocMessageBuilder request, answer;
    write_turn(number, input, request.initRoot<rpc::Turn>());
    const Outcome& outcome = turns.take(request.getRoot<rpc::Turn>());
    to_rpc(outcome, answer.initRoot<rpc::Outcome>());
    expect(static_cast<bool>(read_outcome(flatten(answer.getRoot<rpc::Outcome>().asReader()), assets)),
           "an outcome is beyond its limits");
    if (!outcome.error.empty()) return;
  }
}

}  // namespace bulkhead::fuzz
