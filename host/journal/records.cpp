#include "host/journal/records.h"

#include "shared/base/hash.h"
#include "shared/base/overloaded.h"

namespace bulkhead::taped {
namespace {

using What = decltype(Event::what);
using News = decltype(GameNews::what);

Bytes last_words_in(const SharedRegion& region) {
  using Raw = std::array<std::uint8_t, sizeof(Board::Progress)>;
  return region.copy<Raw>(offsetof(Board, progress)).check([](const Raw& raw) {
    return Bytes(raw.begin(), raw.end());
  });
}

GameNews news_of(const GameEvent& event, const SharedRegion* region) {
  return {event.process,
          std::visit(Overloaded{[&](const GameEvent::Answered&) -> News {
                                  return region != nullptr ? Answer{read_clock(*region)} : Answer{};
                                },
                                [&](const ProcessEnd& end) -> News {
                                  return End{end, region != nullptr ? last_words_in(*region) : Bytes()};
                                },
                                [](const auto& same) -> News { return same; }},
                     event.what)};
}

GameEvent event_of(const GameNews& news) {
  using Live = decltype(GameEvent::what);
  return {news.process,
          std::visit(Overloaded{[](const Answer&) -> Live {
                                  return GameEvent::Answered{Unchecked(std::vector<std::uint64_t>())};
                                },
                                [](const End& ended) -> Live { return ended.end; },
                                [](const auto& same) -> Live { return same; }},
                     news.what)};
}

}  // namespace

Event Event::of(const bulkhead::Event& event, const SharedRegion* region) {
  return {event.time.time_since_epoch(), event.is_followed,
          std::visit(Overloaded{[](const PacketEvent& packet) -> What {
                                  const ByteView data = packet.data;
                                  return Packet{packet.from, {data.begin(), data.end()}, packet.waited};
                                },
                                [&](const GameEvent& game) -> What { return news_of(game, region); },
                                [](const auto& same) -> What { return same; }},
                     event.what)};
}

bulkhead::Event Event::restored() const {
  using Live = bulkhead::Event::What;
  return {Time(time),
          std::visit(Overloaded{[](const Packet& packet) -> Live {
                                  return PacketEvent{packet.from, ByteView(packet.data), packet.waited};
                                },
                                [](const GameNews& news) -> Live { return event_of(news); },
                                [](const auto& same) -> Live { return same; }},
                     what),
          is_followed};
}

std::uint64_t digest_of(ByteView product, const Address& to) {
  return hash_of(product, hash_of(to.ip, to.port));
}

}  // namespace bulkhead::taped
