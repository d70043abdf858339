#include "host/server/clients/frame_sender.h"

#include <algorithm>
#include <utility>

namespace bulkhead {
namespace {

// The room that sounds and effects keep in a full packet, at the cost of far entities.
constexpr std::size_t kRoomForExtras = 320;
constexpr std::size_t kSoundBytes = 14;
// A message this long is a scoreboard or an inventory, not an effect. It gets a packet of its own if it needs
// one.
constexpr std::size_t kLongMessage = 64;
// A client may have overwritten a frame that is nearly as old as its whole backup.
constexpr int kOldestBase = kFrameBackup - 4;

}  // namespace

void FrameSender::start_frame() {
  input::RunFrame frame;
  roster_.for_each([&](Client& client) {
    if (!client.spawned()) return;
    client.frame_receipt = client.channel.received();
    frame.pings.push_back({client.slot, client.ping()});
  });
  match_.clock.frame_started(services_.now);
  match_.tell({std::move(frame)});
  match_.send_step(services_.settings.game_timeout);
}

void FrameSender::send_frame() {
  match_.read_snapshot();
  match_.level->frame++;
  roster_.for_each([&](Client& client) {
    if (!client.frame_receipt) return;
    if (client.bandwidth.allows(services_.now)) {
      send_frame_to(client);
    } else {
      client.frames_withheld++;
    }
    client.frame_receipt.reset();
    client.clear_frame_extras();
  });
}

const Frame* FrameSender::base_for(const Client& client) const {
  const std::int32_t number = client.last_frame;
  if (number <= 0 || number >= match_.level->frame || match_.level->frame - number > kOldestBase)
    return nullptr;
  const Frame& frame = client.frames[number % kFrameBackup].frame;
  return frame.number == number ? &frame : nullptr;
}

void FrameSender::send_frame_to(Client& client) {
  const Level& level = *match_.level;
  body_.truncate(0);
  spill_.truncate(0);
  if (level.snapshot.players[number(client.slot)].present) {
    const Frame* base = base_for(client);
    auto& [frame, sent] = client.frames[level.frame % kFrameBackup];
    sent = services_.now;
    frame.number = level.frame;
    frame.withheld = std::min(std::exchange(client.frames_withheld, 0), 255);
    view_.look(level, client.slot, frame);

    const std::size_t extras =
        std::min(client.extra_bytes + kSoundBytes * client.sounds.size(), kRoomForExtras);
    const auto remoteness = [&](const WireEntity& entity) { return view_.remoteness(entity); };
    write_frame_within(kMaxPayload - extras, remoteness, body_, base, frame,
                       {level.baselines, roster_.size()});
    add_extras(client, frame);
  }

  // Reliable data that would crowd the frame out goes ahead of it, under the last frame's acknowledgement.
  if (client.channel.reliable_due() + body_.size() > kMaxPayload) roster_.transmit(client);
  client.channel.acknowledge(*client.frame_receipt);
  roster_.transmit(client, body_.view());
  if (spill_.size() > 0) roster_.transmit(client, spill_.view());
}

void FrameSender::add_extras(Client& client, const Frame& frame) {
  for (SoundStart sound : client.sounds) {
    if (body_.size() + kSoundBytes > kMaxPayload) break;
    // The client knows where an entity is only while it can see it.
    sound.positioned = sound.positioned || !std::ranges::binary_search(frame.entities, number(sound.entity),
                                                                       {}, &WireEntity::number);
    write_sound(body_, sound);
  }
  for (const Bytes& message : client.extras) {
    if (body_.size() + message.size() <= kMaxPayload) {
      body_.bytes(message);
    } else if (message.size() >= kLongMessage && spill_.size() + message.size() <= kMaxPayload) {
      spill_.bytes(message);
    }
  }
}

void FrameSender::send_keepalives(bool frame_was_sent) {
  const bool paused = !services_.settings.timescale.is_on();
  roster_.for_each([&](Client& client) {
    if (client.state == Client::State::kKnocking) return;
    if (client.spawned() && (frame_was_sent || !client.bandwidth.allows(services_.now))) return;
    // While the game is paused moves are thrown away, so there is no frame to wait for.
    if (paused && !client.frame_receipt) client.channel.acknowledge(client.channel.received());
    roster_.transmit(client);
  });
}

}  // namespace bulkhead
