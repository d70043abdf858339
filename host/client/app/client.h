#pragma once

#include "host/client/app/focus.h"
#include "host/client/app/preferences.h"
#include "host/client/app/rcon.h"
#include "host/client/app/screen.h"
#include "host/client/sound/sound.h"
#include "host/journal/journal_settings.h"

namespace bulkhead {

// The whole client. Like the server, it acts on the events that it is handed and reads no clock but theirs; a
// ClockEvent has it read the window and draw a picture.
class ClientApp {
 public:
  // An error is a setting that cannot be had, or a window that cannot be opened.
  static Result<std::unique_ptr<ClientApp>> start(EventLoop& loop, Log& log, const CommandLine& line,
                                                  const Places& places, std::uint64_t seed);
  ~ClientApp();

  void handle(const Event& event);
  // By when it needs a ClockEvent.
  Time deadline();
  // Set once it has finished; an error is why it could not go on.
  const std::optional<Status>& outcome() const { return outcome_; }

 private:
  ClientApp(EventLoop& loop, Log& log, std::unique_ptr<LocalServer> server,
            const std::filesystem::path& basedir, const std::filesystem::path& homedir, const Places& places,
            std::uint64_t seed);

  void declare_commands();
  Status configure(const CommandLine& line);
  void run_autoexec();
  Status restart_video();

  void take_packet(const PacketEvent& packet);
  void take_news();
  void run_commands();
  void run_frame();
  void follow_game();
  void set_out();
  void strand(const std::string& why);
  void forget_server();
  void save();

  Tape& tape_;
  Output output_;
  std::unique_ptr<LocalServer> server_;
  Network network_;
  Console console_;
  PlaySettings play_settings_{console_.cvars()};
  ViewSettings view_settings_{console_.cvars()};
  SoundSettings sound_settings_{console_.cvars()};
  DownloadSettings download_settings_{console_.cvars()};
  JournalSettings journal_settings_{console_.cvars()};
  Bindings bindings_;
  Controls controls_{console_};
  GameFiles files_;
  Video video_{console_.cvars(), files_, tape_};
  Sound sound_;
  Hud hud_;
  Facilities facilities_;
  ClientDownloads downloads_;
  Shell shell_{console_, output_, *server_, facilities_.now};
  ClientModule module_;
  Navigator navigator_;
  Menu menu_;
  Rcon rcon_{console_, facilities_, navigator_};
  Focus focus_{facilities_, shell_, navigator_, menu_, bindings_, controls_, module_.inbox()};
  Screen screen_{facilities_, video_, navigator_, menu_, module_};
  std::optional<Preferences> preferences_;  // Made once every cvar is declared.

  std::set<std::string> configured_games_;
  std::string last_game_;
  Time last_frame_at_{};
  bool wants_video_restart_ = false, had_focus_ = false;
  std::optional<Status> outcome_;
};

}  // namespace bulkhead
