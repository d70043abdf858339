#include "tests/fuzz/server_rig/peer.h"

#include "shared/console/tokens.h"
#include "shared/protocol/game_messages.h"
#include "shared/protocol/server_messages.h"
#include "tests/fuzz/rig/target.h"

namespace bulkhead::fuzz {
namespace {

// Baselines decide what a delta means, and never whether it parses.
const Baselines kNoBaselines{};

}  // namespace

void Peer::receive(ByteView packet) {
  expect(packet.size() <= kMaxPacket, "a packet is too long");
  if (const std::string_view text = as_text(packet); text.starts_with(kConnectionless)) {
    const Words words = split_words(text.substr(kConnectionless.size()));
    if (words[0] == "challenge") challenge_ = words[1];
    return;
  }
  if (channel_.receive(packet)) channel_.acknowledge(channel_.received());
  Reader in(packet);
  in.bytes(8);
  while (!in.at_end()) read_message(in);
  expect(in.ok(), "a client was sent a malformed message");
}

void Peer::read_message(Reader& in) {
  const auto op = static_cast<ServerOp>(in.rest().front());
  if (op == ServerOp::kFrame) {
    in.byte();
    const auto earlier = [&](int number) { return frames_.contains(number) ? &frames_[number] : nullptr; };
    const Frame frame = read_frame(in, earlier, kNoBaselines);
    expect(frame.entities.size() <= kMaxFrameEntities, "a frame has more entities than a client can draw");
    frames_[last_frame_ = frame.number] = frame;
  } else if (op == ServerOp::kBaseline) {
    in.byte();
    read_entity_delta(in, read_entity_header(in), {});
  } else if (op == ServerOp::kServerData) {
    in.bytes(5);
    load_id_ = in.get<std::int32_t>();
    in.byte();
    in.string();
    in.word();
    in.string();
  } else if (op == ServerOp::kDownload) {
    in.byte();
    const int size = in.get<std::int16_t>();
    expect(in.byte() <= 100, "a download is more than complete");
    in.bytes(std::max(size, 0));
  } else if (!take_game_message(in)) {
    in.reject();
  }
}

std::string Peer::connect_request(std::string_view userinfo) {
  channel_ = Netchan(kQport);
  return fmt::format("{}connect {} {} {} \"{}\"", kConnectionless, kProtocolVersion, kQport, challenge_,
                     userinfo);
}

Bytes Peer::packet(ByteView payload) {
  Writer out;
  channel_.write_packet(out, payload);
  return out.copy();
}

}  // namespace bulkhead::fuzz
