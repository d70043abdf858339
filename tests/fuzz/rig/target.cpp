#include "tests/fuzz/rig/target.h"

#include <cstdlib>

#include "mods/arena/mapbuilder/build_map.h"

namespace bulkhead::fuzz {

void expect(bool condition, const char* otherwise) {
  if (condition) return;
  fmt::print(stderr, "finding: {}\n", otherwise);
  std::abort();
}

std::vector<Record> read_story(ByteView input, int kinds) {
  constexpr std::size_t kMaxRecords = 48;
  std::vector<Record> story;
  for (Reader in(input); !in.at_end() && story.size() < kMaxRecords;) {
    const int kind = in.byte() % kinds;
    const std::size_t length = in.word();
    story.emplace_back(kind, in.bytes(std::min(length, in.rest().size())));
  }
  return story;
}

Bytes write_story(const std::vector<Record>& story) {
  Writer out;
  for (const Record& record : story) {
    out.byte(record.kind);
    out.word(static_cast<int>(record.body.size()));
    out.bytes(record.body);
  }
  return out.copy();
}

std::string secret_for(ByteView input) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(as_text(input)));
}

Bytes small_map(bool extended) {
  return *build_map(R"(
    room -256 -64 0  -32 64 128
    room 32 -64 0  256 64 128
    room -32 -32 0  32 32 128
    portal -8 -32 0  8 32 128
    entity func_door {
      box -16 -32 0  16 32 128
    }
    box 128 0 0  256 64 32 rise=+x
  )",
                    {extended});
}

}  // namespace bulkhead::fuzz
