#include "shared/protocol/frame.h"

#include "shared/protocol/entity_set.h"
#include "shared/protocol/server_messages.h"

namespace bulkhead {
namespace {

const Frame kBlankFrame;

// Walks two lists of entities together. Either pointer is null where only the other list has that number.
template <typename Visit>
void for_each_pair(const Frame& base, const Frame& frame, const Visit& visit) {
  auto old = base.entities.begin();
  for (const WireEntity& entity : frame.entities) {
    for (; old != base.entities.end() && old->number < entity.number; ++old) visit(&*old, nullptr);
    visit(old != base.entities.end() && old->number == entity.number ? &*old++ : nullptr, &entity);
  }
  for (; old != base.entities.end(); ++old) visit(&*old, nullptr);
}

void thin_out(Frame& frame, std::ptrdiff_t excess, const std::function<float(const WireEntity&)>& remoteness,
              const Frame& base, const FrameContext& context) {
  std::vector<Contender> contenders;
  Writer trial;
  const auto size_of = [&](const WireEntity* old, const WireEntity* entity) {
    trial.truncate(0);
    if (old != nullptr || entity != nullptr) write_entity_change(trial, old, entity, context);
    return static_cast<int>(trial.size());
  };
  for_each_pair(base, frame, [&](const WireEntity* old, const WireEntity* entity) {
    if (entity == nullptr) return;
    contenders.emplace_back(remoteness(*entity), entity->number)
        .set_cost(size_of(old, entity) - size_of(old, nullptr));
  });

  const std::span<Contender> nearest = keep_nearest(contenders);
  for (const Contender& loser : std::span(contenders).subspan(nearest.size())) excess -= loser.cost();
  EntitySet kept;
  for (const Contender& winner : save_bytes(nearest, excess)) kept.insert(winner.number());
  std::erase_if(frame.entities, [&](const WireEntity& entity) { return !kept.contains(entity.number); });
}

void read_entities(Reader& in, const Frame& base, const Baselines& baselines, Frame& frame) {
  auto old = base.entities.begin();
  const auto keep_until = [&](int number) {
    for (; old != base.entities.end() && old->number < number; ++old) {
      frame.entities.push_back(read_entity_delta(in, {0, old->number}, *old));
    }
  };
  int previous = 0;
  for (EntityHeader header = read_entity_header(in); header.number != 0; header = read_entity_header(in)) {
    if (header.number <= previous) in.reject();
    previous = header.number;
    keep_until(header.number);
    const bool known = old != base.entities.end() && old->number == header.number;
    const WireEntity& from = known ? *old++ : baselines[header.number];
    if (!header.removes()) frame.entities.push_back(read_entity_delta(in, header, from));
  }
  keep_until(kMaxEdicts);
}

}  // namespace

void write_frame_head(Writer& out, const FrameHead* base, const FrameHead& frame) {
  const FrameHead& from = base != nullptr ? *base : kBlankFrame;
  out.put(ServerOp::kFrame);
  out.put(frame.number);
  out.put(from.number);
  out.put(frame.withheld);
  out.put(frame.area_bytes);
  out.bytes(ByteView(frame.area_bits).first(frame.area_bytes));

  out.put(ServerOp::kPlayerInfo);
  write_player_delta(out, from.player, frame.player);

  out.put(ServerOp::kPacketEntities);
}

void write_entity_change(Writer& out, const WireEntity* old, const WireEntity* entity,
                         const FrameContext& context) {
  if (entity == nullptr) {
    write_entity_removal(out, old->number);
  } else if (old == nullptr) {
    write_entity_delta(out, context.baselines[entity->number], *entity, DeltaKind::kNew);
  } else {
    const bool player = entity->number <= context.max_clients;
    write_entity_delta(out, *old, *entity, player ? DeltaKind::kPlayer : DeltaKind::kOrdinary);
  }
}

void write_frame(Writer& out, const Frame* base, const Frame& frame, const FrameContext& context) {
  write_frame_head(out, base, frame);
  for_each_pair(base != nullptr ? *base : kBlankFrame, frame,
                [&](const WireEntity* old, const WireEntity* entity) {
                  write_entity_change(out, old, entity, context);
                });
  write_frame_end(out);
}

void write_frame_within(std::size_t room, const std::function<float(const WireEntity&)>& remoteness,
                        Writer& out, const Frame* base, Frame& frame, const FrameContext& context) {
  const std::size_t start = out.size();
  write_frame(out, base, frame, context);
  const auto excess = static_cast<std::ptrdiff_t>(out.size() - start) - static_cast<std::ptrdiff_t>(room);
  if (excess <= 0 && frame.entities.size() <= kMaxFrameEntities) return;

  thin_out(frame, excess, remoteness, base != nullptr ? *base : kBlankFrame, context);
  out.truncate(start);
  write_frame(out, base, frame, context);
}

Frame read_frame(Reader& in, const std::function<const Frame*(int)>& earlier, const Baselines& baselines) {
  Frame frame;
  frame.number = in.get<std::int32_t>();
  const auto base_number = in.get<std::int32_t>();
  const Frame* base = base_number > 0 ? earlier(base_number) : &kBlankFrame;
  frame.withheld = in.byte();
  frame.area_bytes = in.byte();
  if (base == nullptr || frame.area_bytes > frame.area_bits.size()) {
    in.reject();
    return {};
  }
  std::ranges::copy(in.bytes(frame.area_bytes), frame.area_bits.begin());

  if (in.get<ServerOp>() != ServerOp::kPlayerInfo) in.reject();
  frame.player = read_player_delta(in, base->player);
  if (in.get<ServerOp>() != ServerOp::kPacketEntities) in.reject();
  read_entities(in, *base, baselines, frame);
  return frame;
}

}  // namespace bulkhead
