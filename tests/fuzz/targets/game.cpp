// The game process answers what it likes and writes what it likes to shared memory, while two clients play.
// All that they are sent must parse, and the rcon password must not get out.
#include <cstddef>

#include "ipc/memory/shared_region.h"
#include "shared/abi/edict.h"
#include "tests/fuzz/server_rig/answers.h"
#include "tests/fuzz/server_rig/server_rig.h"

namespace bulkhead::fuzz {
namespace {

enum Kind {
  kAnswer,  // To the next step.
  kBoard,   // Half an offset in two bytes, and what to write there.
  kEdicts,  // Two bytes for the first, one for how many, and what to write to each.
  kFrame,   // With a body, the clients do not acknowledge it.
  kJoin,
  kCrash,
  kAdmin,  // Which of kAdminCommands.
  kKinds,
};

constexpr const char* kAdminCommands[] = {"game_reload",    "game_revert", "game_restart", "game_rewind 0.2",
                                          "game_inspect 1", "game_pause",  "game_step",    "gamemap one"};

constexpr Duration kFrameTime = std::chrono::milliseconds(100);

Record board(std::size_t offset, ByteView bytes) {
  Writer body;
  body.word(static_cast<int>(offset / 2));
  body.bytes(bytes);
  return {kBoard, body.view()};
}

Record crowd(int first, int count, float x) {
  Edict edict{};
  edict.inuse = 1;
  edict.s.origin = edict.s.old_origin = edict.s.angles = {x, 8, 64};
  edict.s.modelindex = {1, 2, 0, 0};
  edict.placement = {.num_clusters = -1, .clusternums = {}, .headnode = 0, .areanum = 1, .areanum2 = 2};
  Writer body;
  body.word(first);
  body.byte(count);
  body.bytes(bytes_of(edict).first(offsetof(Edict, mins)));
  return {kEdicts, body.view()};
}

void play(ServerRig& rig, const Record& record) {
  Reader in(record.body);
  if (record.kind == kAnswer) rig.answer_next_with(record.body);
  if (record.kind == kJoin) rig.join(in.byte() % ServerRig::kPeers);
  if (record.kind == kCrash) rig.crash();
  if (record.kind == kAdmin) rig.type(kAdminCommands[in.byte() % std::size(kAdminCommands)]);
  if (record.kind == kBoard) {
    const int offset = in.word();
    rig.write_board(2 * offset, in.rest());
  }
  if (record.kind == kEdicts) {
    const int first = in.word(), count = in.byte();
    for (int i = 0; i < count; i++) rig.write_edict((first + i) % kMaxEdicts, in.rest());
  }
  if (record.kind == kFrame) {
    rig.pass(kFrameTime);
    for (int peer = 0; peer < 2 && in.at_end(); peer++) rig.move(peer);
  }
}

}  // namespace

std::vector<Bytes> seeds() {
  Board::Player player{};
  player.state.pmove.origin = {1024, 0, 512};
  player.present = player.viewed_slot = 1;
  std::vector<Bytes> all{
      write_story({crowd(1, 4, -100), kFrame, board(offsetof(Board, players), bytes_of(player)), kFrame}),
      write_story({crowd(200, 150, -100), kFrame, crowd(250, 60, 90), {kFrame, "lost"}, kFrame}),
      write_story({board(offsetof(Board, progress.prints), as_bytes("last words")), kCrash, kJoin, kFrame}),
      write_story(
          {board(offsetof(Board, progress.crash),
                 as_bytes({"\v\0\0\0\0\0\0\0addresss\2\0\0\0\1\0\0\0offset..function/proc/1/fd/2", 52})),
           kCrash, kFrame, kCrash, kFrame}),
      write_story({{kAnswer, sample_answers().back()}, {kJoin, "\2"}, kFrame})};
  for (const Bytes& answer : sample_answers()) {
    all.push_back(write_story({{kAnswer, answer}, kFrame}));
    all.push_back(write_story({{kAnswer, answer}, kAdmin, kFrame}));
  }
  all.push_back(
      write_story({kAdmin, kFrame, kCrash, kFrame, {kAdmin, "\3"}, kFrame, {kAdmin, "\2"}, kFrame}));
  return all;
}

void run(ByteView input) {
  const std::string password = secret_for(input);
  ServerRig rig(password);
  rig.guard(password);
  rig.join(0);
  rig.join(1);
  for (const Record& record : read_story(input, kKinds)) play(rig, record);
  rig.pass(kFrameTime);
  rig.send_raw(2, as_bytes("\xff\xff\xff\xffstatus"));
}

}  // namespace bulkhead::fuzz
