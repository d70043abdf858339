#pragma once

#include "host/client/module/drawing_painter.h"
#include "host/client/module/module_inbox.h"
#include "host/client/module/module_link.h"
#include "host/client/module/module_settings.h"
#include "host/client/play/server_session.h"

namespace bulkhead {

// The client module of whatever level is being played: it is found or fetched, given a turn for each picture,
// restarted after a fault, and replaced when it is rebuilt. Whenever it has no drawing, the engine's own view
// is to be drawn.
class ClientModule final : public Companion {
 public:
  // A turn that takes longer goes on while the engine draws.
  static constexpr Duration kPatience = std::chrono::milliseconds(200);

  struct Whereabouts {
    Session& session;
    ServerSession* visit;  // The same, unless it is a demo.
    bool is_local;
    Tick tick;
  };

  ClientModule(Facilities& facilities, ModuleLink::Means means, Performer::Access access, Controls& controls,
               ClientDownloads& downloads);

  void level_described(const LevelState& level) override { follow_code(level, true); }
  bool takes(const ServerMessage& message) override { return inbox_.offer(message); }
  void level_left() override;

  // Once for each picture, while the session is playing. The target is one eye's.
  void take_turn(const Whereabouts& where, const HudTarget& target);
  // For the session to compose its scene with.
  const ViewOverrides& overrides() const;
  // False if it has no drawing.
  bool paint(Session& session, const Scene& engines_scene, const HudTarget& target);

  bool is_running() const { return run_.has_value(); }
  ModuleInbox& inbox() { return inbox_; }
  // Whether the statement is one of its commands, which it then gets with its next turn.
  bool takes_command(const Words& words);
  std::vector<std::string> commands() const;

  // A line for people.
  std::string status() const;
  // Reads its code again, and starts it afresh.
  void restart() { checksum_.reset(); }

 private:
  struct Run {
    Run(const ModuleLink::Means& means, const ModuleCode& code, Performer performing, Time now)
        : link(means, code), performer(std::move(performing)), started_at(now) {}

    ModuleLink link;
    Performer performer;
    Time started_at;
    bool is_in_turn = false;
    std::optional<Time> late_since;  // The first of the turns that have all been late.
    float unspent_seconds = 0;       // Real ones, since its last turn began.
    std::optional<Drawing> drawing;
  };

  void follow_code(const LevelState& level, bool can_download);
  void look_for_code(bool can_download);
  void begin_turn(const Whereabouts& where, const HudTarget& target);
  void finish_turn(const Whereabouts& where, Duration patience);
  void take_outcome(const Whereabouts& where, Outcome outcome);
  void stop();
  void stop_for(const std::string& fault, bool may_recover);
  void end_run();
  void hand_back(const std::vector<ModuleText>& texts);
  void tell_server(bool runs);
  void say(const std::string& text) { facilities_.output.write_for_server(text, facilities_.now); }

  Facilities& facilities_;
  ModuleLink::Means means_;
  Performer::Access access_;
  Controls& controls_;
  ClientDownloads& downloads_;
  ModuleSettings settings_{means_.cvars};
  CodeFinder finder_{facilities_.files};
  ModuleInbox inbox_;
  DrawingPainter painter_;

  // Of the level.
  ServerSession* visit_ = nullptr;
  std::optional<std::string> checksum_;  // That the code was looked for by.
  std::optional<ModuleCode> code_;
  std::optional<Run> run_;
  bool awaits_download_ = false, is_kept_for_demos_ = false, server_knows_ = false;
  std::string last_fault_;
  Duration rest_{};  // Before the next start, after the last fault.
  Time starts_at_{};
};

}  // namespace bulkhead
