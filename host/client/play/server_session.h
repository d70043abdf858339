#pragma once

#include "host/client/cinematic/cinematic.h"
#include "host/client/download/downloads.h"
#include "host/client/play/pilot.h"
#include "host/client/play/recording.h"
#include "host/client/play/session.h"

namespace bulkhead {

// A visit to a server. It leads the client into a level by stuffing commands, of which the console calls the
// functions here:
//
//   new ─▶ the level's description, `precache ID` ─▶ downloads, loading ─▶ begin ID ─▶ frames
//   `changing`, `reconnect` ─▶ new
class ServerSession final : public Session {
 public:
  struct Link {
    std::string name;  // For people.
    Connection::Send send;
    std::uint16_t qport;
    bool in_memory = false;  // The listen server, which has the same files, and cannot vanish.
  };

  // What only a visit draws on.
  struct Equipment {
    Controls& controls;
    ClientDownloads& downloads;
    std::function<void(std::string_view text)> stuff;  // Queues text for the console, with a server's rights.
  };

  ServerSession(Facilities& facilities, Equipment equipment, Link link, std::string userinfo);
  ~ServerSession() override;

  void receive(ByteView packet);
  void advance(Tick tick) override;
  PendingMoves pending_moves() const override { return pilot_ ? pilot_->pending_moves() : PendingMoves{}; }
  GameSigns signs() const override;
  LoadingScreen loading_screen() const override;
  bool draw_interlude(Canvas& canvas, Size window) override;
  void renderer_changed() override;

  bool established() const { return connection_.established(); }
  const Dialect& dialect() const { return connection_.dialect(); }
  bool in_interlude() const { return in_interlude_; }
  int prediction_misses() const { return pilot_ ? pilot_->misses() : 0; }

  void send_command(std::string_view text) { connection_.send_command(text); }
  void set_userinfo(std::string userinfo) { userinfo_ = std::move(userinfo); }

  void precache(std::string_view level_id);
  void changing() { leave_level(); }
  void reconnect();
  // Connects afresh, keeping what the server has set.
  void start_over();
  // Returns whether there was one that had not been skipped.
  bool skip_interlude();

  Status record(const std::filesystem::path& path);
  Status stop_recording();
  bool is_recording() const { return recording_ != nullptr; }

 private:
  void on_message(const ServerMessage& message, ByteView as_sent) override;
  void on_frame() override;
  void leave_level() override;

  Connection new_connection() const;
  void read_packet(const Netchan::Incoming& packet);
  void begin_interlude();
  void enter_level();
  void ask_for_frame_rate();
  void steer(Tick tick);
  void fail_with(std::string_view why) { end(fmt::format("{}: {}", link_.name, why)); }

  Equipment equipment_;
  Link link_;
  std::string userinfo_;
  Connection connection_;
  Cinematic cinematic_{facilities_.files, *facilities_.renderer, facilities_.audio};
  std::optional<std::string> awaited_level_;  // Its id, from `precache` until `begin`.
  std::optional<int> asked_fps_;              // In this level.
  std::optional<Pilot> pilot_;
  std::unique_ptr<DemoRecording> recording_;
  std::string last_print_;  // In this packet. A server says why before it disconnects.
  // It ends the visit at the next frame, unless what was stuffed with it has the client connect again.
  std::optional<std::string> dismissal_;
  bool was_admitted_ = false, packet_had_frame_ = false, paused_ = false;
  bool in_interlude_ = false, asked_for_next_ = false;
};

}  // namespace bulkhead
