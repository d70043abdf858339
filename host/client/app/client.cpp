#include "host/client/app/client.h"

#include "host/client/app/commands.h"
#include "host/client/app/save_list.h"
#include "host/client/app/server_rights.h"
#include "host/core/files/disk.h"
#include "host/server/admin/commands.h"
#include "shared/base/overloaded.h"
#include "shared/base/text.h"
#include "shared/protocol/info_string.h"

namespace bulkhead {
namespace {

constexpr float kLongestTick = 0.25F;  // A longer one was spent loading, or in a debugger.
constexpr float kIdleFps = 60, kHiddenFps = 20, kLowestFps = 10;
constexpr std::size_t kUserinfoRoom = kMaxInfoString - 64;  // The server adds the address.
constexpr std::size_t kMostGames = 256;

GameFiles::Roots roots_for(const std::filesystem::path& basedir, const std::filesystem::path& homedir,
                           const Places& places) {
  if (places.scratch.empty()) return {basedir, homedir, places.bundled_basedir};
  return {basedir, dry_homedir(places.scratch), places.bundled_basedir, homedir};
}

}  // namespace

Result<std::unique_ptr<ClientApp>> ClientApp::start(EventLoop& loop, Log& log, const CommandLine& line,
                                                    const Places& places, std::uint64_t seed) {
  Result<std::unique_ptr<LocalServer>> server = LocalServer::start(line, places, loop.tape());
  if (!server) return server.error();
  const std::filesystem::path basedir = locate(line.setting("basedir").value_or("."), places);
  std::unique_ptr<ClientApp> client(
      new ClientApp(loop, log, std::move(*server), basedir, homedir_of(line, places), places, seed));
  if (const Status configured = client->configure(line); !configured) return configured.error();
  return client;
}

ClientApp::ClientApp(EventLoop& loop, Log& log, std::unique_ptr<LocalServer> server,
                     const std::filesystem::path& basedir, const std::filesystem::path& homedir,
                     const Places& places, std::uint64_t seed)
    : tape_(loop.tape()),
      output_(log),
      server_(std::move(server)),
      network_(loop),
      files_(
          roots_for(basedir, homedir, places),
          [this](std::string_view text) {
            output_.write_for_server(fmt::format("warning: {}\n", text), facilities_.now);
          },
          tape_),
      sound_(sound_settings_, files_, [this](std::string_view text) { output_.line("{}", text); }),
      hud_(console_.cvars(), files_, bindings_,
           [this](std::string_view line) { return completions(line, shell_, files_, *server_); }),
      facilities_{output_,        play_settings_, view_settings_, files_, hud_,
                  sound_.audio(), nullptr,        seed,           {},     tape_},
      downloads_(download_settings_, files_,
                 [this](std::string_view text) {
                   output_.write_for_server(fmt::format("{}\n", text), facilities_.now);
                 }),
      module_(facilities_, {loop, places.game_process, files_, console_.cvars(), bindings_, seed},
              {console_.cvars(), [this](std::string_view text) { shell_.submit_for_server(text); },
               [this](std::string_view name) { return shell_.is_engines_name(name); }},
              controls_, downloads_),
      navigator_(facilities_,
                 {controls_, downloads_, [this](std::string_view text) { shell_.submit_for_server(text); }},
                 network_, *server_,
                 {[this] { set_out(); }, [this](const std::string& why) { strand(why); },
                  [this] { forget_server(); }}),
      menu_(
          {.cvars = console_.cvars(),
           .bindings = bindings_,
           .files = files_,
           .run = [this](std::string_view text) { shell_.submit({std::string(text)}); },
           .server_cvar = [this](std::string_view name) { return server_->value_of(name); },
           .in_game = [this] { return navigator_.session() != nullptr || navigator_.awaits_local_game(); },
           .send = [this](const Address& to, ByteView packet) { std::ignore = navigator_.send(to, packet); },
           .saves = [this] { return saves_of_all_games(files_); },
           .can_save =
               [this] {
                 return navigator_.is_local() && parse_number<float>(server_->value_of("deathmatch")) == 0;
               },
           .font_path = places.bundled_basedir / "menu.ttf"}) {
  network_.allow_broadcast();
  network_.allow_simulation(console_.cvars());
  network_.set_loopback([this](ByteView packet) { server_->send(packet); });
  shell_.connect(
      [this](std::string_view command) {
        ServerSession* const visit = navigator_.visit();
        if (visit != nullptr) visit->send_command(command);
        return visit != nullptr;
      },
      [this] { return navigator_.remote().has_value(); });
  facilities_.companion = &module_;
  shell_.set_guest(module_);
  declare_commands();
  limit_server_rights(console_);
  preferences_.emplace(console_.cvars(), bindings_, files_.folders().homedir);
}

ClientApp::~ClientApp() = default;

void ClientApp::declare_commands() {
  bindings_.declare_commands(console_);
  declare_travel_commands(console_, navigator_, *server_);
  declare_visit_commands(console_, facilities_, navigator_, downloads_);
  declare_screen_commands(console_, facilities_, focus_, menu_, screen_);
  declare_action(console_, "quit", "Saves the settings and exits.", [this] { outcome_ = kOk; });
  declare_action(console_, "vid_restart",
                 "Makes the window and the renderer afresh, and loads all pictures again.",
                 [this] { wants_video_restart_ = true; });
  declare_action(console_, "snd_restart", "Opens the sound device afresh.", [this] { sound_.restart(); });
  declare_module_commands(console_, module_);
  console_.cvars().declare({.name = "version",
                            .initial = "Bulkhead " BULKHEAD_VERSION,
                            .help = "The engine and its version.",
                            .flags = kCvarNoSet});
}

// The command line outranks the player's autoexec.cfg, that the game's, and that the saved config.
Status ClientApp::configure(const CommandLine& line) {
  CvarTable& cvars = console_.cvars();
  for (const auto& [name, value] : line.settings) {
    if (cvars.find_typed(name) == nullptr && server_->knows(name)) continue;
    if (Status set = cvars.set_and_pin(name, value); !set) return set;
  }
  if (Status selected = files_.select(server_->value_of("game")); !selected) return selected;
  shell_.submit(preferences_->defaults());
  const auto run = [&](Result<Script> script) {
    script ? shell_.submit(std::move(*script)) : output_.line("{}", script.error().message);
    run_commands();
  };
  run(preferences_->read());
  run_autoexec();
  run(preferences_->read_autoexec());
  cvars.unpin();
  preferences_->read_history(hud_.console().history());
  navigator_.set_userinfo(cvars.info_string(kCvarUserinfo, kUserinfoRoom));
  sound_.restart();
  if (Status opened = restart_video(); !opened) return opened;

  menu_.open();
  std::string script;
  for (const std::string& command : line.commands) script += command + "\n";
  shell_.submit({script});
  return kOk;
}

// A server names the game, and could name any folder. So a later game's counts only in a real installation,
// and not in whatever folder the program was started from.
void ClientApp::run_autoexec() {
  const GameFolders& folders = files_.folders();
  const bool first = configured_games_.empty();
  if (configured_games_.size() >= kMostGames || !configured_games_.insert(to_lower(folders.game)).second)
    return;
  const bool installed = GameFolders{folders.basedir, folders.basedir, ""}.has(kBaseGame);
  const SearchPath& path = files_.search_path();
  const Result<FoundFile> file = path.find_config("autoexec.cfg", SearchPath::ModData::kNever);
  const std::filesystem::path& home = folders.real_homedir.empty() ? folders.homedir : folders.real_homedir;
  if (!file || !(first || (file->in_mod_folder && (installed || lies_in(file->path, home))))) return;
  shell_.run_autoexec(
      [&](CommandBuffer& buffer) { return exec_config(path, *file, Rights::kAutoexec, buffer); });
}

Status ClientApp::restart_video() {
  if (Status opened = video_.restart(); !opened) return opened;
  facilities_.renderer = &video_.renderer();
  menu_.renderer_changed();
  hud_.begin_level(facilities_.now);
  if (Session* session = navigator_.session()) session->renderer_changed();
  return kOk;
}

void ClientApp::handle(const Event& event) {
  facilities_.now = event.time;
  std::visit(Overloaded{[&](const ClockEvent&) { run_frame(); },
                        [&](const PacketEvent& packet) { take_packet(packet); },
                        [&](const ConsoleEvent& typed) { shell_.submit({typed.line}); },
                        [&](const SignalEvent&) { outcome_ = kOk; }, [](const auto&) {}},
             event.what);
  if (outcome_) save();
}

void ClientApp::take_packet(const PacketEvent& packet) {
  if (const std::string_view text = as_text(packet.data); text.starts_with(kConnectionless)) {
    const std::string_view words = text.substr(kConnectionless.size());
    if (menu_.take_packet(packet.from, words, facilities_.now) || rcon_.take(packet.from, words)) return;
  }
  if (navigator_.take(packet)) shell_.run_for_server();
}

void ClientApp::take_news() {
  const LocalServer::News news = navigator_.take_news();
  output_.write(news.log);
  for (const std::string& notice : news.notices) hud_.notice(notice, facilities_.now);
  for (const Duration step : news.steps) hud_.graphs().add_step(step);
  for (const LocalServer::GraphValue& point : news.graph) hud_.graphs().add_debug(point.value, point.colour);
  if (!news.map_error.empty() && !hud_.console().is_open())
    menu_.show_message("The game did not load", news.map_error);
  if (news.offers_saves && focus_.game_has_it()) menu_.open(MenuPage::kLoad);
  for (const Bytes& packet : news.packets) {
    PacketEvent event{Address::loopback(), ByteView(packet)};
    const bool is_held = tape_.observe(Tape::Subject::kSockets, [&] { return network_.is_simulating(); });
    is_held ? network_.receive(std::move(event)) : take_packet(event);
  }
}

void ClientApp::run_commands() {
  shell_.run();
  if (preferences_->note_changes())
    navigator_.set_userinfo(console_.cvars().info_string(kCvarUserinfo, kUserinfoRoom));
}

void ClientApp::run_frame() {
  const Duration took = facilities_.now - std::exchange(last_frame_at_, facilities_.now);
  focus_.take_declined_keys();
  for (const InputEvent& event : video_.take_events()) {
    if (std::holds_alternative<CloseEvent>(event)) outcome_ = kOk;
    if (const auto* focus = std::get_if<FocusEvent>(&event)) sound_.set_focus(focus->gained);
    focus_.take(event);
  }
  take_news();
  run_commands();
  shell_.frame_passed();
  if (outcome_) return;
  if (std::exchange(wants_video_restart_, false)) {
    if (Status restarted = restart_video(); !restarted) return void(outcome_ = std::move(restarted));
  }

  focus_.settle();
  server_->set_player_away(!focus_.game_has_it() && !hud_.chat().is_open());
  navigator_.advance(std::min(std::chrono::duration<float>(took).count(), kLongestTick));
  follow_game();
  // Leaving the menu or the console is when settings have changed, and when a hitch is least noticed.
  if (const bool has_it = focus_.game_has_it(); std::exchange(had_focus_, has_it) != has_it && has_it) save();

  // The text tells of the machine and of its folders, which are others in a playback.
  std::vector<Output::Text> printed = output_.take_unshown();
  for (const Output::Text& text :
       tape_.observe(Tape::Subject::kConsoleText, [&] { return std::move(printed); }))
    hud_.console().print(text.letters, facilities_.now, text.coloured);
  if (took < std::chrono::seconds(1)) hud_.add_frame(took);
  video_.settle_mode();
  video_.capture_mouse(focus_.wants_mouse());
  screen_.draw();
}

// Between sessions, the files are those of the game that `map` would start.
void ClientApp::follow_game() {
  if (navigator_.session() == nullptr && !navigator_.awaits_local_game()) {
    const std::string next = server_->value_of("game");
    if (!equal_ignoring_case(next.empty() ? kBaseGame : next, files_.folders().game) && files_.select(next)) {
      clear_stage(facilities_);
    }
    if (!menu_.is_open()) menu_.open();
  }
  // The listen server can go to another mod without the player leaving it.
  const std::string& game = files_.folders().game;
  if (std::exchange(last_game_, game) != game && navigator_.is_local()) forget_server();
  run_autoexec();
}

void ClientApp::set_out() {
  menu_.close();
  hud_.console().set_open(false, facilities_.now);
}

void ClientApp::strand(const std::string& why) {
  if (why.empty()) return;
  output_.line("{}", why);
  hud_.console().set_open(false, facilities_.now);
  menu_.show_message("Disconnected", why);
}

void ClientApp::forget_server() {
  shell_.forget_server();
  preferences_->restore();
  navigator_.set_userinfo(console_.cvars().info_string(kCvarUserinfo, kUserinfoRoom));
  controls_.release_all();
  hud_.chat().close();
  hud_.graphs().leave_server();
}

void ClientApp::save() {
  for (const Status& saved :
       {preferences_->save(), outcome_ ? preferences_->save_history(hud_.console().history()) : kOk}) {
    if (!saved) output_.line("{}", saved.error().message);
  }
}

Time ClientApp::deadline() {
  if (navigator_.demo() != nullptr && navigator_.demo()->timed()) return last_frame_at_;
  float fps = video_.settings().max_fps.number();
  const auto at_most = [&](float most) { fps = fps == 0 ? most : std::min(fps, most); };
  if (navigator_.session() == nullptr) at_most(kIdleFps);
  if (!video_.window().is_visible()) at_most(kHiddenFps);
  if (fps == 0) return last_frame_at_;
  return last_frame_at_ +
         std::chrono::duration_cast<Duration>(std::chrono::duration<float>(1 / std::max(fps, kLowestFps)));
}

}  // namespace bulkhead
