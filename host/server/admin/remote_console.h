#pragma once

#include <list>

#include "host/server/clients/roster.h"
#include "shared/console/console.h"

namespace bulkhead {

// Runs rcon commands, each from a buffer of its own, and sends back all that one printed once it has
// finished.
class RemoteConsole {
 public:
  RemoteConsole(Log& log, Console& console, Roster& roster) : log_(log), console_(console), roster_(roster) {}

  void submit(const Address& from, std::string_view command);
  void run();
  void frame_passed();
  bool idle() const { return requests_.empty(); }

 private:
  struct Request {
    Address from;
    std::shared_ptr<std::string> output;
    CommandBuffer buffer;
  };

  void answer(const Address& to, std::string_view text);

  Log& log_;
  Console& console_;
  Roster& roster_;
  std::list<Request> requests_;
};

}  // namespace bulkhead
