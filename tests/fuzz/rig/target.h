// What each fuzz target defines, and what they share.
#pragma once

#include <string>
#include <vector>

#include "shared/protocol/wire.h"

namespace bulkhead::fuzz {

// Valid inputs, for the fuzzer to start from.
std::vector<Bytes> seeds();
// Any input is allowed. A finding is a sanitizer's report, an exception or a broken expectation.
void run(ByteView input);

void expect(bool condition, const char* otherwise);

template <typename T>
ByteView bytes_of(const T& value) {
  return {reinterpret_cast<const std::uint8_t*>(&value), sizeof value};
}

// An input that tells a story is a list of these: a byte for the kind, two for the length, and the body.
struct Record {
  template <typename Kind>
  Record(Kind kind, ByteView body) : kind(static_cast<int>(kind)), body(body.begin(), body.end()) {}
  template <typename Kind>
  Record(Kind kind, std::string_view text = "") : Record(kind, as_bytes(text)) {}

  int kind;
  Bytes body;
};

// Any bytes are a story, of which each kind is below `kinds`. Its length is bounded.
std::vector<Record> read_story(ByteView input, int kinds);
Bytes write_story(const std::vector<Record>& story);

// A password that this input does not hold, whatever the fuzzer has learnt from the comparisons of other
// runs.
std::string secret_for(ByteView input);

// Two rooms, with a portal and a door between them.
Bytes small_map(bool extended = false);

}  // namespace bulkhead::fuzz
