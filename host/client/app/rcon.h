#pragma once

#include "host/client/app/navigator.h"

namespace bulkhead {

// The `rcon` command, and the answers to it.
class Rcon {
 public:
  Rcon(Console& console, Facilities& facilities, Navigator& navigator);

  // Prints a connectionless packet if it comes from where a command has just gone, and says whether it did.
  bool take(const Address& from, std::string_view text);

 private:
  Status send(const Invocation& call);

  const CvarTable& cvars_;
  Facilities& facilities_;
  Navigator& navigator_;
  const Cvar &password_, &address_;
  Address asked_;
  Time listens_until_{};
};

}  // namespace bulkhead
