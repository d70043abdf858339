// The three protocols, and all that differs between them. The messages ask a Dialect, and never for a number.
#pragma once

#include <span>
#include <string>

#include "shared/abi/move_style.h"
#include "shared/base/result.h"
#include "shared/protocol/wire.h"

namespace bulkhead {

enum class EntityCoding {
  kOriginal,
  kWide,  // A solid's box takes 4 bytes, and angles may take 2.
  kLean,  // The same; an old origin that the client can tell is left out, and 2 bytes hold up to 65,535.
};
inline constexpr int kEntityCodings = 3;

struct Dialect {
  static constexpr int kOriginal = 34, kR1q2 = 35, kQ2pro = 36;
  static constexpr std::string_view kAll = "34,35,36";  // As a challenge lists them.
  static constexpr int kOldestBase = 28;
  static constexpr std::string_view kExtensionWord = "ext=1";

  int version = kOriginal;
  int revision = 0;
  bool has_fragments = false, has_zlib = false;
  std::size_t payload = kMaxPayload;  // Of a packet.
  bool has_extensions = false;        // Those of extension_messages.h, in any of the three.

  bool operator==(const Dialect&) const = default;

  // The newest revision that Bulkhead speaks, with every option but its own extensions.
  static Dialect newest(int version);

  // connect VERSION QPORT CHALLENGE "USERINFO", and then for 35: PAYLOAD REVISION, and for 36: PAYLOAD
  // FRAGMENTS ZLIB REVISION. kExtensionWord may follow. These two write and read those last words.
  std::string options() const;
  static Result<Dialect> agree(int version, std::span<const std::string> options);
  // What `client_connect` adds.
  std::string confirmation() const;

  bool is_original() const { return version == kOriginal; }
  bool is_r1q2() const { return version == kR1q2; }
  bool is_q2pro() const { return version == kQ2pro; }

  // The netchan.
  std::uint16_t qport_from(int number) const {
    return static_cast<std::uint16_t>(is_original() ? number : number & 0xff);
  }
  std::size_t qport_bytes(std::uint16_t qport) const { return is_original() ? 2 : qport != 0 ? 1 : 0; }
  std::size_t largest_message() const { return has_fragments ? kMaxMessage : kMaxPayload; }

  // From a client.
  bool has_move_checksum() const { return is_original(); }
  bool has_buttons_first() const { return is_r1q2() && revision >= 1904; }
  bool has_move_batches() const { return is_q2pro(); }
  bool has_userinfo_changes() const { return is_q2pro(); }
  bool has_settings() const { return !is_original(); }

  // From a server.
  bool has_short_frames() const { return !is_original(); }
  int most_withheld() const { return is_q2pro() ? 1 : 15; }  // In a short frame; 36 has a flag for the count.
  bool has_frame_rates() const { return is_q2pro(); }
  std::size_t viewed_slot_bytes() const { return !is_q2pro() ? 0 : revision >= 1022 ? 2 : 1; }
  std::size_t most_entities() const { return has_fragments ? kMaxEdicts : 128; }  // That the client can hold.
  // The age of a frame that another may be a delta from. Large frames are held back by the rate for longer.
  int oldest_base() const { return has_fragments ? kOldestBase : 12; }
  EntityCoding entity_coding() const {
    if (is_q2pro()) return revision >= 1017 ? EntityCoding::kLean : EntityCoding::kWide;
    return is_r1q2() && revision >= 1905 ? EntityCoding::kWide : EntityCoding::kOriginal;
  }
  bool has_game_state_lists() const { return is_q2pro(); }
  // A compressed download is one stream. Otherwise each chunk is one, and says how long it unpacks to.
  bool has_download_streams() const { return is_q2pro() && revision >= 1021; }
  bool tells_of_cinematics() const { return is_q2pro() && revision >= 1023; }
  bool has_level_flags() const { return is_q2pro() && revision >= 1024; }

  // What its clients predict by, whatever the server says.
  MoveStyle move_style() const {
    return MoveStyle().with(MoveStyle::kQuickFlight, !is_original()).with(MoveStyle::kGliding, is_q2pro());
  }
};

}  // namespace bulkhead
