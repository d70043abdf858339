// A savegame, and its file. docs/saves.md has the format.
#pragma once

#include <memory>

#include "host/server/match/unit.h"

namespace bulkhead {

// What a list of saves shows.
struct SaveLabel {
  static constexpr std::size_t kMaxBytes = 4096;  // Of the start of a file, which holds it.

  std::int64_t time = 0;  // In seconds since 1970.
  bool autosave = false;
  int slots = 1;  // With more than one, it is coop.
  std::string map, title;

  static Result<SaveLabel> decode(ByteView start_of_file);
};

// One that has been decoded is within these limits, and its files' names lead nowhere else. Its cvars and the
// content of its files are as hostile as a mod.
struct Savegame {
  static constexpr int kVersion = 1;
  static constexpr int kMaxSlots = 4;
  static constexpr std::size_t kMaxFiles = 256, kMaxFileBytes = 64 << 20;  // Of all the mod's files together.
  static constexpr std::size_t kMaxBytes = 2 * kMaxFileBytes;

  using Texts = std::map<std::string, std::string>;
  using Files = std::map<std::string, std::shared_ptr<const Bytes>>;

  SaveLabel label;
  std::string spawn_point;
  std::string library;  // Its fingerprint.
  std::uint64_t placement = 0;
  Texts inner_libraries;  // Their fingerprints, by name.
  Texts cvars;
  std::vector<std::string> players;  // By slot; empty for a free one.
  Unit unit;
  Files files;

  Bytes encode() const;
  // An error is the end of a sentence about the file.
  static Result<Savegame> decode(ByteView file);
};

// Whether a file of that name can be part of a save.
bool is_plain_file_name(std::string_view name);

}  // namespace bulkhead
