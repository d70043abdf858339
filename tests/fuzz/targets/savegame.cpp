// The input is read as a save. Then it is packed as the body of one, with checksums that are right.
#include "host/server/saves/savegame.h"

#include <zstd.h>

#include "shared/base/hash.h"
#include "tests/fuzz/rig/target.h"

namespace bulkhead::fuzz {
namespace {

Savegame small_save() {
  const auto content = std::make_shared<Bytes>(8, 'x');
  return {{1, false, 2, "one", "One"},
          "gate",
          "library",
          7,
          {{"inner.so", "inner"}},
          {{"skill", "2"}},
          {"ann"},
          {{"one.sav", {1, "writer", {{0, "One"}}, {1}}}},
          {{"game.ssv", content}, {"one.sav", content}}};
}

// Where the Zstandard frame starts, after its checksum.
std::size_t place_of_body(ByteView file) { return as_text(file).find("\x28\xb5\x2f\xfd"); }

Bytes with_body(ByteView body) {
  static const Bytes model = small_save().encode();
  Bytes packed(ZSTD_compressBound(body.size()));
  packed.resize(ZSTD_compress(packed.data(), packed.size(), body.data(), body.size(), 1));
  const std::string checksum = fingerprint(packed);
  Writer file;
  file.bytes(ByteView(model).first(place_of_body(model) - checksum.size()));
  file.bytes(as_bytes(checksum));
  file.bytes(packed);
  return file.copy();
}

void read_save(ByteView file) {
  const Result<Savegame> save = Savegame::decode(file);
  if (!save) return;
  for (const auto& [name, content] : save->files)
    expect(name.find('/') == name.npos && name != "..", "a file's name leads out of its folder");
  const Bytes again = save->encode();
  const Result<Savegame> twice = Savegame::decode(again);
  expect(twice && twice->encode() == again, "a save does not survive being written again");
}

}  // namespace

std::vector<Bytes> seeds() {
  const Bytes file = small_save().encode();
  const ByteView packed = ByteView(file).subspan(place_of_body(file));
  Bytes body(ZSTD_getFrameContentSize(packed.data(), packed.size()));
  ZSTD_decompress(body.data(), body.size(), packed.data(), packed.size());
  return {file, body};
}

void run(ByteView input) {
  read_save(input);
  read_save(with_body(input));
}

}  // namespace bulkhead::fuzz
