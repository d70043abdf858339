#include "host/client/session/demo_camera.h"

#include <utility>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kDemoOfPlayer = 1, kDemoOfServer = 2;
constexpr int kFramesToWaitForPlayer = 30;  // One who has been blown up is out of sight until they respawn.

constexpr int kStandingEye = 22, kCrouchingEye = -2;
constexpr int kLowestStandingTop = 24;
constexpr int kPitchShown = 3;  // Games tilt a player's model by a third of the angle of their view.

// WireEntity::solid has the top of the box in its highest 6 bits, in steps of 8 units from -32.
bool is_crouching(const WireEntity& player) {
  return player.solid != 0 && (player.solid >> 10) * 8 - 32 < kLowestStandingTop;
}

WirePlayer view_from(const WireEntity& entity) {
  const auto angle = [&](int axis, int scale) {
    return static_cast<std::int16_t>(static_cast<std::int8_t>(entity.angles[axis]) * 256 * scale);
  };
  WirePlayer view;
  view.move_type = static_cast<std::uint8_t>(PmoveType::kFreeze);
  view.origin = entity.origin;
  view.view_angles = {angle(0, kPitchShown), angle(1, 1), 0};
  view.view_offset[2] = static_cast<std::int8_t>(4 * (is_crouching(entity) ? kCrouchingEye : kStandingEye));
  return view;
}

}  // namespace

bool DemoCamera::is_needed_for(ByteView block) {
  Reader in(block);
  const bool starts_level = in.get<ServerOp>() == ServerOp::kServerData;
  const bool is_known = in.get<std::int32_t>() == Dialect::kOriginal;
  in.get<std::int32_t>();
  return starts_level && is_known && in.byte() == kDemoOfServer;
}

Result<ByteView> DemoCamera::rewrite(ByteView block) {
  out_.truncate(0);
  Reader in(block);
  while (!in.at_end()) {
    const ByteView start = in.rest();
    if (is_needed_for(start)) {
      rewrite_level_start(in);
    } else if (static_cast<ServerOp>(start.front()) == ServerOp::kFrame) {
      rewrite_frame(in);
    } else {
      const Result<ServerMessage> message = read_server_message(in);
      if (!message) return message.error();
      const auto* string = std::get_if<svc::Configstring>(&*message);
      if (string == nullptr || note(*string)) out_.bytes(start.first(start.size() - in.rest().size()));
    }
  }
  if (!in.ok()) return fail("a frame or the start of a level is cut short or has a value out of range");
  return out_.view();
}

void DemoCamera::rewrite_level_start(Reader& in) {
  out_.bytes(in.bytes(sizeof(ServerOp) + 2 * sizeof(std::int32_t)));
  in.byte();
  out_.byte(kDemoOfPlayer);
  out_.string(in.string());
  out_.word(in.word());
  out_.string(in.string());
  view_.reset();
  frames_missing_ = kFramesToWaitForPlayer;
}

// With no stats to show, the status bar would be all zeros.
bool DemoCamera::note(const svc::Configstring& string) {
  if (string.index == kCsMaxClients)
    max_clients_ = std::clamp(parse_number<int>(string.text).value_or(0), 0, kMaxClients);
  if (const int slot = string.index - kCsPlayerSkins; slot >= 0 && slot < kMaxClients)
    names_[slot] = string.text.substr(0, std::min(string.text.find('\\'), kConfigstringSlot));
  return string.index < kCsStatusBar || string.index >= kCsAirAccelerate;
}

void DemoCamera::rewrite_frame(Reader& in) {
  in.byte();
  Frame frame;
  frame.number = in.get<std::int32_t>();
  if (in.get<ServerOp>() != ServerOp::kPacketEntities) in.reject();
  for (EntityHeader header = read_entity_header(in); header.number != 0; header = read_entity_header(in)) {
    if (!frame.entities.empty() && header.number <= frame.entities.back().number) in.reject();
    frame.entities.push_back(read_entity_delta(in, header, {}));
  }
  if (!in.ok()) return;

  if (WireEntity* player = choose_player(frame.entities)) {
    view_ = view_from(*player);
    player->models = {};  // The camera is inside it.
  } else if (!view_) {
    // Doors and lifts have their origins at zero, which may be anywhere; an item is in the open.
    const auto item =
        std::ranges::find_if(frame.entities, [](const auto& it) { return it.origin != Shorts3{}; });
    if (item != frame.entities.end()) view_ = view_from(*item);
  }
  frame.player = view_.value_or(WirePlayer{});
  write_frame(out_, nullptr, frame, {kNoBaselines, max_clients_});
}

WireEntity* DemoCamera::choose_player(std::vector<WireEntity>& entities) {
  WireEntity *first = nullptr, *same = nullptr, *next = nullptr;
  for (WireEntity& entity : entities) {
    if (entity.number > max_clients_ || entity.models[0] == 0) continue;
    if (first == nullptr) first = &entity;
    if (entity.number == followed_) same = &entity;
    if (entity.number > followed_ && next == nullptr) next = &entity;
  }
  frames_missing_ = same != nullptr ? 0 : std::min(frames_missing_ + 1, kFramesToWaitForPlayer);
  const bool stays = followed_ != 0 && frames_missing_ < kFramesToWaitForPlayer;
  if (!std::exchange(wants_next_, false) && stays) return same;

  WireEntity* chosen = next != nullptr ? next : first;
  if (chosen == nullptr) return nullptr;
  followed_ = chosen->number;
  frames_missing_ = 0;
  out_.bytes(center_print_message("Following " + names_[followed_ - 1]));
  return chosen;
}

}  // namespace bulkhead
