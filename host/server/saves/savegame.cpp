#include "host/server/saves/savegame.h"

#include <zstd.h>

#include "host/core/files/disk.h"
#include "shared/base/hash.h"
#include "shared/base/text.h"
#include "shared/protocol/configstrings.h"
#include "shared/protocol/wire.h"

namespace bulkhead {
namespace {

constexpr std::string_view kSaveMagic = "Bulkhead save ";
constexpr std::size_t kSaveVersionDigits = 3, kChecksumDigits = 32;
constexpr std::size_t kMaxSavedName = 255, kMaxSavedText = 64 << 10, kMaxSavedPortals = 64 << 10;
constexpr int kSaveCompression = 3;

// The fields are listed once, in functions that take either of these two, and so both write and read.
struct SaveWriter {
  Writer out;

  template <typename T>
  void number(const T& value) {
    out.put(value);
  }
  void flag(bool value) { out.byte(value ? 1 : 0); }
  void text(std::string_view text, std::size_t most) { blob(as_bytes(text.substr(0, most))); }
  void content(const std::shared_ptr<const Bytes>& bytes) { blob(*bytes); }
  void blob(ByteView bytes) {
    out.put<std::uint32_t>(bytes.size());
    out.bytes(bytes);
  }

  template <typename T, typename Each>
  void list(const std::vector<T>& items, std::size_t, const Each& each) {
    out.put<std::uint32_t>(items.size());
    for (const T& item : items) each(item);
  }
  template <typename T, typename Each>
  void by_name(const std::map<std::string, T>& items, std::size_t, const Each& each) {
    out.put<std::uint32_t>(items.size());
    for (const auto& [name, item] : items) {
      text(name, kMaxSavedName);
      each(item);
    }
  }
};

struct SaveReader {
  Reader in;

  template <typename T>
  void number(T& value) {
    value = in.get<T>();
  }
  void flag(bool& value) { value = in.byte() != 0; }
  void text(std::string& text, std::size_t most) {
    text = as_text(in.bytes(count(most)));
    if (text.find('\0') != text.npos) in.reject();
  }
  void content(std::shared_ptr<const Bytes>& bytes) {
    const ByteView view = in.bytes(count(Savegame::kMaxFileBytes));
    bytes = std::make_shared<Bytes>(view.begin(), view.end());
  }
  std::size_t count(std::size_t most) {
    const auto count = in.get<std::uint32_t>();
    if (count > most) in.reject();
    return in.ok() ? count : 0;
  }

  template <typename T, typename Each>
  void list(std::vector<T>& items, std::size_t most, const Each& each) {
    for (std::size_t left = count(most); left > 0 && in.ok(); left--) each(items.emplace_back());
  }
  template <typename T, typename Each>
  void by_name(std::map<std::string, T>& items, std::size_t most, const Each& each) {
    for (std::size_t left = count(most); left > 0 && in.ok(); left--) {
      std::string name;
      text(name, kMaxSavedName);
      const auto [place, is_new] = items.try_emplace(std::move(name));
      is_new ? each(place->second) : in.reject();
    }
  }
};

void label_fields(auto& file, auto& label) {
  file.number(label.time);
  file.flag(label.autosave);
  file.number(label.slots);
  file.text(label.map, kMaxSavedName);
  file.text(label.title, kMaxSavedName);
}

void visit_fields(auto& file, auto& visit) {
  file.number(visit.map_checksum);
  file.text(visit.writer, kMaxSavedName);
  file.list(visit.configstrings, kMaxConfigstrings, [&](auto& configstring) {
    file.number(configstring.index);
    file.text(configstring.text, kMaxSavedText);
  });
  file.list(visit.open_portals, kMaxSavedPortals, [&](auto& portal) { file.number(portal); });
}

void body_fields(auto& file, auto& save) {
  const auto name = [&](auto& text) { file.text(text, kMaxSavedName); };
  file.text(save.spawn_point, kMaxSavedText);
  name(save.library);
  file.number(save.placement);
  file.by_name(save.inner_libraries, Savegame::kMaxFiles, name);
  file.by_name(save.cvars, kMaxCvars, [&](auto& value) { file.text(value, kMaxCvarValue); });
  file.list(save.players, Savegame::kMaxSlots, name);
  file.by_name(save.unit, Savegame::kMaxFiles, [&](auto& visit) { visit_fields(file, visit); });
  file.by_name(save.files, Savegame::kMaxFiles, [&](auto& bytes) { file.content(bytes); });
}

// Leaves `file` after the label.
Result<SaveLabel> read_label(SaveReader& file) {
  const ByteView start = file.in.rest();
  const bool is_ours = as_text(file.in.bytes(kSaveMagic.size())) == kSaveMagic;
  const std::optional<int> version = parse_number<int>(as_text(file.in.bytes(kSaveVersionDigits)));
  if (!is_ours || !version || *version < 1 || file.in.byte() != '\n')
    return fail("is not a save of Bulkhead's");
  if (*version > Savegame::kVersion) {
    return fail("is a save of version {}, and this Bulkhead reads up to {}; use a later one", *version,
                Savegame::kVersion);
  }
  SaveLabel label;
  label_fields(file, label);
  const std::string checksum = fingerprint(start.first(start.size() - file.in.rest().size()));
  if (as_text(file.in.bytes(kChecksumDigits)) != checksum || !file.in.ok() || label.slots < 1 ||
      label.slots > Savegame::kMaxSlots)
    return fail("is damaged at its start");
  return label;
}

Result<Bytes> unpack_body(SaveReader& file) {
  const std::string_view checksum = as_text(file.in.bytes(kChecksumDigits));
  const ByteView packed = file.in.rest();
  if (fingerprint(packed) != checksum) return fail("is damaged or cut off: its checksum is wrong");
  const std::uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > Savegame::kMaxBytes) return fail("is damaged: it has an impossible size");
  Bytes body(size);
  if (ZSTD_decompress(body.data(), size, packed.data(), packed.size()) != size)
    return fail("is damaged: it cannot be unpacked");
  return body;
}

Status check_contents(const Savegame& save) {
  std::size_t bytes = 0;
  for (const auto& [name, content] : save.files) {
    if (!is_plain_file_name(name)) return fail("one of its files has the name \"{}\"", printable(name));
    bytes += content->size();
  }
  if (bytes > Savegame::kMaxFileBytes) return fail("its files are too large");
  const auto lacks = [&](std::string_view name) {
    const auto found = save.files.find(std::string(name));
    return found == save.files.end() || found->second->empty();
  };
  if (lacks(kGameFile)) return fail("it lacks {}", kGameFile);
  if (!save.label.autosave && !save.unit.contains(level_file(save.label.map)))
    return fail("it lacks its level");
  for (const auto& [name, visit] : save.unit) {
    if (lacks(name)) return fail("it lacks {}", printable(name));
    for (const input::Configstring& each : visit.configstrings) {
      if (!Configstrings::valid(each.index)) return fail("it has a configstring {}", each.index);
    }
  }
  return kOk;
}

}  // namespace

bool is_plain_file_name(std::string_view name) {
  return !name.empty() && name.size() <= kMaxSavedName && name != "." && name != ".." &&
         name.find_first_of("/\\") == name.npos && !has_control_characters(name);
}

Result<SaveLabel> SaveLabel::decode(ByteView start_of_file) {
  SaveReader file{Reader(start_of_file)};
  return read_label(file);
}

Bytes Savegame::encode() const {
  SaveWriter body, file;
  body_fields(body, *this);
  Bytes packed(ZSTD_compressBound(body.out.size()));
  const std::size_t size =
      ZSTD_compress(packed.data(), packed.size(), body.out.view().data(), body.out.size(), kSaveCompression);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  packed.resize(size);

  file.out.bytes(as_bytes(fmt::format("{}{:03}\n", kSaveMagic, kVersion)));
  label_fields(file, label);
  file.out.bytes(as_bytes(fingerprint(file.out.view())));
  file.out.bytes(as_bytes(fingerprint(packed)));
  file.out.bytes(packed);
  return file.out.copy();
}

Result<Savegame> Savegame::decode(ByteView bytes) {
  SaveReader file{Reader(bytes)};
  Result<SaveLabel> label = read_label(file);
  if (!label) return label.error();
  const Result<Bytes> unpacked = unpack_body(file);
  if (!unpacked) return unpacked.error();

  Savegame save;
  save.label = std::move(*label);
  SaveReader body{Reader(*unpacked)};
  body_fields(body, save);
  if (!body.in.ok() || !body.in.at_end()) return fail("is damaged: its parts do not fit together");
  if (const Status sound = check_contents(save); !sound) return fail("is damaged: {}", sound.error().message);
  return save;
}

}  // namespace bulkhead
