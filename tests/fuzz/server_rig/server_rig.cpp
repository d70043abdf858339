#include "tests/fuzz/server_rig/server_rig.h"

#include <unistd.h>

#include <cstddef>
#include <utility>

#include "host/server/server.h"
#include "shared/abi/edict.h"
#include "tests/fuzz/server_rig/answers.h"
#include "tests/fuzz/server_rig/peer.h"
#include "tests/support/scratch.h"

namespace bulkhead {
namespace fuzz {
namespace {

class PlayedProcess;

// Network and GameProcess::start are replaced when linking, so this is their only way to the rig.
ServerRig::Parts* current = nullptr;

// What outlasts an input. None changes it.
struct Site {
  Site() {
    folder.put("baseq2/game.so", "\177ELF");
    folder.put("baseq2/maps/one.bsp", as_text(small_map()));
    folder.put("baseq2/some.cfg", "set hostname configured; alias again exec some\n");
    places.working_directory = places.home = places.bundled_basedir = folder.path();
    places.default_homedir = folder.path() / "home";
  }

  testing::Scratch folder;
  Places places;
  EventLoop loop;
};

Site& site() {
  static Site site;
  return site;
}

}  // namespace

struct ServerRig::Parts {
  void expect_no_secret(std::string_view text) const {
    expect(secret.empty() || text.find(secret) == text.npos, "the secret got out");
  }

  void print(std::string_view text) const {
    expect(std::ranges::none_of(text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }),
           "a control character reached the console");
    expect_no_secret(text);
  }

  void handle(Event::What what);
  void write_region(std::size_t offset, ByteView bytes) const;

  std::string secret;
  std::array<Peer, kPeers> peers{Peer(34), Peer(36), Peer(35)};
  std::vector<PlayedProcess*> processes;  // The match's is mostly the first.
  std::optional<AnswerWords> next_answer;
  int edict_count = kPeers;
  Time now = Time() + std::chrono::hours(1);
  Log log{[this](std::string_view text) { print(text); }};
  std::optional<Server> server;
};

namespace {

class PlayedProcess final : public GameProcess {
 public:
  explicit PlayedProcess(ProcessId id) : id_(id) { current->processes.push_back(this); }
  ~PlayedProcess() noexcept override { std::erase(current->processes, this); }

  void send(const Request& request, const StepRole& role) override {
    for (const Cvar& cvar : request.cvars) current->expect_no_secret(cvar.value + cvar.latched.value_or(""));
    if (!role.leaves_standby) answer_ = std::exchange(current->next_answer, std::nullopt);
    if (!answer_) answer_ = proper_answer(request.inputs, current->edict_count);
    if (role.leaves_standby) standby_ = role.id;
  }

  bool wake(StepId step, bool) override {
    killed_ = ended_ = false;
    answer_.reset();
    standby_ = step;
    return true;
  }

  void kill() override { killed_ = true; }
  void ask_for_last_words() override { kill(); }
  void accept_answer() override {}
  bool has_changed_files() const override { return false; }
  void drop_standby(StepId) override {}
  const SharedRegion& region() const override { return region_; }
  Confinement confinement() const override { return {}; }
  Holdup holdup() const override { return {}; }
  std::shared_ptr<CoreFile> take_core() override { return nullptr; }

  std::optional<GameEvent> next_event() {
    if (standby_) return GameEvent{id_, GameEvent::Standby{*std::exchange(standby_, std::nullopt), ""}};
    if (ended_ || (!killed_ && !answer_)) return std::nullopt;
    ended_ = killed_;
    if (ended_) return GameEvent{id_, ProcessEnd{"was killed"}};
    return GameEvent{id_, GameEvent::Answered{Unchecked(*std::exchange(answer_, std::nullopt))}};
  }

 private:
  ProcessId id_;
  SharedRegion region_;
  std::optional<AnswerWords> answer_;
  std::optional<StepId> standby_;  // That has yet to report.
  bool killed_ = false, ended_ = false;
};

}  // namespace

void ServerRig::Parts::handle(Event::What what) {
  constexpr int kMaxSteps = 16;  // A mod may ask for one map after another.
  if (!server->exit_status()) server->handle({now, std::move(what)});
  for (int i = 0; i < kMaxSteps && !server->exit_status(); i++) {
    std::optional<GameEvent> event;
    for (PlayedProcess* process : processes) {
      if (!event) event = process->next_event();
    }
    if (!event) break;
    server->handle({now, std::move(*event)});
  }
}

void ServerRig::Parts::write_region(std::size_t offset, ByteView bytes) const {
  if (processes.empty()) return;
  expect(
      pwrite(processes.front()->region().fd(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) >= 0,
      "the region cannot be written");
}

ServerRig::ServerRig(const std::string& rcon_password) : parts_(std::make_unique<Parts>()) {
  current = parts_.get();
  Server& server = parts_->server.emplace(site().loop, parts_->log, site().places, Server::Entropy{});
  // Or `setmaster` would take an input to the name server. Network::send() below gets the packets all the
  // same.
  server.divert_packets([](const Address&, ByteView) {});
  const std::vector<std::string> line{"+set deathmatch 1",
                                      "+set maxclients 2",
                                      "+set allow_download 1",
                                      "+set sv_game_journal 0",
                                      "+set sv_crash_disk 0",
                                      "+set rcon_password " + rcon_password,
                                      "+map one"};
  expect(static_cast<bool>(server.start(*CommandLine::parse(line))), "the server does not start");
  pass({});
  for (int slot = 0; slot < kPeers; slot++) {
    Board::Player player{};
    player.state.pmove.origin = {-1024, 0, 512};
    player.present = 1;
    write_board(offsetof(Board, players) + slot * sizeof player, bytes_of(player));
  }
}

ServerRig::~ServerRig() = default;

void ServerRig::guard(std::string secret) { parts_->secret = std::move(secret); }

void ServerRig::send_raw(int peer, ByteView packet, std::uint16_t port) {
  const Address from = Address::v4({127, 0, 1, static_cast<std::uint8_t>(peer)}, port);
  parts_->handle(PacketEvent{from, packet});
}

void ServerRig::send(int peer, ByteView payload) {
  for (const Bytes& packet : parts_->peers.at(peer).packets(payload)) send_raw(peer, packet);
}

void ServerRig::command(int peer, std::string_view text) {
  Writer payload;
  write_client_message(payload, CommandMessage{text});
  send(peer, payload.view());
}

void ServerRig::connect(int peer, std::string_view userinfo) {
  send_raw(peer, as_bytes(fmt::format("{}getchallenge", kConnectionless)));
  send_raw(peer, as_bytes(parts_->peers.at(peer).connect_request(userinfo)));
}

void ServerRig::join(int peer) {
  connect(peer, R"(\name\peer\rate\90000)");
  command(peer, "new");
  for (const char* request : {"configstrings", "baselines", "begin"})
    command(peer, fmt::format("{} {} 0", request, parts_->peers.at(peer).load_id()));
  command(peer, "csqc 1");
}

void ServerRig::move(int peer) {
  Writer payload;
  write_client_message(payload, MoveMessage{parts_->peers.at(peer).last_frame()},
                       parts_->peers.at(peer).dialect());
  send(peer, payload.view());
}

void ServerRig::answer_next_with(ByteView answer) { parts_->next_answer = words_of(answer); }

void ServerRig::write_board(std::size_t offset, ByteView bytes) {
  parts_->write_region(offset % sizeof(Board), bytes);
}

void ServerRig::write_edict(int number, ByteView bytes) {
  parts_->edict_count = std::max(parts_->edict_count, number + 1);
  parts_->write_region(kEdictPages + number * sizeof(Edict), bytes);
}

void ServerRig::type(std::string line) { parts_->handle(ConsoleEvent{std::move(line)}); }

void ServerRig::crash() {
  if (!parts_->processes.empty()) parts_->processes.front()->kill();
  pass({});
}

void ServerRig::pass(Duration time) {
  parts_->now += time;
  parts_->handle(ClockEvent{});
}

}  // namespace fuzz

Result<std::unique_ptr<GameProcess>> GameProcess::start(EventLoop&, ProcessId id,
                                                        ConfinedProcess::Spec) {  // NOLINT(performance-*)
  return std::unique_ptr<GameProcess>(std::make_unique<fuzz::PlayedProcess>(id));
}

class UdpSocket {};

Network::Network(EventLoop& loop) : loop_(loop) {}
Network::~Network() = default;

Status Network::listen(const Endpoint& endpoint) {
  endpoint_ = endpoint;
  return kOk;
}

void Network::close() { endpoint_.reset(); }
void Network::begin_batch() {}
void Network::end_batch(Time, Duration) {}
void Network::flush() {}
void Network::set_patience(Duration) {}

void Network::send(const Address& to, ByteView packet) {
  fuzz::current->expect_no_secret(as_text(packet));
  fuzz::current->peers.at(to.ip.back()).receive(packet);
}

}  // namespace bulkhead
