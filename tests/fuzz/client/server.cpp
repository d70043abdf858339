// A server admits the client and then sends it anything. What the client sends must be well formed, and what
// it records must play. There is no socket, and no web site is asked.
#include "host/client/play/server_session.h"
#include "session_rig.h"
#include "shared/deflate/deflate.h"
#include "shared/protocol/client_messages.h"

namespace bulkhead::fuzz {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kChunk = kMaxPayload - kDownloadHeadBytes;

enum class VisitStep { kMessages, kRawPacket, kAdmit, kRefuseFiles, kWait, kType, kCount };

class HostileServer {
 public:
  HostileServer() {
    expect(static_cast<bool>(console_.cvars().set(Rights::kLocal, download_settings_.http.name, "0")),
           "downloads from the web cannot be turned off");
    admit(34);
  }

  void take(const Record& record) {
    const auto step = static_cast<VisitStep>(record.kind);
    if (step == VisitStep::kMessages) send(record.body);
    if (step == VisitStep::kRawPacket) session_.receive(record.body);
    if (step == VisitStep::kAdmit) admit(34 + Reader(record.body).byte() % 3);
    if (step == VisitStep::kRefuseFiles) refuse_files();
    if (step == VisitStep::kType) obey(as_text(record.body));
    obey(std::exchange(stuffed_, {}));
    rig_.turn(session_, step == VisitStep::kWait ? 40ms * Reader(record.body).byte() : 40ms);
  }

  void check_recording() {
    if (!session_.stop_recording() && !std::filesystem::exists(recording_)) return;
    struct : LevelReader::Listener {
      Status take(const ServerMessage&, ByteView) override { return kOk; }
      void frame_arrived() override {}
    } nobody;
    const std::string file = testing::read_file(recording_);
    DemoReader demo({file.begin(), file.end()});
    LevelReader reader;
    for (auto block = demo.next_block(); !block || *block; block = demo.next_block())
      expect(block && reader.read(**block, nobody), "a recording does not play");
  }

 private:
  void admit(int protocol) {
    std::ignore = console_.cvars().set(Rights::kLocal, "cl_protocol", std::to_string(protocol));
    session_.start_over();
    for (const std::string_view answer : {"challenge 5 p=34,35,36", "client_connect ext=1"}) {
      rig_.turn(session_, 1ms);
      session_.receive(as_bytes(fmt::format("{}{}", kConnectionless, answer)));
    }
    channel_ = Netchan(Netchan::End::kServer, 7, session_.dialect());
  }

  void refuse_files() {
    constexpr int kMostRefusals = 100;
    for (int i = 0; i < kMostRefusals && !downloads_.finished(); i++) {
      send(download_refusal_message());
      session_.advance({});
    }
  }

  // Not through the netchan, which would leave out what is longer than our own server's packets.
  void send(ByteView messages) {
    Writer packet;
    channel_.write_packet(packet, {});
    packet.bytes(messages);
    session_.receive(packet.view());
  }

  void hear(ByteView packet) {
    expect(packet.size() <= kMaxPacket, "the client sends a packet that is too long");
    if (as_text(packet).starts_with(kConnectionless) || session_.dialect() != channel_.dialect()) return;
    const std::optional<Netchan::Incoming> incoming = channel_.receive(packet);
    channel_.acknowledge(channel_.received());
    for (Reader in(incoming ? incoming->payload : ByteView()); !in.at_end();)
      expect(read_client_message(in, channel_.dialect()).has_value(), "the client sends a malformed message");
  }

  // The commands that reach a session, the player's among them.
  void obey(std::string_view text) {
    const Words words = split_words(text.substr(0, text.find('\n')));
    if (words[0] == "precache") session_.precache(words[1]);
    if (words[0] == "changing") session_.changing();
    if (words[0] == "reconnect") session_.reconnect();
    if (words[0] == "cmd") session_.send_command(words.rest);
    if (words[0] == "skip") session_.skip_interlude();
    if (words[0] == "vid_restart") session_.renderer_changed();
    if (words[0] == "record") std::ignore = session_.record(recording_);
    if (words[0] == "download") std::ignore = downloads_.request(words[1]);
    if (words[0] == "walk") controls_.take(SticksEvent{0, -1, 0.3F, 0});
  }

  Console console_;
  SessionRig rig_{console_.cvars()};
  Controls controls_{console_};
  DownloadSettings download_settings_{console_.cvars()};
  ClientDownloads downloads_{download_settings_, rig_.facilities().files, [](std::string_view) {}};
  std::filesystem::path recording_ = SessionRig::home() / "recorded.dm2";
  Netchan channel_{Netchan::End::kServer};
  std::string stuffed_;
  ServerSession session_{rig_.facilities(),
                         {controls_, downloads_, [this](std::string_view text) { stuffed_ = text; }},
                         {"server", [this](ByteView packet) { hear(packet); }, 7},
                         "\\name\\Bob"};
};

// Takes the client into sample_level(), refusing it each file that it lacks, and goes on with `rest`.
Bytes visit_story(const std::vector<Record>& rest) {
  std::vector<Record> story{
      {VisitStep::kMessages, end_to_end({sample_level(), stuff_text_message("precache 7\n")})}};
  story.emplace_back(VisitStep::kRefuseFiles);
  story.emplace_back(VisitStep::kWait);
  story.emplace_back(VisitStep::kMessages, sample_frame(1, -1));
  story.insert(story.end(), rest.begin(), rest.end());
  return write_story(story);
}

// A compressed level and download, and then frames at 40 a second.
Bytes later_story(int protocol) {
  using enum VisitStep;
  const Dialect dialect = Dialect::newest(protocol);
  const Bytes map = small_map();
  const Bytes strings = end_to_end(
      {sample_configstring(kCsMaxClients, "2"), sample_configstring(kCsModels + 1, "maps/new.bsp")});
  const Bytes lists{23, kCsSky, 0, 'a', 0, 0x20, 0x08, 0, 3, 0, 0};
  return write_story(
      {{kAdmit, Bytes(1, protocol - 34)},
       {kMessages,
        end_to_end({server_data_message({7, "", ClientSlot{0}, "New", false, dialect}),
                    packed_message(deflated(strings), strings.size()),
                    dialect.has_game_state_lists() ? lists : Bytes(), stuff_text_message("precache 7\n")})},
       {kMessages, packed_download_message(deflated(map), map.size(), 100, dialect)},
       {kRefuseFiles},
       {kWait},
       {kMessages, end_to_end({frame_rate_message(40), sample_frame(4, -1, dialect)})},
       {kType, "record"},
       {kType, "walk"},
       {kMessages, end_to_end({sample_frame(5, 4, dialect), sample_extensions()})},
       {kMessages, sample_frame(8, 5, dialect)}});
}

}  // namespace

std::vector<Bytes> seeds() {
  using enum VisitStep;
  const Bytes map = small_map();
  std::vector<Record> fetching{
      {kMessages, end_to_end({sample_level("maps/new.bsp"), stuff_text_message("precache 7\n")})}};
  for (std::size_t at = 0; at < map.size(); at += kChunk) {
    const ByteView chunk = ByteView(map).subspan(at, std::min(kChunk, map.size() - at));
    fetching.emplace_back(kMessages,
                          download_message(chunk, static_cast<int>(100 * (at + chunk.size()) / map.size())));
  }
  fetching.insert(fetching.end(), {{kRefuseFiles}, {kWait}, {kMessages, sample_frame(1, -1)}});
  return {visit_story(
              {{kType, "record"},
               {kType, "walk"},
               {kMessages, end_to_end({sample_frame(2, 1), sample_effects()})},
               {kMessages, end_to_end({sample_frame(4, 2), sample_temp_entities()})},
               {kMessages, sample_frame(5, 3)},
               {kType, "vid_restart"},
               {kWait, "\x40"},
               {kMessages, end_to_end({sample_frame(7, -1), sample_configstring(kCsModels + 3, "a.sp2")})},
               {kMessages, bare_message(ServerOp::kDisconnect)}}),
          visit_story({{kMessages, stuff_text_message("changing\n")},
                       {kMessages, stuff_text_message("reconnect\n")},
                       {kMessages, server_data_message({8, "other", static_cast<ClientSlot>(-1), "end.pcx"})},
                       {kType, "skip"},
                       {kMessages, bare_message(ServerOp::kReconnect)},
                       {kAdmit},
                       {kMessages, bare_message(ServerOp::kReconnect)},
                       {kRawPacket, fmt::format("{}challenge 1", kConnectionless)},
                       {kRawPacket, fmt::format("{}print\nServer is full.\n", kConnectionless)}}),
          write_story(fetching), later_story(35), later_story(36)};
}

void run(ByteView input) {
  const auto server = std::make_unique<HostileServer>();
  for (const Record& record : read_story(input, static_cast<int>(VisitStep::kCount))) server->take(record);
  server->check_recording();
}

}  // namespace bulkhead::fuzz
