#include "host/client/app/navigator.h"

#include "host/core/files/disk.h"
#include "host/core/net/resolve.h"
#include "shared/base/text.h"

namespace bulkhead {

Navigator::Navigator(Facilities& facilities, ServerSession::Equipment equipment, Network& network,
                     LocalServer& server, Listener listener)
    : facilities_(facilities),
      equipment_(std::move(equipment)),
      network_(network),
      server_(server),
      listener_(std::move(listener)),
      qport_(static_cast<std::uint16_t>(facilities.seed)) {}

Status Navigator::send(const Address& to, ByteView packet) {
  if (!network_.endpoint()) {
    if (Status opened = network_.listen({}); !opened) return opened;
  }
  network_.send(to, packet);
  return kOk;
}

Status Navigator::connect(std::string_view address, Rights rights, Hold hold) {
  const Result<Address> to = resolve_server(address, facilities_.tape);
  if (!to) return to.error();
  if (Status opened = network_.endpoint() ? Status(kOk) : network_.listen({}); !opened) return opened;
  last_address_ = address;
  chosen_by_ = rights;
  leave();
  remote_ = *to;
  visit({last_address_, [this, to = *to](ByteView packet) { network_.send(to, packet); }, qport_});
  facilities_.output.line("Connecting to {}", to->text());
  hold_ = std::move(hold);
  return kOk;
}

Status Navigator::reconnect(Hold hold) {
  if (last_address_.empty()) return fail("no server has been joined yet; `connect ADDRESS` joins one");
  return connect(std::string(last_address_), chosen_by_, std::move(hold));
}

// A name is not looked up, as a server could make that take any time.
Status Navigator::connect_again(std::string_view address) {
  const auto names = [&](std::string_view known) {
    return equal_ignoring_case(address, known) || fmt::format("{}:{}", address, kDefaultPort) == known ||
           fmt::format("{}:{}", known, kDefaultPort) == address;
  };
  if (!remote_ || !(names(last_address_) || names(remote_->text()))) {
    return fail("a server or a mod may not run connect, to send you to {}", address);
  }
  visit_->start_over();
  return kOk;
}

void Navigator::visit(ServerSession::Link link) {
  visit_ = std::make_unique<ServerSession>(facilities_, equipment_, std::move(link), userinfo_);
  listener_.setting_out();
}

void Navigator::host(std::string statement, Rights rights, Hold hold) {
  server_.run(std::move(statement), rights);
  awaits_local_game_ = local_.busy = true;
  hold_ = std::move(hold);
  listener_.setting_out();
}

void Navigator::join_local_game() {
  if (local_.busy && !local_.failure) return;
  awaits_local_game_ = false;
  if (local_.running && (!is_local() || visit_->ending())) {
    end_session();
    visit(
        {"This game", [this](ByteView packet) { network_.send(Address::loopback(), packet); }, qport_, true});
  } else if (session() == nullptr) {
    hold_.reset();
    listener_.stranded(local_.failure.value_or(""));
  }
}

Status Navigator::play_demo(std::string_view name, bool timed, Hold hold) {
  const std::string path = fmt::format("demos/{}{}", name, has_extension(name, ".dm2") ? "" : ".dm2");
  Result<Bytes> file = facilities_.files.read(path);
  if (!file) return file.error();
  leave();
  demo_ = std::make_unique<DemoSession>(facilities_, path, std::move(*file), timed);
  hold_ = std::move(hold);
  listener_.setting_out();
  return kOk;
}

void Navigator::disconnect() {
  leave();
  listener_.stranded("");
}

void Navigator::leave() {
  if (is_local() || awaits_local_game_) server_.run("killserver", Rights::kLocal);
  awaits_local_game_ = false;
  hold_.reset();
  end_session();
}

void Navigator::end_session() {
  if (session() == nullptr) return;
  visit_.reset();
  demo_.reset();
  remote_.reset();
  clear_stage(facilities_);
  listener_.left();
}

bool Navigator::take(const PacketEvent& packet) {
  if (packet.from.is_loopback() ? !is_local() : packet.from != remote_) return false;
  visit_->receive(packet.data);
  return true;
}

LocalServer::News Navigator::take_news() {
  local_ = server_.state();
  return server_.take_news();
}

void Navigator::set_userinfo(const std::string& userinfo) {
  userinfo_ = userinfo;
  if (visit_) visit_->set_userinfo(userinfo);
}

// A demo goes at the speed at which it was played, and by the player's own timescale too. It has no frames
// from the time of a pause.
float Navigator::time_scale() {
  if (is_local()) return static_cast<float>(local_.time_scale);
  const float told = session()->level().time_scale;
  if (!demo_) return told;
  if (demo_->signs().paused) return 0;
  return (told > 0 ? told : 1) * parse_number<float>(trim(server_.value_of("timescale"))).value_or(1);
}

void Navigator::advance(float real_seconds) {
  tick_ = {real_seconds, session() != nullptr ? time_scale() : 1};
  if (Session* const running = session()) running->advance(tick_);
  if (awaits_local_game_) join_local_game();
  const Session* const current = session();
  if (current == nullptr) return;

  const std::optional<std::string> failure = is_local() ? local_.failure : std::nullopt;
  if (const std::optional<std::string> why = failure ? failure : current->ending();
      why && !awaits_local_game_) {
    leave();
    return listener_.stranded(*why);
  }
  const bool arrived = current->playing() || (visit_ && visit_->in_interlude());
  if (arrived && !awaits_local_game_ && !(demo_ && demo_->timed())) hold_.reset();
}

}  // namespace bulkhead
