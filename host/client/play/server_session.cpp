#include "host/client/play/server_session.h"

#include <tuple>

#include "host/core/files/disk.h"
#include "shared/base/overloaded.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr Duration kWorryingSilence = std::chrono::seconds(2);

}  // namespace

ServerSession::ServerSession(Facilities& facilities, Equipment equipment, Link link, std::string userinfo)
    : Session(facilities),
      equipment_(std::move(equipment)),
      link_(std::move(link)),
      userinfo_(std::move(userinfo)),
      connection_(new_connection()) {}

// A journal from before there were extensions has no note of them, and must be played without.
Connection ServerSession::new_connection() const {
  Tape& tape = facilities_.tape;
  return {link_.send, link_.qport, facilities_.now, facilities_.settings.protocol.integer(),
          tape.observe(Tape::Subject::kClientModule, [&] { return !tape.is_playing(); })};
}

ServerSession::~ServerSession() {
  ServerSession::leave_level();
  connection_.say_goodbye();
}

void ServerSession::receive(ByteView packet) {
  if (ending() || dismissal_) return;
  const Result<Connection::Received> received = connection_.receive(packet, facilities_.now);
  if (!received) return fail_with(received.error().message);
  if (received->kind == Connection::Received::Kind::kMessages) read_packet(received->packet);
  if (received->kind != Connection::Received::Kind::kAdmitted) return;
  // Only once, or a server could renew its allowance of downloads by having the client connect again.
  if (!std::exchange(was_admitted_, true)) {
    equipment_.downloads.begin_server(connection_.download_url(),
                                      [this](std::string_view text) { send_command(text); });
  }
  set_dialect(connection_.dialect());
  // A demo can start at any moment, so the server is to leave nothing out.
  connection_.send_setting(SettingMessage::Name::kRecording, 1);
  send_command("new");
}

void ServerSession::read_packet(const Netchan::Incoming& packet) {
  packet_had_frame_ = false;
  last_print_.clear();
  if (const Status sound = read(packet.payload); !sound) {
    return fail_with("a packet cannot be read: " + sound.error().message);
  }
  if (pilot_) pilot_->packet_read(packet, packet_had_frame_);
  if (awaited_level_) {  // The next piece of a download need not wait for the next picture.
    equipment_.downloads.advance(facilities_.now);
    connection_.keep_alive(facilities_.now, false);
  }
  if (!recording_) return;
  recording_->writer().packet_ended();
  if (recording_->has_failed()) std::ignore = stop_recording();
}

void ServerSession::on_message(const ServerMessage& message, ByteView as_sent) {
  if (ending()) return;
  if (recording_) recording_->writer().take(message, as_sent);
  std::visit(Overloaded{[&](const svc::StuffText& stuffed) {
                          if (!facilities_.companion->takes(message)) equipment_.stuff(stuffed.text);
                        },
                        [&](const svc::Download& chunk) { equipment_.downloads.take(chunk); },
                        [&](const svc::Print& print) { last_print_ = trim(print.text); },
                        [&](const svc::LevelStart& start) {
                          connection_.settle_on(start.revision);
                          if (start.slot < 0) begin_interlude();
                        },
                        [&](const svc::Reconnect&) { start_over(); },
                        [&](const svc::Disconnect&) {
                          dismissal_ = last_print_.empty() ? "it has closed the connection" : last_print_;
                        },
                        [](const auto&) {}},
             message);
}

void ServerSession::on_frame() {
  packet_had_frame_ = true;
  if (recording_) recording_->writer().frame_arrived();
}

void ServerSession::leave_level() {
  std::ignore = stop_recording();
  pilot_.reset();
  awaited_level_.reset();
  in_interlude_ = asked_for_next_ = false;
  cinematic_.close();
  equipment_.downloads.cancel();
  Session::leave_level();
}

void ServerSession::precache(std::string_view level_id) {
  if (phase() != Phase::kWaiting || awaited_level_ || in_interlude_ || ending()) return;
  awaited_level_ = level_id;
  if (!link_.in_memory) equipment_.downloads.begin_level(level().configstrings);
  facilities_.companion->level_described(level());
}

void ServerSession::reconnect() {
  if (playing() || !established() || dismissal_) return start_over();
  leave_level();
  send_command("new");
}

void ServerSession::start_over() {
  dismissal_.reset();
  leave_level();
  connection_.say_goodbye();
  connection_ = new_connection();
}

void ServerSession::begin_interlude() {
  clear_stage(facilities_);
  in_interlude_ = true;
  if (const Status opened = cinematic_.open(level().title); !opened) {
    facilities_.files.warn(opened.error().message);
  }
}

// A picture stays until the server goes on, which at the end of a campaign it never does.
bool ServerSession::skip_interlude() {
  if (!in_interlude_ || std::exchange(asked_for_next_, true)) return false;
  if (!has_extension(level().title, ".pcx")) cinematic_.close();
  send_command(fmt::format("nextserver {}", level().id));
  return true;
}

void ServerSession::advance(Tick tick) {
  const Time now = facilities_.now;
  if (ending()) return;
  if (dismissal_) return fail_with(*dismissal_);
  if (const Status going = connection_.shake_hands(now, userinfo_); !going)
    return fail_with(going.error().message);
  const std::chrono::duration<float> silence = now - connection_.heard_at();
  if (established() && !link_.in_memory && silence.count() > facilities_.settings.timeout.number()) {
    return fail_with(fmt::format("nothing has come from it for {:.0f} seconds", silence.count()));
  }
  paused_ = tick.time_scale == 0;
  connection_.send_userinfo(userinfo_);
  if (was_admitted_) equipment_.downloads.advance(now);  // Until then they are the last server's.

  if (in_interlude_) {
    cinematic_.advance(now);
    if (cinematic_.finished()) skip_interlude();
  }
  if (awaited_level_) enter_level();
  if (playing()) steer(tick);
  connection_.keep_alive(now, playing() && !paused_);
}

void ServerSession::enter_level() {
  if (phase() == Phase::kWaiting) return equipment_.downloads.finished() ? begin_loading() : void();
  if (!go_on_loading()) return;
  pilot_.emplace(facilities_, equipment_.controls, connection_, stage().map(), level());
  asked_fps_.reset();
  ask_for_frame_rate();
  send_command("begin " + *std::exchange(awaited_level_, std::nullopt));
}

void ServerSession::ask_for_frame_rate() {
  const int fps = facilities_.settings.update_rate.integer();
  if (connection_.dialect().has_frame_rates() && std::exchange(asked_fps_, fps) != fps)
    connection_.send_setting(SettingMessage::Name::kFps, fps);
}

void ServerSession::steer(Tick tick) {
  ask_for_frame_rate();
  clock_.advance(tick.game());
  moment_ = clock_.settle(level());
  const Vec3 light = facilities_.renderer->light_at(scene(), scene().origin);
  pilot_->advance(tick, {frame_to_acknowledge(), std::max({light[0], light[1], light[2]})}, moment_);
}

GameSigns ServerSession::signs() const {
  return {paused_, !link_.in_memory && facilities_.now - connection_.heard_at() > kWorryingSilence};
}

LoadingScreen ServerSession::loading_screen() const {
  if (!established()) return {link_.name, "Connecting"};
  LoadingScreen screen = Session::loading_screen();
  screen.can_cancel = !link_.in_memory;
  if (paused_ && !awaited_level_)
    screen.status = "Paused by game_pause or timescale 0; the console can end that";
  if (equipment_.downloads.finished()) return screen;
  const DownloadProgress progress = equipment_.downloads.progress();
  screen.status = fmt::format("Downloading {} ({} left, {:.0f} KiB/s)", progress.name, progress.files_left,
                              progress.bytes_per_second / 1024);
  screen.progress = progress.fraction;
  return screen;
}

bool ServerSession::draw_interlude(Canvas& canvas, Size window) {
  if (!cinematic_.finished()) cinematic_.draw(canvas, window);
  return !cinematic_.finished();
}

void ServerSession::renderer_changed() {
  cinematic_.renderer_changed(*facilities_.renderer);
  Session::renderer_changed();
}

Status ServerSession::record(const std::filesystem::path& path) {
  if (recording_) return fail("a demo is being recorded; `stop` ends it");
  if (!playing()) return fail("record needs a level that is being played");
  std::error_code failure;
  if (facilities_.tape.observe(Tape::Subject::kListing,
                               [&] { return std::filesystem::exists(path, failure); }))
    return fail("{} exists; choose another name", path.string());
  Result<std::unique_ptr<DemoRecording>> recording = DemoRecording::start(path, level());
  if (!recording) return recording.error();
  recording_ = std::move(*recording);
  facilities_.output.line("Recording {}", path.string());
  return kOk;
}

Status ServerSession::stop_recording() {
  if (!recording_) return fail("no demo is being recorded");
  facilities_.output.line("{}", std::exchange(recording_, nullptr)->finish());
  return kOk;
}

}  // namespace bulkhead
