#pragma once

#include "host/check/findings.h"
#include "host/check/habits.h"
#include "host/client/session/connection.h"
#include "host/client/session/level_reader.h"
#include "host/core/events/event_loop.h"
#include "shared/console/console.h"

namespace bulkhead {

// A client without a screen, whose packets become events of the loop. It obeys what is stuffed to it as far
// as a mod can tell, and comes back whenever it is refused or dropped.
class SyntheticPlayer final : LevelReader::Listener {
 public:
  // `complaints` is told why it was refused or dropped.
  SyntheticPlayer(EventLoop& loop, int number, int seed, Sightings& complaints);

  const Address& address() const { return address_; }
  bool has_entered() const { return has_entered_; }
  bool has_taken_part() const { return has_taken_part_; }

  void set_password(std::string_view password);

  void receive(ByteView packet, Time now);
  // Connects, and keeps the connection alive. Call it after each event.
  void attend(Time now);
  // A frame's worth of moves, and perhaps a command. Call it after each of the server's frames.
  void play(Time now);
  // For a few seconds.
  void leave(Time now);

 private:
  Status take(const ServerMessage& message, ByteView as_sent) override;
  void frame_arrived() override;

  std::optional<Status> route(const Invocation& call);
  std::string userinfo() const { return console_.cvars().info_string(kCvarUserinfo); }
  void hang_up(Time now);

  EventLoop& loop_;
  Address address_;
  Sightings& complaints_;
  Habits habits_;
  Console console_;
  CommandBuffer stuffed_{{[](std::string_view) {}}}, typed_{{[](std::string_view) {}}};

  std::optional<Connection> connection_;
  LevelReader reader_;
  Time returns_at_ = Time::min();
  std::uint16_t visits_ = 0;
  std::string last_print_;
  bool in_level_ = false, told_to_leave_ = false;
  bool has_entered_ = false, has_taken_part_ = false;
};

}  // namespace bulkhead
