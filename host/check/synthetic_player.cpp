#include "host/check/synthetic_player.h"

#include <algorithm>

#include "host/server/match/game_clock.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kMovesPerFrame = 4;
constexpr auto kMoveTime =
    std::chrono::duration_cast<std::chrono::milliseconds>(GameClock::kFrame) / kMovesPerFrame;
constexpr Duration kAbsence = std::chrono::seconds(4);  // Longer than a server keeps a slot for one who left.

struct ClientCvar {
  const char* name;
  const char* value;
  int flags = kCvarUserinfo;
};

// The last few are those that mods ask a client for, to catch cheats.
constexpr ClientCvar kClientCvars[] = {
    {"skin", "male/grunt"},
    {"gender", "male"},
    {"rate", "25000"},
    {"msg", "1"},
    {"hand", "0"},
    {"fov", "90"},
    {"spectator", "0"},
    {"timescale", "1", 0},
    {"cl_maxfps", "40", 0},
    {"cl_pitchspeed", "150", 0},
    {"cl_anglespeedkey", "1.5", 0},
    {"version", "Bulkhead " BULKHEAD_VERSION, 0},
};

// A real client has these, and so does not send them back to the server.
constexpr std::string_view kClientsOwnCommands[] = {
    "bind", "unbind", "cd", "clear", "connect", "exec", "play", "record", "stop", "screenshot", "stopsound"};

}  // namespace

// Each has a network of its own, in a range that is kept for tests.
SyntheticPlayer::SyntheticPlayer(EventLoop& loop, int number, int seed, Sightings& complaints)
    : loop_(loop),
      address_(Address::v4({198, 18, static_cast<std::uint8_t>(number), 1}, 27901)),
      complaints_(complaints),
      habits_(seed, number) {
  CvarTable& cvars = console_.cvars();
  std::ignore = cvars.set(Rights::kLocal, "name", fmt::format("Player{}", number + 1), kCvarUserinfo);
  for (const ClientCvar& cvar : kClientCvars)
    std::ignore = cvars.set(Rights::kLocal, cvar.name, cvar.value, cvar.flags);
  console_.set_router([this](const Invocation& call) { return route(call); });
}

void SyntheticPlayer::set_password(std::string_view password) {
  std::ignore = console_.cvars().set(Rights::kLocal, "password", password, kCvarUserinfo);
}

void SyntheticPlayer::receive(ByteView packet, Time now) {
  if (!connection_) return;
  const Result<Connection::Received> received = connection_->receive(packet, now);
  Status sound = received ? Status(kOk) : fail("refused, and {}", received.error().message);
  if (sound && received->kind == Connection::Received::Kind::kAdmitted) connection_->send_command("new");
  if (sound && received->kind == Connection::Received::Kind::kMessages)
    sound = reader_.read(received->packet.payload, *this);
  if (sound) return;
  complaints_.add(sound.error().message);
  leave(now);
}

Status SyntheticPlayer::take(const ServerMessage& message, ByteView /*as_sent*/) {
  if (std::holds_alternative<svc::Disconnect>(message))
    return fail("dropped, after the line: {}", last_print_);
  if (std::holds_alternative<svc::Reconnect>(message)) told_to_leave_ = true;
  if (std::holds_alternative<svc::LevelStart>(message)) in_level_ = false;
  if (const auto* print = std::get_if<svc::Print>(&message)) last_print_ = print->text;
  if (const auto* stuffed = std::get_if<svc::StuffText>(&message))
    std::ignore = stuffed_.append({std::string(stuffed->text), Rights::kMod});
  return kOk;
}

void SyntheticPlayer::frame_arrived() {
  in_level_ = has_entered_ = true;
  has_taken_part_ = has_taken_part_ || Habits::takes_part(reader_.level());
}

std::optional<Status> SyntheticPlayer::route(const Invocation& call) {
  const std::string name = to_lower(call.words[0]);
  if (name == "cmd") {
    connection_->send_command(call.words.rest);
  } else if (name == "precache") {
    connection_->send_command("begin " + call.words.rest);
  } else if (name == "changing" || name == "reconnect") {
    in_level_ = false;
    if (name == "reconnect") connection_->send_command("new");
  } else if (name == "disconnect" || name == "quit") {
    complaints_.add("told to " + name);
    told_to_leave_ = true;
  } else if (console_.knows(call.words[0])) {
    return std::nullopt;
  } else if (name[0] != '+' && name[0] != '-' && std::ranges::count(kClientsOwnCommands, name) == 0) {
    connection_->send_command(trim(fmt::format("{} {}", call.words[0], call.words.rest)));
  }
  return kOk;
}

void SyntheticPlayer::attend(Time now) {
  if (!connection_ && now < returns_at_) return;
  if (!connection_) {
    const auto send = [this](ByteView packet) { loop_.push(PacketEvent{address_, packet}); };
    connection_.emplace(send, ++visits_, now);
  }
  if (!connection_->established()) {
    if (!connection_->shake_hands(now, userinfo())) hang_up(now);
    return;
  }
  console_.run(stuffed_);
  if (told_to_leave_) return leave(now);
  connection_->keep_alive(now, in_level_);
}

void SyntheticPlayer::play(Time now) {
  stuffed_.frame_passed();
  if (!in_level_) return;
  Habits::Turn turn = habits_.take_turn(reader_.level());
  if (!turn.command.empty() && typed_.append({turn.command, Rights::kMod})) console_.run(typed_);
  typed_.frame_passed();
  connection_->send_userinfo(userinfo());
  turn.move.msec = kMoveTime.count();
  for (int i = 0; i < kMovesPerFrame; i++)
    connection_->send_move(turn.move, reader_.frame_to_acknowledge(), now);
}

void SyntheticPlayer::leave(Time now) {
  if (connection_) connection_->say_goodbye();
  hang_up(now);
}

void SyntheticPlayer::hang_up(Time now) {
  connection_.reset();
  stuffed_.clear();
  in_level_ = told_to_leave_ = false;
  returns_at_ = now + kAbsence;
}

}  // namespace bulkhead
