#pragma once

#include "host/client/listen/local_server.h"
#include "host/client/play/demo_session.h"
#include "host/client/play/server_session.h"
#include "host/core/net/network.h"

namespace bulkhead {

// Where the player is: nowhere, on a server, in the listen server's game or in a demo.
//
// A `Hold` keeps the rest of its script waiting until the player has arrived or has failed to; for a timed
// demo, until that has ended.
class Navigator {
 public:
  using Hold = CommandBuffer::Hold;

  struct Listener {
    std::function<void()> setting_out;
    // `why` is empty if that needs no telling. It is not called for a session that gives way to another.
    std::function<void(const std::string& why)> stranded;
    std::function<void()> left;  // After any session.
  };

  Navigator(Facilities& facilities, ServerSession::Equipment equipment, Network& network, LocalServer& server,
            Listener listener);

  // Not before the first frame, when there is no time and no renderer yet.
  bool is_ready() const { return facilities_.now != Time{}; }

  Status connect(std::string_view address, Rights rights, Hold hold);
  // For a server that stuffs `connect`, which may name no other.
  Status connect_again(std::string_view address);
  // Has the listen server run `statement`, and joins it if that starts a game.
  void host(std::string statement, Rights rights, Hold hold);
  Status play_demo(std::string_view name, bool timed, Hold hold);
  // To the server that was joined last.
  Status reconnect(Hold hold);
  void disconnect();

  // Whether it was from the server that is being visited.
  bool take(const PacketEvent& packet);
  // Takes the listen server's news, of which the packets are for this.
  LocalServer::News take_news();
  void advance(float real_seconds);
  void set_userinfo(const std::string& userinfo);

  // Each is null if there is none.
  Session* session() { return visit_ ? static_cast<Session*>(visit_.get()) : demo_.get(); }
  ServerSession* visit() { return visit_.get(); }
  DemoSession* demo() { return demo_.get(); }
  const std::optional<Address>& remote() const { return remote_; }
  Rights remote_chosen_by() const { return chosen_by_; }
  bool is_local() const { return visit_ && !remote_; }
  // Of the last advance().
  Tick tick() const { return tick_; }
  bool awaits_local_game() const { return awaits_local_game_; }

  // Opens a socket on first use, so that playing alone needs none.
  Status send(const Address& to, ByteView packet);

 private:
  void visit(ServerSession::Link link);
  void join_local_game();
  void leave();
  void end_session();
  float time_scale();

  Facilities& facilities_;
  ServerSession::Equipment equipment_;
  Network& network_;
  LocalServer& server_;
  Listener listener_;
  std::uint16_t qport_;
  std::string userinfo_, last_address_;
  std::optional<Address> remote_;
  Rights chosen_by_ = Rights::kLocal;
  LocalServer::State
      local_;  // From before the last news was taken, so that no packet from then is still to come.
  std::unique_ptr<ServerSession> visit_;
  std::unique_ptr<DemoSession> demo_;
  Hold hold_;
  Tick tick_;
  bool awaits_local_game_ = false;
};

}  // namespace bulkhead
