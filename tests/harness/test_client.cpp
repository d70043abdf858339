#include "tests/harness/test_client.h"

#include <atomic>
#include <stdexcept>

#include "shared/console/tokens.h"
#include "shared/protocol/game_messages.h"

namespace bulkhead::testing {
namespace {

std::atomic<std::uint16_t> next_qport{1};

}  // namespace

TestClient::TestClient(int port, std::string userinfo, bool ipv6)
    : port_(port),
      socket_(port, ipv6),
      userinfo_(std::move(userinfo)),
      qport_(next_qport++),
      channel_(Netchan::End::kClient, qport_) {}

void TestClient::reconnect() {
  state = State::kChallenging;
  channel_ = Netchan(Netchan::End::kClient, qport_);
  move_in_packet_ = {-1};
}

void TestClient::pump() {
  while (const std::optional<Bytes> packet = socket_.receive()) {
    if (packet->size() > kMaxPacket) throw std::runtime_error("a packet is too long");
    if (as_text(*packet).starts_with(kConnectionless)) {
      handshake(as_text(*packet).substr(kConnectionless.size()));
    } else if (const auto incoming = state >= State::kLoading ? channel_.receive(*packet) : std::nullopt) {
      channel_.acknowledge(channel_.received());
      const std::uint32_t acknowledged =
          Reader(ByteView(*packet).subspan(4)).get<std::uint32_t>() & 0x7fffffff;
      for (Reader in(incoming->payload); !in.at_end();) read_message(in, acknowledged);
    }
  }

  if (silent || state > State::kPlaying) return;
  if (state == State::kChallenging) return socket_.send_connectionless("getchallenge\n");
  if (state == State::kConnecting) {
    return socket_.send_connectionless(
        fmt::format("connect 34 {} {} \"{}\"\n", qport_, challenge_, userinfo_));
  }
  Writer payload;
  if (playing()) {
    move.lightlevel = ++moves_made;
    moves_ = {last_frame_, {moves_.moves[1], moves_.moves[2], move}};
    write_client_message(payload, moves_);
  }
  send_raw(payload.view());
}

void TestClient::send_raw(ByteView payload) {
  Writer packet;
  channel_.write_packet(packet, payload);
  move_in_packet_.push_back(playing() ? moves_made % 256 : -1);
  if (packets_to_lose > 0) {
    packets_to_lose--;
  } else {
    socket_.send(packet.view());
  }
}

void TestClient::send_reliably(const ClientMessage& message) {
  Writer out;
  write_client_message(out, message);
  channel_.send_reliably(out.view());
}

void TestClient::handshake(std::string_view text) {
  const Words words = split_words(text);
  if (state == State::kChallenging && words[0] == "challenge") {
    challenge_ = words[1];
    state = State::kConnecting;
  } else if (state == State::kConnecting && words[0] == "client_connect") {
    state = State::kLoading;
    command("new");
  } else if (state == State::kConnecting && words[0] == "print") {
    refusal = text.substr(6);
    state = State::kRefused;
  }
}

void TestClient::read_message(Reader& in, std::uint32_t acknowledged) {
  const auto op = static_cast<ServerOp>(in.rest().front());
  if (op == ServerOp::kFrame && skims) {
    skim_frame(in);
  } else if (op == ServerOp::kFrame) {
    const auto earlier = [&](int number) {
      const auto found = std::ranges::find(frames, number, &Frame::number);
      return found != frames.end() ? &*found : nullptr;
    };
    last_frame_ = frames.emplace_back(read_frame(in, earlier, baselines_)).number;
    acknowledged_moves.push_back(move_in_packet_.at(acknowledged));
    if (state == State::kLoading && loaded_) state = State::kPlaying;
  } else if (op == ServerOp::kBaseline) {
    in.byte();
    const EntityHeader header = read_entity_header(in);
    baselines_[header.number] = read_entity_delta(in, header, {});
  } else if (op == ServerOp::kServerData) {
    read_server_data(in);
  } else if (op == ServerOp::kDownload) {
    read_download(in);
  } else if (const Result<Bytes> message = take_game_message(in)) {
    obey(heard_.emplace_back(*message));
  }
  if (!in.ok()) throw std::runtime_error(fmt::format("a malformed message of type {}", static_cast<int>(op)));
}

void TestClient::skim_frame(Reader& in) {
  const ByteView rest = in.bytes(in.rest().size());
  last_frame_ = Reader(rest.subspan(1)).get<std::int32_t>();
  arrivals.push_back({last_frame_, socket_.time_of_last_packet(), rest.size()});
  if (state == State::kLoading && loaded_) state = State::kPlaying;
}

void TestClient::read_server_data(Reader& in) {
  in.bytes(10);
  game = in.string();
  slot = in.word();
  in.string();
  levels_loaded++;
  state = State::kLoading;
  loaded_ = false;
  configstrings.clear();
  baselines_ = {};
  frames.clear();
  acknowledged_moves.clear();
}

void TestClient::read_download(Reader& in) {
  in.byte();
  const int size = in.get<std::int16_t>();
  downloading = in.byte() < 100 && size >= 0;
  download = size < 0 ? std::nullopt : std::optional(download.value_or("").append(as_text(in.bytes(size))));
  if (downloading) command("nextdl");
}

void TestClient::obey(const Bytes& message) {
  Reader in(message);
  const auto op = in.get<ServerOp>();
  if (op == ServerOp::kDisconnect) state = State::kDropped;
  if (op == ServerOp::kStuffText) run_stuffed(in.string());
  if (op == ServerOp::kPrint) {
    in.byte();
    printed += in.string();
  }
  if (op == ServerOp::kConfigstring) {
    const int index = in.word();
    configstrings[index] = in.string();
  }
}

void TestClient::run_stuffed(std::string_view line) {
  const Words words = split_words(line);
  if (words[0] == "cmd") command(words.rest);
  if (words[0] == "reconnect") command("new");
  if (words[0] == "changing") {
    state = State::kLoading;
    loaded_ = false;
  }
  if (words[0] == "precache" && begins) {
    loaded_ = true;
    command("begin " + words.rest);
  }
}

const WireEntity* TestClient::entity(int number) const {
  const auto found = std::ranges::find(frame().entities, number, &WireEntity::number);
  return found != frame().entities.end() ? &*found : nullptr;
}

std::vector<Bytes> TestClient::heard(ServerOp op) const {
  std::vector<Bytes> list = heard_;
  std::erase_if(list, [&](const Bytes& message) { return static_cast<ServerOp>(message.front()) != op; });
  return list;
}

}  // namespace bulkhead::testing
