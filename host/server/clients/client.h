#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/core/net/token_bucket.h"
#include "host/server/access/move_budget.h"
#include "host/server/access/rate.h"
#include "host/server/clients/cadence.h"
#include "host/server/clients/custom_feed.h"
#include "host/server/clients/frame_history.h"
#include "host/server/clients/offences.h"
#include "host/server/clients/packing.h"
#include "host/server/clients/wishes.h"
#include "shared/protocol/address.h"
#include "shared/protocol/netchan.h"
#include "shared/protocol/server_messages.h"

namespace bulkhead {

// One connection.
struct Client {
  enum class State {
    kKnocking,  // It has asked to connect, and has had no answer.
    kWaiting,   // It is connected, and has yet to ask for the level.
    kLoading,   // It is being sent the level, or is shown an interlude.
    kSpawned,   // It is in the level.
    kLeaving,   // It has been dropped, and is being told so.
  };

  // With the running game process, which may be younger than the connection.
  enum class Standing { kUnknown, kOffered, kAdmitted };

  // What it has of Bulkhead's extensions in this level.
  struct Extended {
    std::string program;  // These two as it was told.
    float time_scale = 1;
    std::uint32_t viewing = 0;         // As in a RunFrame.
    std::unique_ptr<CustomFeed> feed;  // From the first time that it runs a module.
  };

  Client(ClientSlot slot, const Address& address, std::uint16_t qport, const Dialect& dialect, Time now);

  const Dialect& dialect() const { return channel.dialect(); }
  bool connected() const { return state != State::kKnocking && state != State::kLeaving; }
  bool spawned() const { return state == State::kSpawned; }
  // The player of a listen server.
  bool is_local() const { return address.is_loopback(); }
  bool is_within_rate(Time now) { return is_local() || allowance().allows(now); }
  TokenBucket& allowance() { return spawned() ? bandwidth : loading; }

  // Reads the name, the rate and the level of prints wanted.
  void set_userinfo(std::string info);

  // Always arrives. A client that falls too far behind on these is marked `overflowed`.
  void send(ByteView message);
  // Arrives unless the client is far behind, as in a flood of prints.
  void send_unless_behind(ByteView message);
  void print(PrintLevel level, std::string_view text);
  void stuff(std::string_view command) { send(stuff_text_message(command)); }
  // These go with the next frame, if there is room.
  void send_with_frame(ByteView message);
  void send_with_frame(const SoundStart& sound);
  void clear_frame_extras();

  // Gives it the rate that it has asked for, if any, after this frame of the game.
  void change_frame_rate(std::int32_t frame);
  // The most that one frame may take, so that the rate limit does not hold back too many after it.
  std::size_t frame_room() const;

  // Forgets all that belongs to one level.
  void reset_level();

  ClientSlot slot;
  Address address;
  std::uint16_t qport;
  std::int32_t challenge = 0;
  std::string acceptance;  // The packet that admits it.
  bool was_greeted = false;
  State state = State::kKnocking;
  Standing standing = Standing::kUnknown;
  Time heard_at;
  Time active_at;    // Its player last did something.
  Time state_since;  // When it knocked, was let in, or was dropped.
  Offences offences;
  std::optional<Time> move_crashed_at;  // The mod last did, in one of its moves.

  std::string own_userinfo;   // As the client has it.
  std::string sent_userinfo;  // The same, less what the server has ruled out.
  std::string userinfo;       // As the mod left it.
  std::string name;
  std::string known_as;  // The name that it had when that was last looked at.
  Allowance name_changes;
  int print_level = 0;

  Netchan channel;
  TokenBucket bandwidth;
  TokenBucket loading;  // Takes its place until the client is in the level.
  bool overflowed = false;
  Writer extras;  // Messages, end to end.
  std::vector<std::size_t> extra_sizes;
  std::vector<SoundStart> sounds;

  std::int32_t load_id = 0;  // Of the level data that it is being sent.
  Download download;
  TokenBucket disk;    // The bytes that its downloads make the server read.
  TokenBucket packer;  // Those that it makes the server compress.

  MoveStyle move_style;  // As it was told for this level.
  UserCmd last_move{};
  MoveBudget move_budget;
  int queued_inputs = 0;  // Since the last step was sent.
  // What had been received when the frame now being run was started. None if it was not in the level then.
  std::optional<Netchan::Receipt> frame_receipt;
  bool has_had_frame = false;  // Of this level.
  FrameHistory frames;
  Cadence cadence;
  Wishes wishes;
  Extended extended;
};

}  // namespace bulkhead
