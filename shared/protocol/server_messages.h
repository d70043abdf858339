// The messages that a server sends inside a connection, frames aside. Each is an opcode and then its fields.
// Text is cut so that every message fits in a packet.
#pragma once

#include <optional>
#include <vector>

#include "shared/protocol/entity_delta.h"

namespace bulkhead {

enum class ServerOp : std::uint8_t {
  kMuzzleFlash = 1,
  kMonsterFlash,
  kTempEntity,
  kLayout,
  kInventory,
  kNop,
  kDisconnect,
  kReconnect,
  kSound,
  kPrint,
  kStuffText,
  kServerData,
  kConfigstring,
  kBaseline,
  kCenterPrint,
  kDownload,
  kPlayerInfo,
  kPacketEntities,
  kFrame = 20,
  // From protocol 35 on.
  kPacked,
  kPackedDownload,
  kGameState,  // This and the last two are only in 36.
  kSetting,
  kConfigstringList,
  kBaselineList,
  kExtension = 30,  // Bulkhead's own.
};

// A client may ask not to be sent the lower levels.
enum class PrintLevel : std::uint8_t { kLow, kMedium, kHigh, kChat };

struct ServerData {
  std::int32_t level_id;  // Clients quote it while they load, so that a late request can be told apart.
  std::string_view game;
  std::optional<ClientSlot> slot;  // None for a cinematic or a picture, whose file is then the title.
  std::string_view title;
  bool for_demo = false;
  Dialect dialect{};
  MoveStyle style{};  // What the dialect cannot tell is left out.
};

// The traits that protocol 36's serverdata has a byte or a bit for, in that order. Protocol 35 tells only the
// first.
inline constexpr MoveStyle::Trait kToldTraits[] = {MoveStyle::kNoLandingPause, MoveStyle::kQuakeWorld,
                                                   MoveStyle::kNoPaddling};
inline constexpr std::int32_t kFpsSetting = 1;

// The bits of a sound message's first byte, which say what follows its index.
inline constexpr int kSoundVolume = 1, kSoundAttenuation = 2, kSoundOrigin = 4, kSoundEntity = 8,
                     kSoundDelay = 16;

struct SoundStart {
  static constexpr std::uint8_t kFullVolume = 255, kNormalAttenuation = 64;

  std::uint8_t index = 0, volume = kFullVolume, attenuation = kNormalAttenuation, delay_ms = 0;
  EntityId entity{};
  std::uint8_t channel = 0;  // 0 to 7.
  Shorts3 origin{};
  bool positioned = false;  // Otherwise the sound follows the entity, and the origin is not sent.
};

inline constexpr std::size_t kDownloadHeadBytes = 4, kPackedDownloadHeadBytes = 6,
                             kPackedHeadBytes = 5;  // At most.

Bytes bare_message(ServerOp op);
Bytes server_data_message(const ServerData& data);
Bytes print_message(PrintLevel level, std::string_view text);
Bytes center_print_message(std::string_view text);
// Text for the client's console to run.
Bytes stuff_text_message(std::string_view text);
Bytes baseline_message(const WireEntity& entity, const Dialect& dialect = {});
Bytes frame_rate_message(int fps);
Bytes download_message(ByteView chunk, int percent);
// These two hold raw deflate data, which unpacks to `size` bytes: of whole messages, and of the file.
Bytes packed_message(ByteView deflated, std::size_t size);
Bytes packed_download_message(ByteView deflated, std::size_t size, int percent, const Dialect& dialect);
Bytes download_refusal_message();
void write_sound(Writer& out, const SoundStart& sound);

// One message, or for a long string several, each going on in the slot where the one before stopped.
std::vector<Bytes> configstring_messages(int index, std::string_view text);

}  // namespace bulkhead
