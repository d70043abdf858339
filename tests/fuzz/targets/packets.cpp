// Clients send what they like, with a connection and without one. All that they are sent must parse.
#include "shared/protocol/client_messages.h"
#include "shared/protocol/netchan.h"
#include "tests/fuzz/server_rig/peer.h"
#include "tests/fuzz/server_rig/server_rig.h"

namespace bulkhead::fuzz {
namespace {

enum Kind {
  kSwitch,   // To the next peer. The first is in the level from the start.
  kRaw,      // A whole packet, from another port.
  kText,     // A connectionless packet.
  kConnect,  // With the right challenge, and this userinfo.
  kJoin,
  kPayload,  // After the right header.
  kCommand,
  kWait,    // A frame, and as many more as the first byte says.
  kOwnRaw,  // A whole packet from its own port, such as a fragment.
  kKinds,
};

Record payload(const ClientMessage& message, int protocol = 34) {
  Writer out;
  write_client_message(out, message, Dialect::newest(protocol));
  return {kPayload, out.view()};
}

Record stray_packet() {
  Netchan channel(Netchan::End::kClient, Peer::kQport);
  Writer packet;
  for (int i = 0; i < 9; i++) channel.write_packet(packet, payload(MoveMessage{}).body);
  return {kRaw, packet.view()};
}

Record fragment(int place, std::string_view data) {
  Writer out;
  out.put(std::array<std::uint32_t, 2>{100 | 1U << 30, 0});
  out.byte(Peer::kQport);
  out.word(place);
  out.bytes(as_bytes(data));
  return {kOwnRaw, out.view()};
}

void play(ServerRig& rig, int peer, const Record& record) {
  const std::string_view text = as_text(record.body);
  if (record.kind == kRaw) rig.send_raw(peer, record.body, 2);
  if (record.kind == kOwnRaw) rig.send_raw(peer, record.body);
  if (record.kind == kText) rig.send_raw(peer, as_bytes(std::string(kConnectionless).append(text)));
  if (record.kind == kConnect) rig.connect(peer, text);
  if (record.kind == kJoin) rig.join(peer);
  if (record.kind == kPayload) rig.send(peer, record.body);
  if (record.kind == kCommand) rig.command(peer, text);
  if (record.kind == kWait) rig.pass(std::chrono::milliseconds(100) * (1 + Reader(record.body).byte()));
}

}  // namespace

std::vector<Bytes> seeds() {
  const UserCmd move{10, 1, {1, 2, 3}, 4, 5, 6, 7, 8};
  return {write_story({{kText, "ping"}, {kText, "status"}, {kText, "info 34"}, {kText, "connect 34 1 2 a"}}),
          write_story(
              {{kText, "rcon word status"}, {kText, "rcon word gamemap one"}, {kText, "rcon a b"}, kWait}),
          write_story({kSwitch,
                       {kConnect, R"(\name\a\rate\2000\msg\1\skin\b/c)"},
                       {kCommand, "new"},
                       {kCommand, "configstrings 2 30"},
                       {kCommand, "baselines 2 0"},
                       {kCommand, "begin 2"},
                       kWait}),
          write_story({kWait, payload(MoveMessage{1, {move, {}, move}}), stray_packet(), kWait}),
          write_story(
              {payload(UserinfoMessage{R"(\name\b)"}), {kCommand, "say \"a\" b"}, {kCommand, "info"}, kWait}),
          write_story({{kCommand, "download maps/one.bsp 100"}, {kCommand, "nextdl"}, kWait}),
          write_story({kSwitch,
                       kJoin,
                       kWait,
                       payload(MoveBatches{1, {{}, {5, 1, {1, 2, 3}, 4, 5, 6, 0, 0}}, {1, 1}, 2}, 36),
                       payload(UserinfoChange{"name", "c"}, 36),
                       payload(SettingMessage{SettingMessage::Name::kFps, 0}, 36),
                       {kCommand, "download maps/one.bsp"},
                       kWait,
                       fragment(4, "fo"),
                       fragment(0x8000, "\1\4in"),
                       kWait}),
          write_story({kSwitch,
                       kSwitch,
                       kJoin,
                       kWait,
                       payload(MoveMessage{1, {move, {}, move}}, 35),
                       payload(SettingMessage{SettingMessage::Name::kNoGun, 1}, 35),
                       {kCommand, "download maps/one.bsp 0 udp-zlib"},
                       kWait}),
          write_story({kSwitch, kJoin, {kCommand, "disconnect"}, kSwitch, kJoin, {kWait, "z"}, kJoin})};
}

void run(ByteView input) {
  ServerRig rig("word");
  int peer = 0;
  rig.join(peer);
  for (const Record& record : read_story(input, kKinds)) {
    if (record.kind == kSwitch) peer = (peer + 1) % ServerRig::kPeers;
    play(rig, peer, record);
  }
}

}  // namespace bulkhead::fuzz
