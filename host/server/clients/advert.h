#pragma once

#include "host/server/access/access.h"

namespace bulkhead {

// What browsers and masters are told of the server.
class Advert {
 public:
  Advert(Services& services, const Roster& roster, const Access& access)
      : services_(services), roster_(roster), access_(access) {}

  bool answers_status() const { return status_show_.is_on() && !hide_status_.is_on(); }
  // The serverinfo and the players, a line each.
  std::string status() const;
  // One line for the stock client's menu.
  std::string info() const;

 private:
  std::string serverinfo() const;

  Services& services_;
  const Roster& roster_;
  const Access& access_;

  const Cvar& status_show_ = services_.cvars.declare(
      {.name = "sv_status_show",
       .initial = "2",
       .help = "What a status query gets: 0 no answer, 1 the serverinfo, 2 the players too.",
       .check = number_between(0, 2)});
  const Cvar& hide_status_ = services_.cvars.declare({.name = "sv_hidestatus",
                                                      .initial = "0",
                                                      .help = "With 1, the same as sv_status_show 0.",
                                                      .check = number_between(0, 1)});
  const Cvar& hide_players_ =
      services_.cvars.declare({.name = "sv_hideplayers",
                               .initial = "0",
                               .help = "With 1, a status query is not told the players.",
                               .check = number_between(0, 1)});
  const Cvar& uptime_ = services_.cvars.declare(
      {.name = "sv_uptime",
       .initial = "0",
       .help = "Whether a status query is told how long the server has run: 0 no, 1 in figures, 2 in words.",
       .check = number_between(0, 2)});
};

// "1+2:03.04" or "1 day, 2 hours, 3 mins, 4 secs", from the largest unit that is needed.
std::string uptime_text(Duration uptime, bool in_words);

}  // namespace bulkhead
