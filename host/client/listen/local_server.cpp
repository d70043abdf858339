#include "host/client/listen/local_server.h"

#include <uv.h>

#include <csignal>
#include <future>
#include <thread>
#include <utility>

#include "host/client/listen/mailbox.h"
#include "host/core/events/helper_thread.h"
#include "host/server/admin/machine.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr Duration kLongestShutdown = std::chrono::seconds(5);
constexpr Duration kDirectoryInterval = std::chrono::milliseconds(250);

std::shared_ptr<const Mailbox::Directory> directory_of(const Server& server) {
  auto directory = std::make_shared<Mailbox::Directory>();
  for (std::string& name : server.console().names()) directory->emplace(std::move(name), std::nullopt);
  for (const CvarTable::Entry* entry : server.console().cvars().sorted()) {
    const Cvar& cvar = entry->cvar;
    const bool is_secret = entry->spec && entry->spec->mod == ModAccess::kNone;
    const std::string value = is_secret ? "" : cvar.latched.value_or(cvar.value);
    (*directory)[cvar.name] = value;
    if (entry->spec && !entry->spec->also.empty()) (*directory)[entry->spec->also] = value;
  }
  (*directory)[server.settings().basedir.name] = server.settings().next_folders().basedir;
  return directory;
}

// Null if there is no such name. The engine's are in lower case, and may be typed in any.
const std::optional<std::string>* look_up(const Mailbox::Directory& directory, std::string_view name) {
  auto found = directory.find(name);
  if (found == directory.end()) found = directory.find(to_lower(name));
  return found != directory.end() ? &found->second : nullptr;
}

// All that lives on the server's thread.
class ServerThread {
 public:
  ServerThread(Mailbox& mailbox, const Places& places)
      : mailbox_(mailbox), server_(loop_, log_, places, draw_entropy(), &mailbox) {
    const auto rung = [](uv_async_t* bell) {
      auto& self = *static_cast<ServerThread*>(bell->data);
      self.loop_.guard([&] { self.fetch_mail(); });
    };
    bell_ = make_handle<uv_async_t>(this, [&](auto* bell) { return uv_async_init(loop_.uv(), bell, rung); });
    mailbox_.set_bell(bell_.get());
  }
  ~ServerThread() { mailbox_.set_bell(nullptr); }
  ServerThread(const ServerThread&) = delete;
  ServerThread& operator=(const ServerThread&) = delete;

  Status start(CommandLine line) {
    line.commands.clear();
    if (Status started = server_.start(line); !started) return started;
    loop_.push(ClockEvent{});
    take_event();
    return kOk;
  }

  void serve() {
    while (!server_.exit_status() && now_ < give_up_at_) take_event();
  }

 private:
  void fetch_mail() {
    Mailbox::Mail mail = mailbox_.take_mail();
    for (const ByteView packet : mail.packets) loop_.push(PacketEvent{Address::loopback(), packet});
    for (ConsoleEvent& statement : mail.statements) loop_.push(std::move(statement));
    if (mail.quit || mail.player_away != player_away_) loop_.push(ClockEvent{});
    player_away_ = mail.player_away;
    quit_was_asked_for_ = mail.quit;
  }

  void take_event() {
    const Event event = loop_.next(std::min(server_.deadline(), give_up_at_));
    now_ = event.time;
    if (std::holds_alternative<ConsoleEvent>(event.what)) statements_begun_++;
    // After the statements that came with it.
    if (std::holds_alternative<ClockEvent>(event.what) && quit_was_asked_for_ && give_up_at_ == kNever) {
      give_up_at_ = now_ + kLongestShutdown;
      server_.quit();
    }
    server_.set_player_away(player_away_);
    server_.handle(event);
    if (std::holds_alternative<ConsoleEvent>(event.what) && loop_.has_queued()) return;  // A config has many.
    publish();
  }

  void publish() {
    const std::size_t finished = server_.busy() ? 0 : std::exchange(statements_begun_, 0);
    if (finished > 0 || now_ >= directory_due_at_) {
      mailbox_.publish(directory_of(server_));
      directory_due_at_ = now_ + kDirectoryInterval;
    }
    mailbox_.publish(server_.running(), server_.time_scale(), finished);
  }

  Mailbox& mailbox_;
  EventLoop loop_;
  Log log_{[this](std::string_view text) { mailbox_.write_log(text); }};
  Server server_;
  Handle<uv_async_t> bell_;

  bool player_away_ = false, quit_was_asked_for_ = false;
  std::size_t statements_begun_ = 0;  // Since the server last had none to finish.
  Time now_{}, directory_due_at_{}, give_up_at_ = kNever;
};

// `line` and `places` last only until `started` is set.
void run_server(Mailbox& mailbox, const CommandLine& line, const Places& places,
                std::promise<Status> started) {
  bool is_serving = false;
  try {
    const auto thread = std::make_unique<ServerThread>(mailbox, places);
    const Status status = thread->start(line);
    is_serving = true;
    started.set_value(status);
    if (status) thread->serve();
  } catch (const std::exception& failure) {
    const Error error = fail("the local server has stopped: {}", failure.what());
    is_serving ? mailbox.report_failure(error.message) : started.set_value(error);
  }
}

}  // namespace

struct LocalServer::Parts {
  Mailbox mailbox;
  std::thread thread;
  Tape* tape = nullptr;

  template <typename Look>
  auto observe(const Look& look) {
    return tape->observe(Tape::Subject::kLocalServer, look);
  }
};

template <typename Io>
void on_tape(Io& io, GraphValue& it) {
  io(it.value, it.colour);
}
template <typename Io>
void on_tape(Io& io, LocalServer::News& it) {
  io(it.log, it.packets, it.notices, it.steps, it.graph, it.map_error, it.offers_saves);
}
template <typename Io>
void on_tape(Io& io, LocalServer::State& it) {
  io(it.running, it.busy, it.time_scale, it.failure);
}

Result<std::unique_ptr<LocalServer>> LocalServer::start(const CommandLine& line, const Places& places,
                                                        Tape& tape) {
  std::promise<Status> promise;
  std::future<Status> started = promise.get_future();
  auto parts = std::make_unique<Parts>();
  parts->tape = &tape;
  if (tape.is_playing()) {
    parts->mailbox.publish(std::make_shared<Mailbox::Directory>());
    return std::unique_ptr<LocalServer>(new LocalServer(std::move(parts)));
  }
  parts->thread = start_helper_thread(
      [&mailbox = parts->mailbox, &line, &places, promise = std::move(promise)]() mutable {
        run_server(mailbox, line, places, std::move(promise));
      });
  std::unique_ptr<LocalServer> server(new LocalServer(std::move(parts)));
  if (const Status status = started.get(); !status) return status.error();
  return server;
}

LocalServer::LocalServer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

LocalServer::~LocalServer() {
  parts_->mailbox.ask_to_quit();
  if (parts_->thread.joinable()) parts_->thread.join();
}

void LocalServer::send(ByteView packet) { parts_->mailbox.post_packet(packet); }

void LocalServer::run(std::string statement, Rights rights) {
  parts_->mailbox.post_statement({std::move(statement), rights, true});
}

void LocalServer::set_player_away(bool away) { parts_->mailbox.set_player_away(away); }

LocalServer::News LocalServer::take_news() {
  return parts_->observe([&] { return parts_->mailbox.take_news(); });
}

LocalServer::State LocalServer::state() const {
  return parts_->observe([&] { return parts_->mailbox.state(); });
}

bool LocalServer::knows(std::string_view name) const {
  return parts_->observe([&] { return look_up(*parts_->mailbox.directory(), name) != nullptr; });
}

std::vector<std::string> LocalServer::names() const {
  return parts_->observe([&] {
    const auto directory = parts_->mailbox.directory();
    std::vector<std::string> list;
    list.reserve(directory->size());
    for (const auto& entry : *directory) list.push_back(entry.first);
    return list;
  });
}

std::optional<std::string> LocalServer::find_cvar(std::string_view name) const {
  return parts_->observe([&] {
    const auto directory = parts_->mailbox.directory();
    const auto* value = look_up(*directory, name);
    return value != nullptr ? *value : std::nullopt;
  });
}

}  // namespace bulkhead
