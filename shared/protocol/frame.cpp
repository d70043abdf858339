#include "shared/protocol/frame.h"

#include "shared/protocol/entity_set.h"
#include "shared/protocol/server_messages.h"

namespace bulkhead {
namespace {

const Frame kBlankFrame;

constexpr int kOpcodeBits = 5, kNumberBits = 27;
constexpr std::uint32_t kNumberMask = (1U << kNumberBits) - 1, kNoBase = 31;
constexpr int kNewViewedSlot = 1 << PlayerChanges::kExtraBits;

void write_short_numbers(Writer& out, const FrameHead* base, const FrameHead& frame, int extra,
                         const Dialect& dialect) {
  const std::uint32_t age = base != nullptr ? frame.number - base->number : kNoBase;
  out.byte(static_cast<int>(ServerOp::kFrame) | extra >> 4 << kOpcodeBits);
  out.put((frame.number & kNumberMask) | age << kNumberBits);
  out.byte(std::min<int>(frame.withheld, dialect.most_withheld()) | extra << 4);
}

struct Numbers {
  std::int32_t frame, base;
  int withheld, extra;
};

Numbers read_numbers(Reader& in, const Dialect& dialect) {
  const int first = in.byte();
  if (!dialect.has_short_frames()) return {in.get<std::int32_t>(), in.get<std::int32_t>(), in.byte(), 0};
  const auto both = in.get<std::uint32_t>();
  const std::uint32_t number = both & kNumberMask, age = both >> kNumberBits;
  const int last = in.byte();
  return {static_cast<std::int32_t>(number), age == kNoBase ? -1 : static_cast<std::int32_t>(number - age),
          last & dialect.most_withheld(), first >> kOpcodeBits << 4 | last >> 4};
}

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

  const std::span<Contender> nearest = keep_nearest(contenders, context.dialect.most_entities());
  for (const Contender& loser : std::span(contenders).subspan(nearest.size())) excess -= loser.cost();
  EntitySet kept;
  for (const Contender& winner : save_bytes(nearest, excess)) kept.insert(winner.number());
  std::erase_if(frame.entities, [&](const WireEntity& entity) { return !kept.contains(entity.number); });
}

void read_entities(Reader& in, const Frame& base, const Baselines& baselines, EntityCoding coding,
                   Frame& frame) {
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
    if (!header.removes()) frame.entities.push_back(read_entity_delta(in, header, from, coding));
  }
  keep_until(kMaxEdicts);
}

}  // namespace

void write_frame_head(Writer& out, const FrameHead* base, const FrameHead& frame, const Dialect& dialect) {
  const FrameHead& from = base != nullptr ? *base : kBlankFrame;
  const bool is_short = dialect.has_short_frames();
  const PlayerChanges changes = PlayerChanges::between(from.player, frame.player, dialect);
  const std::size_t slot_bytes = frame.viewed_slot != from.viewed_slot ? dialect.viewed_slot_bytes() : 0;
  if (is_short) {
    write_short_numbers(out, base, frame, changes.extra() | (slot_bytes > 0 ? kNewViewedSlot : 0), dialect);
  } else {
    out.put(ServerOp::kFrame);
    out.put(frame.number);
    out.put(from.number);
    out.put(frame.withheld);
  }
  out.put(frame.area_bytes);
  out.bytes(ByteView(frame.area_bits).first(frame.area_bytes));

  if (!is_short) out.put(ServerOp::kPlayerInfo);
  write_player_delta(out, changes, frame.player, dialect);
  if (slot_bytes > 0) slot_bytes == 1 ? out.byte(frame.viewed_slot) : out.word(frame.viewed_slot);
  if (!is_short) out.put(ServerOp::kPacketEntities);
}

void write_entity_change(Writer& out, const WireEntity* old, const WireEntity* entity,
                         const FrameContext& context) {
  const EntityCoding coding = context.dialect.entity_coding();
  if (entity == nullptr) {
    write_entity_removal(out, old->number);
  } else if (old == nullptr) {
    write_entity_delta(out, context.baselines[entity->number], *entity, DeltaKind::kNew, coding);
  } else {
    const bool player = entity->number <= context.max_clients;
    write_entity_delta(out, *old, *entity, player ? DeltaKind::kPlayer : DeltaKind::kOrdinary, coding);
  }
}

void write_frame(Writer& out, const Frame* base, const Frame& frame, const FrameContext& context) {
  write_frame_head(out, base, frame, context.dialect);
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
  if (excess <= 0 && frame.entities.size() <= context.dialect.most_entities()) return;

  thin_out(frame, excess, remoteness, base != nullptr ? *base : kBlankFrame, context);
  out.truncate(start);
  write_frame(out, base, frame, context);
}

bool starts_frame(int first_byte, const Dialect& dialect) {
  return (dialect.has_short_frames() ? first_byte % (1 << kOpcodeBits) : first_byte) ==
         static_cast<int>(ServerOp::kFrame);
}

Frame read_frame(Reader& in, const std::function<const Frame*(int)>& earlier, const Baselines& baselines,
                 const Dialect& dialect) {
  const bool is_short = dialect.has_short_frames();
  const Numbers numbers = read_numbers(in, dialect);
  const Frame* base = numbers.base > 0 ? earlier(numbers.base) : &kBlankFrame;
  Frame frame;
  frame.number = numbers.frame;
  frame.withheld = numbers.withheld;
  frame.area_bytes = in.byte();
  if (base == nullptr || frame.area_bytes > frame.area_bits.size()) {
    in.reject();
    return {};
  }
  std::ranges::copy(in.bytes(frame.area_bytes), frame.area_bits.begin());

  if (!is_short && in.get<ServerOp>() != ServerOp::kPlayerInfo) in.reject();
  frame.player = read_player_delta(in, base->player, numbers.extra, dialect);
  const std::size_t slot_bytes = (numbers.extra & kNewViewedSlot) != 0 ? dialect.viewed_slot_bytes() : 0;
  frame.viewed_slot = static_cast<std::int16_t>(slot_bytes == 0   ? base->viewed_slot
                                                : slot_bytes == 1 ? in.byte()
                                                                  : in.word());
  if (!is_short && in.get<ServerOp>() != ServerOp::kPacketEntities) in.reject();
  read_entities(in, *base, baselines, dialect.entity_coding(), frame);
  return frame;
}

}  // namespace bulkhead
