#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "host/client/listen/local_server.h"

struct uv_async_s;

namespace bulkhead {

// All that the client's thread and the server's share. The lock is held only to move or copy data, and every
// queue is bounded, so either side may stand still for any time.
class Mailbox final : public LocalPlayer {
 public:
  static constexpr std::size_t kMaxPackets = 512;  // Each way.
  static constexpr std::size_t kMaxStatements = 16384;
  static constexpr std::size_t kMaxLogBytes = 1 << 20;
  static constexpr std::size_t kMaxNotices = 16, kMaxNoticeBytes = 160, kMaxErrorBytes = 2048;
  static constexpr std::size_t kMaxSteps = 1024, kMaxGraph = 4096;

  // The console's names, each with its value if it is a cvar.
  using Directory = std::map<std::string, std::optional<std::string>, std::less<>>;

  struct Mail {
    std::deque<Bytes> packets;
    std::vector<ConsoleEvent> statements;
    bool player_away = false, quit = false;
  };

  // For the client's thread.
  void post_packet(ByteView packet);
  void post_statement(ConsoleEvent statement);
  void set_player_away(bool away);
  void ask_to_quit();
  LocalServer::News take_news();
  LocalServer::State state() const;
  std::shared_ptr<const Directory> directory() const;

  // For the server's. The bell is rung for each piece of mail, and must be taken away before it is closed.
  void set_bell(uv_async_s* bell);
  Mail take_mail();
  void write_log(std::string_view text);
  void publish(std::shared_ptr<const Directory> directory);
  void publish(bool running, double time_scale, std::size_t statements_finished);
  void report_failure(std::string why);

  void receive(ByteView packet) override;
  void notify(std::string_view notice) override;
  void note_failed_map(std::string_view why) override;
  void offer_saves() override;
  void note_frame(Duration cost) override;
  void note_graph(std::span<const GraphValue> values) override;

 private:
  void ring() const;

  mutable std::mutex mutex_;
  uv_async_s* bell_ = nullptr;
  Mail mail_;
  std::size_t statements_unfinished_ = 0;
  LocalServer::News news_;
  LocalServer::State state_;
  std::shared_ptr<const Directory> directory_;
};

}  // namespace bulkhead
