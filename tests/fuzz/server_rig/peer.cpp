#include "tests/fuzz/server_rig/peer.h"

#include "shared/console/tokens.h"
#include "shared/deflate/deflate.h"
#include "shared/protocol/game_messages.h"
#include "shared/protocol/server_reader.h"
#include "tests/fuzz/rig/target.h"

namespace bulkhead::fuzz {

void Peer::receive(ByteView packet) {
  expect(packet.size() <= kMaxPacket, "a packet is too long");
  if (const std::string_view text = as_text(packet); text.starts_with(kConnectionless)) {
    const Words words = split_words(text.substr(kConnectionless.size()));
    if (words[0] == "challenge") challenge_ = words[1];
    if (words[0] == "client_connect" && !std::exchange(expects_admission_, false)) is_lost_ = true;
    return;
  }
  if (is_lost_) return;
  const std::optional<Netchan::Incoming> incoming = channel_.receive(packet);
  if (incoming) channel_.acknowledge(channel_.received());
  if (incoming || !dialect().has_fragments) read_messages(incoming ? incoming->payload : packet.subspan(8));
}

void Peer::read_messages(ByteView messages) {
  Reader in(messages);
  while (!in.at_end()) read_message(in);
  expect(in.ok(), "a client was sent a malformed message");
}

void Peer::read_message(Reader& in) {
  if (starts_frame(in.rest().front(), dialect())) {
    const Frame blank;
    const auto earlier = [&](int number) {
      return frames_.contains(number) ? &frames_[number] : dialect().has_fragments ? &blank : nullptr;
    };
    // Baselines decide what a delta means, and never whether it parses.
    const Frame frame = read_frame(in, earlier, kNoBaselines, dialect());
    expect(frame.entities.size() <= dialect().most_entities(),
           "a frame has more entities than a client can hold");
    frames_[last_frame_ = frame.number] = frame;
    return;
  }
  if (Reader as_mods = in; take_game_message(as_mods)) return void(in = as_mods);
  const Result<ServerMessage> message = read_server_message(in, dialect());
  if (!message) return in.reject();
  if (const auto* start = std::get_if<svc::LevelStart>(&*message)) {
    load_id_ = start->level_id;
  } else if (const auto* chunk = std::get_if<svc::Download>(&*message)) {
    expect(chunk->percent <= 100, "a download is more than complete");
  } else if (const auto* packed = std::get_if<svc::Packed>(&*message)) {
    read_messages(*Inflater().take(packed->data, packed->size));
  } else if (!std::holds_alternative<svc::Baseline>(*message) &&
             !std::holds_alternative<svc::FrameRate>(*message) &&
             !std::holds_alternative<svc::Extension>(*message)) {
    in.reject();
  }
}

std::string Peer::connect_request(std::string_view userinfo) {
  const Dialect own = dialect();
  channel_ = Netchan(Netchan::End::kClient, kQport, own);
  expects_admission_ = true;
  is_lost_ = is_lost_ ||
             (!own.is_original() && userinfo.find_first_of(std::string_view("\"\n\0", 3)) != userinfo.npos);
  return fmt::format("{}connect {} {} {} \"{}\"{}", kConnectionless, own.version, kQport, challenge_,
                     userinfo, own.options());
}

std::vector<Bytes> Peer::packets(ByteView payload) {
  std::vector<Bytes> all;
  Writer out;
  channel_.write_packet(out, payload);
  do {
    all.push_back(out.copy());
  } while (channel_.write_fragment(out));
  return all;
}

}  // namespace bulkhead::fuzz
