// A demo is played and drawn. The input is a story of its blocks, so that a block can grow without its length
// going wrong; a loose record goes into the file as it is.
#include "host/client/play/demo_session.h"
#include "session_rig.h"

namespace bulkhead::fuzz {
namespace {

enum class DemoPart { kBlock, kLoose, kTimed, kCount };

constexpr int kMostDemoTurns = 48;

}  // namespace

std::vector<Bytes> seeds() {
  using enum DemoPart;
  const Record level{kBlock, end_to_end({sample_level(), stuff_text_message("precache\n")})};
  const Record first{kBlock, sample_frame(1, -1)}, second{kBlock, sample_frame(2, 1)};
  return {
      write_story({level,
                   first,
                   {kBlock, end_to_end({sample_frame(2, 1), sample_effects()})},
                   {kBlock, end_to_end({sample_frame(4, 2), sample_temp_entities()})},
                   {kBlock, end_to_end({sample_frame(5, 3), disguise_for_demo(sample_extensions())})},
                   {kBlock, end_to_end({sample_frame(7, -1), sample_configstring(kCsModels + 3, "a.sp2")})},
                   {kLoose, "\xff\xff\xff\xff"}}),
      write_story(
          {{kTimed},
           level,
           first,
           second,
           {kBlock, end_to_end({download_message(as_bytes("a"), 100), bare_message(ServerOp::kReconnect)})},
           level,
           first,
           second,
           {kBlock, bare_message(ServerOp::kDisconnect)}})};
}

void run(ByteView input) {
  Writer file;
  bool timed = false;
  for (const Record& record : read_story(input, static_cast<int>(DemoPart::kCount))) {
    const auto part = static_cast<DemoPart>(record.kind);
    timed = timed || part == DemoPart::kTimed;
    if (part == DemoPart::kBlock) file.put(static_cast<std::int32_t>(record.body.size()));
    if (part != DemoPart::kTimed) file.bytes(record.body);
  }

  CvarTable cvars;
  const auto rig = std::make_unique<SessionRig>(cvars);
  DemoSession session(rig->facilities(), "a.dm2", file.copy(), timed);
  for (int turn = 0; turn < kMostDemoTurns && !session.ending(); turn++)
    rig->turn(session, std::chrono::milliseconds(70));
  expect(!std::filesystem::exists(SessionRig::home()), "a demo writes to the disk");
}

}  // namespace bulkhead::fuzz
