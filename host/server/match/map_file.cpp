#include "host/server/match/map_file.h"

#include <algorithm>

#include "host/core/events/helper_thread.h"
#include "host/core/files/disk.h"
#include "shared/base/hash.h"
#include "shared/base/text.h"
#include "shared/base/text_file.h"
#include "shared/formats/bsp_checksum.h"
#include "shared/formats/bsp_file.h"
#include "shared/formats/entity_text.h"
#include "shared/protocol/configstrings.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMaxMapBytes = 256 << 20;
// A mod can make a file of any size in an instant, and the server stands still while it reads one.
constexpr std::size_t kMaxModDataMapBytes = 16 << 20;
constexpr std::size_t kMaxEntityBytes = 16 << 20;
constexpr std::size_t kMaxMapName = kConfigstringSlot - sizeof "maps/.bsp";

// Removes what follows the first `mark`, and the mark, and returns the former.
std::string_view cut_after(std::string_view& text, char mark) {
  const std::size_t at = text.find(mark);
  if (at == text.npos) return {};
  const std::string_view tail = text.substr(at + 1);
  text = text.substr(0, at);
  return tail;
}

bool can_be_shown(std::string_view name) {
  const std::string lower = to_lower(name);
  return lower.ends_with(".cin") || lower.ends_with(".pcx");
}

bool is_interlude(std::string_view name) { return can_be_shown(name) || to_lower(name).ends_with(".dm2"); }

struct OpenMap {
  std::uint64_t size;
  bsp::Source source;
};

Result<OpenMap> open_map(const SearchPath& files, const FoundFile& file) {
  const std::size_t limit = file.provenance == Provenance::kModData ? kMaxModDataMapBytes : kMaxMapBytes;
  if (Result<DiskFile> loose = file.archive ? fail("") : DiskFile::open(file.path)) {
    const auto disk = std::make_shared<DiskFile>(std::move(*loose));
    OpenMap map{disk->size(),
                [disk](std::uint64_t offset, auto room) { return disk->read_into(offset, room); }};
    if (map.size <= limit) return map;
    // Being no map at all says more than being too large.
    if (const Status sound = bsp::check_header(map.size, map.source); !sound)
      return fail("{}: {}", file.where, sound.error().message);
  }
  Result<Bytes> bytes = files.read(file, limit);
  if (!bytes) return bytes.error();
  const auto whole = std::make_shared<const Bytes>(std::move(*bytes));
  return OpenMap{whole->size(), [whole](std::uint64_t offset, auto room) -> Status {
                   std::copy_n(whole->data() + offset, room.size(), room.data());
                   return kOk;
                 }};
}

// Of a file that is cut short meanwhile, it covers what is left, and clients see that their copy differs.
MapFile::Digest digest_of(const OpenMap& map) {
  bsp::Checksum checksum;
  Fingerprinter fingerprint;
  Bytes room(64 << 10);
  for (std::uint64_t offset = 0; offset < map.size; offset += room.size()) {
    room.resize(std::min<std::uint64_t>(room.size(), map.size - offset));
    if (!map.source(offset, room)) break;
    checksum.add(room);
    fingerprint.add(room);
  }
  return {checksum.finish(), fingerprint.finish()};
}

std::shared_future<MapFile::Digest> start_digesting(const OpenMap& map) {
  // A future keeps its task, which must not keep the file.
  const auto work = [open = std::optional(map)]() mutable { return digest_of(*std::exchange(open, {})); };
  std::packaged_task<MapFile::Digest()> task(work);
  std::future<MapFile::Digest> digest = task.get_future();
  try {
    start_helper_thread(std::move(task)).detach();
    return digest;
  } catch (const std::system_error&) {  // No thread is to be had.
    return std::async(std::launch::deferred, work);
  }
}

Result<std::string> read_entities(const SearchPath& files, const FoundFile& file) {
  if (file.outside && !has_extension(file.path, ".ent")) {
    return fail(
        "{}: a link leads out of the game's folders, to a file that is no .ent; put a copy in its place",
        file.where);
  }
  const Result<Bytes> bytes = files.read(file, kMaxEntityBytes);
  if (!bytes) return bytes.error();
  Result<std::string> text = decode_text_file(*bytes);
  const Status sound = text ? check_entity_text(*text) : text.error();
  if (!sound) return fail("{}: {}", file.where, sound.error().message);
  return text;
}

}  // namespace

Result<MapRequest> MapRequest::parse(std::string_view text, Interludes interludes) {
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' || c == '"' || c == ';'; })) {
    return fail("the map's name \"{}\" holds a quote, a semicolon or a control character", text);
  }
  MapRequest request;
  std::string_view name, next = text;
  do {
    name = next;
    next = cut_after(name, '+');
    request.spawn_point = cut_after(name, '$');
    if (name.starts_with('*')) {
      request.new_unit = true;
      name.remove_prefix(1);
    }
    if (interludes != Interludes::kSkipped && can_be_shown(name)) {
      if (name.size() > kMaxMapName) return fail("the name {} is longer than {} bytes", name, kMaxMapName);
      request.interludes.emplace_back(name);
    }
    // The end of id's campaign. But for a single player, every engine starts it over from there.
    if (interludes != Interludes::kShown && next.empty() && equal_ignoring_case(name, "victory.pcx"))
      next = "*base1";
  } while (is_interlude(name) && !next.empty());
  if (is_interlude(name)) {
    if (!request.interludes.empty()) return request;
    if (interludes != Interludes::kSkipped)
      return fail("{} is a demo and not a map; `demomap` plays it", name);
    return fail("{} is not a map, and a dedicated server shows nothing else", name);
  }

  if (const std::string lower = to_lower(name); lower.starts_with("maps/") || lower.starts_with("maps\\"))
    name.remove_prefix(5);
  if (to_lower(name).ends_with(".bsp")) name.remove_suffix(4);
  if (name.empty()) return fail("the map's name is empty");
  if (name.size() > kMaxMapName) return fail("the map's name {} is longer than {} bytes", name, kMaxMapName);
  request.name = name;
  request.next = next;
  std::ranges::replace(request.name, '\\', '/');
  return request;
}

Result<std::shared_ptr<const MapFile>> MapFile::load(const SearchPath& files, const std::string& name,
                                                     std::string_view override_folder) {
  const Result<FoundFile> found = files.find("maps/" + name + ".bsp");
  if (!found) return found.error();
  const Result<OpenMap> open = open_map(files, *found);
  if (!open) return open.error();
  Result<Bytes> shape = bsp::read_shape(open->size, open->source);
  if (!shape) return fail("{}: {}", found->where, shape.error().message);
  auto file = std::make_shared<MapFile>();
  file->name = name;
  file->shape = std::make_shared<const Bytes>(std::move(*shape));
  file->digest = start_digesting(*open);

  Result<std::unique_ptr<Map>> map = Map::load(*file->shape, Map::Brushes::kLeftOut);
  if (!map) return fail("{}: {}", found->where, map.error().message);
  if ((*map)->model_count() >= kPlayerModel) {
    return fail("{}: it has {} models, and protocol 34 has room for {}", found->where, (*map)->model_count(),
                kPlayerModel - 1);
  }
  file->map = std::move(*map);
  file->entities = file->map->entities();
  const std::string_view folder = override_folder.empty() ? "maps" : override_folder;
  if (const Result<FoundFile> replacement = files.find(fmt::format("{}/{}.ent", folder, name))) {
    Result<std::string> entities = read_entities(files, *replacement);
    if (!entities) return entities.error();
    file->entities = std::move(*entities);
    file->entities_from = replacement->where;
  }
  return std::shared_ptr<const MapFile>(std::move(file));
}

}  // namespace bulkhead
