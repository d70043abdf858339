#pragma once

#include <deque>

#include "host/server/clients/client.h"
#include "host/server/match/match.h"

namespace bulkhead {

// A listen server keeps it for its own player.
inline constexpr ClientSlot kLocalSlot{0};

// A request to connect, whose challenge was right.
struct Knock {
  Address from;
  std::uint16_t qport;
  std::int32_t challenge;
  Dialect dialect{};
  std::string own_userinfo{};
  std::string userinfo{};
  std::string acceptance{};  // The packet to send if the client is let in.
};

// The server's clients by slot, and their comings and goings as both they and the mod are told of them.
class Roster {
 public:
  Roster(Services& services, Match& match) : services_(services), match_(match) {}

  int size() const { return static_cast<int>(slots_.size()); }
  // Only while no mod knows the clients. Those beyond the end move down, or are dropped if there is no room.
  void resize(int size);

  // Null for a slot that is empty or does not exist.
  Client* at(ClientSlot slot) const;
  // Routers change ports, so a client is known by its IP address and its qport. Null if it is nobody's.
  Client* sender_of(const PacketEvent& packet) const;

  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (const auto& client : slots_) {
      if (client) visit(*client);
    }
  }
  // Those that are connected.
  std::vector<Client*> players() const;

  bool local_player_is_spawned() const;

  // As of the last frame.
  int frags_of(const Client& client) const;

  // The one that this would replace, or null.
  Client* earlier_connection(const Knock& knock) const;
  // The answer is sent once the mod has given one.
  void knock(const Knock& knock);
  void change_userinfo(Client& client, std::string_view userinfo);
  // The mod's reply to one of those two.
  void take_reply(const Input& input, const effect::Reply& reply);

  // `reason` follows the client's name in what everyone is told; if it is empty, the mod has told them.
  void drop(Client& client, std::string_view reason);
  // For a client that the mod will not have.
  void turn_away(ClientSlot slot, std::string_view message);
  // For one that has made the mod fail. Too often, and it is kicked.
  void strike(Client& client, Offences::Weight weight);
  // For one that the mod could not bring into the level. It loads that again.
  void send_back(Client& client);
  // An address that does so twice in a minute is refused for the rest of it.
  void note_hang_on_connect(const Address& from);
  // At once, without telling the mod.
  void dismiss_all(std::string_view farewell);
  // The same, but for the local player.
  void dismiss_guests(std::string_view farewell);
  // Drops the silent and the overflowed, and frees the slots of those who have left.
  void sweep();

  void leave_level();
  void leave_game();
  void enter_level();
  // For the interludes of a match that has stopped.
  void enter_ending();
  // Goes on to the next, or to the level. If there is neither, the game is over.
  void finish_interlude();

  void broadcast(PrintLevel level, std::string_view text) const;
  // Also to those who are waiting for a level.
  void announce(std::string_view text) const;

  // One message, with whatever reliable data is due.
  void transmit(Client& client, ByteView unreliable = {});

 private:
  void seat_as_saved();
  std::optional<ClientSlot> free_slot() const;
  Result<std::string> userinfo_for_mod(std::string_view sent, const Address& address) const;
  void offer(Client& client);
  void let_in(Client& client);
  void take_out_of_level(Client& client);
  void tell_mod_of_leaving(Client& client);
  void dismiss(Client& client, std::string_view farewell);

  Services& services_;
  Match& match_;
  std::vector<std::unique_ptr<Client>> slots_;
  mutable std::array<std::uint8_t, 4096>
      guesses_{};  // The slot in which sender_of() last found such a sender.
  Writer packet_;
  std::deque<std::pair<Address, Time>> hangs_on_connect_;
};

}  // namespace bulkhead
