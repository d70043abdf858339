#include "host/server/clients/frame_sender.h"

#include <algorithm>

namespace bulkhead {
namespace {

// The room that sounds and effects keep in a full packet, at the cost of far entities.
constexpr std::size_t kRoomForExtras = 320;
constexpr std::size_t kSoundBytes = 14;
// A message this long is a scoreboard or an inventory, not an effect. It gets a packet of its own if it needs
// one.
constexpr std::size_t kLongMessage = 64;

}  // namespace

input::RunFrame FrameSender::prepare_frame(Time due) {
  due_ = due;
  input::RunFrame frame;
  roster_.for_each([&](Client& client) {
    if (!client.spawned()) return;
    client.frame_receipt = client.channel.received();
    frame.pings.push_back({client.slot, client.frames.ping(), client.extended.viewing});
  });
  return frame;
}

void FrameSender::show_frame_to_encoders() {
  const Level& level = *match_.level;
  unsigned strides = 0;
  roster_.for_each(
      [&](const Client& client) { strides |= client.frame_receipt ? 1U << client.cadence.stride() : 0; });
  bool is_sent = false;
  for (int stride = 1; stride <= level.frame_divisor; stride++) {
    if ((strides >> stride & 1) == 0) continue;
    if (!encoders_[stride]) encoders_[stride] = std::make_unique<FrameEncoder>(stride);
    level.frame % stride == 0 ? encoders_[stride]->begin_frame(level) : encoders_[stride]->pass_over(level);
    is_sent = is_sent || level.frame % stride == 0;
  }
  if (is_sent) view_.survey(level);
}

void FrameSender::send_frame() {
  match_.read_snapshot();
  match_.count_frame();
  show_frame_to_encoders();
  const Network::Batch batch(services_.network, due_, Settings::milliseconds(longest_hold_));
  roster_.for_each([&](Client& client) {
    if (!client.cadence.takes(match_.level->frame)) client.frame_receipt.reset();
    if (!client.frame_receipt) return;
    // In a pause, no frame follows to make up for it.
    if (client.is_within_rate(services_.now) || match_.frame_is_last()) {
      send_frame_to(client);
    } else {
      client.frames.withhold();
    }
    client.frame_receipt.reset();
    client.clear_frame_extras();
    if (match_.level->frame % match_.level->frame_divisor == 0) client.change_frame_rate(match_.level->frame);
  });
}

void FrameSender::send_frame_to(Client& client) {
  const Level& level = *match_.level;
  const Dialect& dialect = client.dialect();
  body_.truncate(0);
  spill_.truncate(0);
  if (level.snapshot.players[number(client.slot)].present) {
    const std::int32_t frame = client.cadence.number_of(level.frame);
    const Sight* base = client.frames.base_for(frame, dialect);
    Sight& sight = client.frames.add(frame, services_.now);
    view_.look(client.slot, sight);
    if (!client.wishes.wants_gibs()) sight.entities.remove(view_.gibs());
    sight.has_footsteps = client.wishes.wants_footsteps();
    if (base != nullptr) client.wishes.leave_out(sight.player, base->player, dialect);

    const std::size_t room = client.frame_room();
    const std::size_t extras =
        std::min(client.extras.size() + kSoundBytes * client.sounds.size(), kRoomForExtras);
    write_custom(client, sight, room);
    encoders_[client.cadence.stride()]->write(body_, room - extras - custom_.size(), base, sight, view_,
                                              dialect);
    body_.bytes(custom_.view());
    add_extras(client, sight, room);
    client.has_had_frame = true;
  }

  // Reliable data that would crowd the frame out, or be lost with any fragment of it, goes ahead of it, under
  // the last frame's acknowledgement.
  if (const std::size_t reliable = client.channel.reliable_due();
      reliable > 0 && reliable + body_.size() > dialect.payload)
    roster_.transmit(client);
  client.channel.acknowledge(*client.frame_receipt);
  roster_.transmit(client, body_.view());
  if (spill_.size() > 0) roster_.transmit(client, spill_.view());
}

void FrameSender::write_custom(Client& client, Sight& sight, std::size_t room) {
  custom_.truncate(0);
  if (!client.extended.feed) return;
  CustomFeed& feed = *client.extended.feed;
  EntitySet hidden = feed.hidden();
  hidden.erase(number(sight.own));
  sight.entities.remove(hidden);
  feed.write(custom_, CustomFeed::room_in(room), sight.number);
}

void FrameSender::add_extras(Client& client, const Sight& sight, std::size_t room) {
  for (SoundStart sound : client.sounds) {
    if (body_.size() + kSoundBytes > room) break;
    // The client knows where an entity is only while it can see it.
    sound.positioned = sound.positioned || !sight.entities.contains(number(sound.entity));
    write_sound(body_, sound);
  }
  ByteView rest = client.extras.view();
  for (const std::size_t size : client.extra_sizes) {
    const ByteView message = rest.first(size);
    rest = rest.subspan(size);
    if (body_.size() + message.size() <= room) {
      body_.bytes(message);
    } else if (message.size() >= kLongMessage && spill_.size() + message.size() <= kMaxPayload) {
      spill_.bytes(message);
    }
  }
}

void FrameSender::send_keepalives(bool frame_was_sent) {
  const bool paused = match_.paused();
  roster_.for_each([&](Client& client) {
    if (client.state == Client::State::kKnocking) return;
    if (client.spawned() && (frame_was_sent || !client.is_within_rate(services_.now))) return;
    // A frame may stand in a debugger for any time, and a client's commands wait for an acknowledgement.
    if (client.frame_receipt && match_.debugger() != 0) {
      client.frame_receipt = client.channel.received();
      client.channel.acknowledge(*client.frame_receipt);
    }
    // While the game is paused moves are thrown away, so there is no frame to wait for.
    if (paused && !client.frame_receipt) client.channel.acknowledge(client.channel.received());
    roster_.transmit(client);
  });
}

}  // namespace bulkhead
