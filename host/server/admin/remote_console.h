#pragma once

#include <list>

#include "host/server/services.h"
#include "shared/console/console.h"

namespace bulkhead {

// Runs rcon commands, each from a buffer of its own, and sends back all that one printed once it has
// finished.
class RemoteConsole {
 public:
  RemoteConsole(Services& services, Console& console) : services_(services), console_(console) {}

  void submit(const Address& from, std::string_view command);
  void run();
  void frame_passed();
  bool busy() const { return !requests_.empty(); }

 private:
  struct Request {
    Address from;
    std::shared_ptr<std::string> output;
    CommandBuffer buffer;
  };

  void answer(const Address& to, std::string_view text);

  Services& services_;
  Console& console_;

  std::list<Request> requests_;
};

}  // namespace bulkhead
