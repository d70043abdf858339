#include "host/client/listen/mailbox.h"

#include <uv.h>

#include <utility>

#include "host/server/match/orders.h"
#include "shared/protocol/netchan.h"

namespace bulkhead {
namespace {

// Half goes at once, so that a list that stays full is not moved for each addition.
template <typename List>
void forget_oldest(List& list, std::size_t limit) {
  if (list.size() > limit) list.erase(list.begin(), list.end() - static_cast<std::ptrdiff_t>(limit / 2));
}

std::string shortened(std::string_view text, std::size_t limit) {
  std::string line = on_one_line(std::string(text.substr(0, limit + 1)));
  if (line.size() > limit) line.replace(limit - 3, line.npos, "...");
  return line;
}

}  // namespace

void Mailbox::ring() const {
  if (bell_ != nullptr) uv_async_send(bell_);
}

void Mailbox::post_packet(ByteView packet) {
  if (packet.size() > kMaxPacket) return;
  const std::lock_guard lock(mutex_);
  mail_.packets.emplace_back(packet.begin(), packet.end());
  forget_oldest(mail_.packets, kMaxPackets);
  ring();
}

void Mailbox::post_statement(ConsoleEvent statement) {
  if (statement.line.size() > kMaxStatement)
    return write_log(fmt::format("a command of more than {} bytes was dropped\n", kMaxStatement));
  std::unique_lock lock(mutex_);
  if (statements_unfinished_ >= kMaxStatements) {
    lock.unlock();
    return write_log("too many commands are waiting for the server; one was dropped\n");
  }
  statements_unfinished_++;
  mail_.statements.push_back(std::move(statement));
  ring();
}

void Mailbox::set_player_away(bool away) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(mail_.player_away, away) != away) ring();
}

void Mailbox::ask_to_quit() {
  const std::lock_guard lock(mutex_);
  mail_.quit = true;
  ring();
}

LocalServer::News Mailbox::take_news() {
  const std::lock_guard lock(mutex_);
  return std::exchange(news_, {});
}

LocalServer::State Mailbox::state() const {
  const std::lock_guard lock(mutex_);
  LocalServer::State state = state_;
  state.busy = statements_unfinished_ > 0 && !state.failure;
  return state;
}

std::shared_ptr<const Mailbox::Directory> Mailbox::directory() const {
  const std::lock_guard lock(mutex_);
  return directory_;
}

void Mailbox::set_bell(uv_async_s* bell) {
  const std::lock_guard lock(mutex_);
  bell_ = bell;
}

Mailbox::Mail Mailbox::take_mail() {
  const std::lock_guard lock(mutex_);
  return {std::exchange(mail_.packets, {}), std::exchange(mail_.statements, {}), mail_.player_away,
          mail_.quit};
}

void Mailbox::write_log(std::string_view text) {
  const std::lock_guard lock(mutex_);
  news_.log += text;
  forget_oldest(news_.log, kMaxLogBytes);
}

void Mailbox::publish(std::shared_ptr<const Directory> directory) {
  const std::lock_guard lock(mutex_);
  directory_.swap(directory);
}

void Mailbox::publish(bool running, double time_scale, std::size_t statements_finished) {
  const std::lock_guard lock(mutex_);
  state_.running = running;
  state_.time_scale = time_scale;
  statements_unfinished_ -= statements_finished;
}

void Mailbox::report_failure(std::string why) {
  const std::lock_guard lock(mutex_);
  state_ = {.failure = std::move(why)};
}

void Mailbox::receive(ByteView packet) {
  const std::lock_guard lock(mutex_);
  news_.packets.emplace_back(packet.begin(), packet.end());
  forget_oldest(news_.packets, kMaxPackets);
}

void Mailbox::notify(std::string_view notice) {
  const std::lock_guard lock(mutex_);
  news_.notices.push_back(shortened(notice, kMaxNoticeBytes));
  forget_oldest(news_.notices, kMaxNotices);
}

void Mailbox::note_failed_map(std::string_view why) {
  const std::lock_guard lock(mutex_);
  news_.map_error = shortened(why, kMaxErrorBytes);
}

void Mailbox::offer_saves() {
  const std::lock_guard lock(mutex_);
  news_.offers_saves = true;
}

void Mailbox::note_frame(Duration cost) {
  const std::lock_guard lock(mutex_);
  news_.steps.push_back(cost);
  forget_oldest(news_.steps, kMaxSteps);
}

void Mailbox::note_graph(std::span<const GraphValue> values) {
  const std::lock_guard lock(mutex_);
  news_.graph.insert(news_.graph.end(), values.begin(), values.end());
  forget_oldest(news_.graph, kMaxGraph);
}

}  // namespace bulkhead
