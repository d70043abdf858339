#pragma once

#include "host/core/events/terminal.h"
#include "host/daemon/console/history.h"
#include "host/daemon/console/prompt.h"
#include "host/daemon/foreign/foreign_notice.h"
#include "host/daemon/log_file.h"
#include "host/daemon/output_pump.h"
#include "host/journal/event_journal.h"
#include "host/journal/journal_settings.h"
#include "host/monitor/monitor.h"
#include "host/server/server.h"

namespace bulkhead {

// A dedicated server: a Server, with the terminal, the log file and the Monitor around it.
class Daemon {
 public:
  // Declares every command and cvar, and leaves the terminal, the disk and the network alone.
  Daemon(EventLoop& loop, StandardOutput& output, const Places& places, const Server::Entropy& entropy);

  // Until the server has finished; the result is its exit status. An error is a setting that cannot be had.
  Result<int> run(const CommandLine& line, EventJournal& journal);

  const Console& console() const { return server_.console(); }

 private:
  Time deadline() const;
  void print(std::string_view text);
  void open_input();
  void follow_server();
  void show_output();

  EventLoop& loop_;
  StandardOutput& output_;
  OutputPump pump_{loop_, output_, [this] { show_output(); }};
  // At most one of these two reads stdin. They and the log's file outlive all that may print.
  std::unique_ptr<Prompt> prompt_;
  std::optional<Terminal> terminal_;
  LogFile log_file_;
  Log log_{[this](std::string_view text) { print(text); }};

  Server server_;
  Monitor monitor_{loop_, log_, server_};
  const LogSettings log_settings_{server_.console().cvars()};
  const JournalSettings journal_settings_{server_.console().cvars()};
  History history_{server_.console().cvars(), log_};
  ForeignNotice foreign_notice_{server_.console(), log_};
  const Cvar& map_command_;
  bool was_playing_ = false;
};

}  // namespace bulkhead
