#include "host/server/service/demo_blocks.h"

#include <utility>

namespace bulkhead {
namespace {

constexpr std::uint8_t kKindOfServersDemo = 2;
constexpr std::size_t kLongestBlock = 32 << 10;  // As in id's, unless a frame's entities alone take more.
constexpr std::size_t kMostKeptForAFrame = 64 << 10;

bool concerns_a_connection(ServerOp op) {
  return op == ServerOp::kStuffText || op == ServerOp::kDisconnect || op == ServerOp::kReconnect;
}

}  // namespace

void DemoBlocks::leave_level() {
  written_.reset();
  kept_.clear();
  kept_bytes_ = 0;
}

void DemoBlocks::take(const Effect& effect) {
  if (const auto* print = std::get_if<effect::BroadcastPrint>(&effect.what))
    keep(print_message(print->level, print->text));
  if (const auto* sound = std::get_if<effect::Sound>(&effect.what)) {
    Writer message;
    write_sound(message, sound->start);
    keep(message.view());
  }
  const auto* messages = std::get_if<effect::Messages>(&effect.what);
  if (messages == nullptr || !messages->delivery.multicast) return;
  for (const Bytes& message : messages->list) {
    if (!concerns_a_connection(static_cast<ServerOp>(message.front()))) keep(message);
  }
}

void DemoBlocks::keep(ByteView message) {
  if (kept_bytes_ + message.size() > kMostKeptForAFrame) return;
  kept_bytes_ += message.size();
  kept_.emplace_back(message.begin(), message.end());
}

Bytes DemoBlocks::frame(const Level& level, std::string_view game) {
  blocks_.truncate(0);
  if (!written_) describe(level, game);

  block_.put(ServerOp::kFrame);
  block_.put(level.frame / level.frame_divisor);
  block_.put(ServerOp::kPacketEntities);
  for (const Snapshot::Entity& entity : level.snapshot.entities)
    write_entity_delta(block_, {}, entity.state, DeltaKind::kNew);
  block_.word(0);

  add_changes(level.configstrings);
  for (const Bytes& message : std::exchange(kept_, {})) add(message);
  kept_bytes_ = 0;
  end_block();
  return blocks_.copy();
}

void DemoBlocks::describe(const Level& level, std::string_view game) {
  block_.put(ServerOp::kServerData);
  block_.put(std::int32_t{Dialect::kOriginal});
  block_.put(++levels_);
  block_.put(kKindOfServersDemo);
  block_.string(game);
  block_.word(-1);
  block_.string(level.configstrings[kCsName]);
  written_.emplace();
  add_changes(level.configstrings);
  end_block();
}

// By comparison, so that it is right whatever has changed them: the mod, a rollback or a reload.
void DemoBlocks::add_changes(const Configstrings& strings) {
  for (int index = 0; index < kMaxConfigstrings; index = strings.after(index)) {
    if ((*written_)[index] == strings[index]) continue;
    written_->set(index, strings[index]);
    for (const Bytes& message : configstring_messages(index, strings[index])) add(message);
  }
}

void DemoBlocks::add(ByteView message) {
  if (block_.size() + message.size() > kLongestBlock) end_block();
  block_.bytes(message);
}

void DemoBlocks::end_block() {
  if (block_.size() == 0) return;
  blocks_.put(static_cast<std::int32_t>(block_.size()));
  blocks_.bytes(block_.view());
  block_.truncate(0);
}

}  // namespace bulkhead
