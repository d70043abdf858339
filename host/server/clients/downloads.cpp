#include "host/server/clients/downloads.h"

#include <algorithm>

#include "host/core/files/disk.h"
#include "host/server/clients/admin_text.h"
#include "shared/base/text.h"
#include "shared/protocol/client_program.h"
#include "shared/protocol/configstrings.h"

namespace bulkhead {
namespace {

constexpr std::size_t kLargestDownload = 256 << 20;
constexpr std::size_t kLeastPackingCost = 2 << 10;  // Starting zlib takes as long as so many bytes.

constexpr std::string_view kGameFormats[] = {".bsp", ".cin", ".md2", ".md3", ".pcx", ".sp2", ".wal"};
// The admin's own pictures and recordings come in these too.
constexpr std::string_view kCommonFormats[] = {".jpg", ".ogg", ".png", ".tga", ".wav"};

bool is_one_of(std::span<const std::string_view> formats, const std::filesystem::path& file) {
  return std::ranges::any_of(formats, [&](std::string_view format) { return has_extension(file, format); });
}

bool is_asset(const std::filesystem::path& file) {
  return is_one_of(kGameFormats, file) || is_one_of(kCommonFormats, file);
}

const Cvar& switch_for(std::string_view folder, const Settings& settings) {
  const std::pair<std::string_view, const Cvar*> switches[] = {
      {"maps", &settings.allow_download_maps},       {"models", &settings.allow_download_models},
      {"sprites", &settings.allow_download_models},  {"pics", &settings.allow_download_pics},
      {"players", &settings.allow_download_players}, {"sound", &settings.allow_download_sounds},
      {"env", &settings.allow_download_textures},    {"textures", &settings.allow_download_textures}};
  for (const auto& [name, cvar] : switches) {
    if (name == folder) return *cvar;
  }
  return settings.allow_download_others;
}

// The protocol has one reliable block on its way at a time, so the speed is a chunk for each round trip. A
// chunk shares the block of whatever else is waiting: one without a chunk draws no request, and a client may
// take a second to acknowledge it.
std::size_t room_for_chunk(const Client& client) {
  const std::size_t room = client.channel.block_room(), waiting = client.channel.backlog();
  return waiting + kLeastRoomForChunk <= room ? room - waiting : room;
}

Download::Packing packing_for(const Dialect& dialect, std::string_view option) {
  if (dialect.has_zlib && dialect.has_download_streams()) return Download::Packing::kOneStream;
  return dialect.is_r1q2() && option == "udp-zlib" ? Download::Packing::kEachChunk : Download::Packing::kNone;
}

}  // namespace

bool Downloads::allowed(std::string_view name) const {
  std::string path = to_lower(name);
  std::ranges::replace(path, '\\', '/');
  const std::size_t slash = path.find('/');
  if (slash == path.npos || slash == 0 || path.starts_with('.') || path.size() >= 2 * kConfigstringSlot)
    return false;
  return services_.settings.allow_download.is_on() &&
         switch_for(path.substr(0, slash), services_.settings).is_on() && is_asset(path);
}

std::shared_ptr<const Bytes> Downloads::open(Client& client, std::string_view name) {
  if (const Level::Program* program =
          match_.playing() && match_.level->program ? &*match_.level->program : nullptr;
      program != nullptr && name == program_download_name(program->checksum))
    return services_.settings.allow_download.is_on() ? program->bytes : nullptr;
  if (!allowed(name)) return nullptr;
  const Result<FoundFile> found = match_.files().find(name, SearchPath::ModData::kNever);
  // A link may have an asset's name and lead to a config.
  if (!found || found->provenance == Provenance::kModData || !(found->archive || is_asset(found->path)))
    return nullptr;
  if (found->outside && !is_one_of(kGameFormats, found->path)) {
    services_.log.warn_once(
        fmt::format("{} is not sent to clients: a link leads out of the game's folders; put a copy in its "
                    "place, or in a .pak",
                    found->where));
    return nullptr;
  }
  const auto limit = static_cast<std::size_t>(services_.settings.max_download_size.integer());
  if (limit != 0 && found->size > limit) {
    services_.log.warn_once(
        fmt::format("{} is not sent to clients: it is larger than sv_max_download_size", found->where));
    return nullptr;
  }
  if (auto same = latest_.lock(); same && latest_where_ == found->where) return same;

  // No client can receive files this fast, so one that asks for them is only keeping the disk busy.
  if (!client.disk.allows(services_.now)) return nullptr;
  client.disk.spend(found->size);
  Result<Bytes> bytes = match_.files().read(*found, kLargestDownload);
  if (!bytes) {
    services_.log.warn_once(bytes.error().message);
    return nullptr;
  }
  auto file = std::make_shared<const Bytes>(std::move(*bytes));
  latest_where_ = found->where;
  latest_ = file;
  return file;
}

void Downloads::begin(Client& client, std::string_view name, std::string_view offset,
                      std::string_view option) {
  // So R1Q2 and Q2PRO say that they are fetching from sv_downloadserver. Any answer would disconnect them.
  if (name == "http") return;
  const std::optional<std::size_t> start = offset.empty() ? 0 : parse_number<std::size_t>(offset);
  auto file = open(client, name);
  const bool refused = !file || file->empty() || !start || *start > file->size();
  if (has_extension(name, ".bsp"))
    print_admins_message(client, (refused ? map_refused_message_ : map_sent_message_).value);
  if (refused) {
    client.download = {};
    return client.send(download_refusal_message());
  }
  client.download = {std::move(file), *start, packing_for(client.dialect(), option)};
  send_next(client);
}

void Downloads::send_next(Client& client) {
  Download& download = client.download;
  if (!download.file) return;
  const std::size_t before = download.sent;
  const bool may_work = client.packer.allows(services_.now);
  client.send(download.take_chunk(room_for_chunk(client), client.dialect(), may_work));
  if (may_work) client.packer.spend(download.sent - before + kLeastPackingCost);
  if (download.is_done()) download = {};
}

}  // namespace bulkhead
