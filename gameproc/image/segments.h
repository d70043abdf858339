// What is known of loaded libraries from their program headers.
#pragma once

#include <link.h>

#include <vector>

#include "gameproc/heap/words.h"

namespace bulkhead {

struct Segment {
  enum class Use { kCode, kConstants, kVariables, kThreadLocals };

  Address start, size;
  Use use;

  bool holds(Address address) const { return address - start < size; }
  bool is_writable() const { return use == Use::kVariables || use == Use::kThreadLocals; }
};

// Those of one library by rising address, or with null, of all but the engine. The thread-local ones are this
// thread's, and come last.
std::vector<Segment> segments_of(const link_map* library);

// Whether it is in this program's own code or variables.
bool is_engine_address(Address address);

}  // namespace bulkhead
