#include "gameproc/module/world_hash.h"

#include <algorithm>
#include <array>

#include "shared/base/hash.h"

namespace bulkhead {
namespace {

using Word = Address;

// Of each edict and client. A few mods have far larger ones, which are nearly all tables.
constexpr std::size_t kMostBytes = 8192;

// The mod's own memory, in an order that is the same in each run.
class Memory {
 public:
  struct Piece {
    Address start;
    std::size_t size;
    bool is_state;
    std::size_t rank;
  };

  Memory(const LoadedBuild& build, const TagHeap& heap) {
    for (const Image& image : build.images()) {
      for (const Segment& segment : image.segments())
        in_order.push_back({segment.start, segment.size, segment.is_writable(), in_order.size()});
    }
    std::vector<Block> blocks = heap.all_blocks();
    std::ranges::sort(blocks, {}, &Block::serial);
    for (const Block& block : blocks) {
      if (block.is_mods) in_order.push_back({block.start, block.size, true, in_order.size()});
    }
    by_address = in_order;
    std::ranges::sort(by_address, {}, &Piece::start);
  }

  std::vector<Piece> in_order, by_address;
};

// What Hasher::add() does to each word when it knows only the edicts, four at a time. Returns how many it
// did.
#ifdef __x86_64__
[[gnu::target("avx2"), gnu::no_sanitize_address]] std::size_t copy_by_avx2(Word* out, Address from,
                                                                           std::size_t count, Word edicts,
                                                                           Word edicts_size) {
  using Four [[gnu::vector_size(32), gnu::aligned(1), gnu::may_alias]] = Word;
  constexpr std::size_t kFetchAhead = 1024;  // Much of it has not been touched since the last frame.
  for (std::size_t i = 0; i + 4 <= count; i += 4, from += sizeof(Four)) {
    __builtin_prefetch(reinterpret_cast<const void*>(from + kFetchAhead));
    const Four words = *reinterpret_cast<const Four*>(from), offsets = words - edicts;
    const Four targets = offsets < edicts_size ? offsets + 2 : Four{1, 1, 1, 1};
    *reinterpret_cast<Four*>(out + i) = words - kLowestPointer < kPointerRange ? targets : words;
  }
  return count / 4 * 4;
}
#endif

class Hasher {
 public:
  Hasher(const Runtime& runtime, const Memory* memory)
      : memory_(memory),
        edicts_(reinterpret_cast<Word>(runtime.edicts().first)),
        edicts_size_(runtime.edicts().stride * runtime.edicts().capacity) {}

  // Bytes past the last whole word are padded with zeros.
  void add(const void* data, std::size_t size) {
    auto at = reinterpret_cast<Address>(data);
    for (std::size_t left = size / sizeof(Word); left > 0;) {
      const std::size_t count = std::min(left, buffer_.size() - filled_);
      Word* const out = &buffer_[filled_];
      std::size_t i = 0;
#ifdef __x86_64__
      if (memory_ == nullptr && __builtin_cpu_supports("avx2"))
        i = copy_by_avx2(out, at, count, edicts_, edicts_size_);
#endif
      for (; i < count; i++) {
        const Word word = peek<Word>(at + i * sizeof(Word));
        out[i] = looks_like_pointer(word) ? target(word) : word;
      }
      at += count * sizeof(Word);
      left -= count;
      advance(count);
    }
    if (size % sizeof(Word) == 0) return;
    buffer_[filled_] = 0;
    copy_bytes(reinterpret_cast<Address>(&buffer_[filled_]), at, size % sizeof(Word));
    advance(1);
  }

  std::uint64_t finish() {
    return hash_of({reinterpret_cast<const std::uint8_t*>(buffer_.data()), filled_ * sizeof(Word)}, sum_);
  }

 private:
  void advance(std::size_t count) {
    filled_ += count;
    if (filled_ < buffer_.size()) return;
    sum_ = finish();
    filled_ = 0;
  }

  Word target(Word pointer) const {
    if (pointer - edicts_ < edicts_size_) return pointer - edicts_ + 2;
    const Memory::Piece* piece = memory_ != nullptr ? item_at(memory_->by_address, pointer) : nullptr;
    return piece != nullptr ? ((piece->rank + 1) << 4 * sizeof(Word)) + (pointer - piece->start) : 1;
  }

  const Memory* memory_;
  Word edicts_, edicts_size_;
  std::array<Word, 1024> buffer_;
  std::size_t filled_ = 0;
  std::uint64_t sum_ = 0;
};

// The API does not say how large a client is, but mods keep all of them in one block.
std::size_t client_size(const Runtime& runtime, const GameClient* client) {
  const auto start = reinterpret_cast<std::uintptr_t>(client);
  const Block* block = runtime.heap.block_at(start);
  if (block == nullptr) return sizeof(PlayerState);
  return std::min({block->size / runtime.max_clients, block->start + block->size - start, kMostBytes});
}

}  // namespace

void hash_world(const Runtime& runtime, int edict_count, const LoadedBuild* audited,
                rpc::WorldHash::Builder out) {
  const auto memory = audited != nullptr ? std::make_unique<Memory>(*audited, runtime.heap) : nullptr;
  Hasher shown(runtime, nullptr), edicts(runtime, nullptr), rest(runtime, memory.get());
  for (int i = 0; i < edict_count; i++) {
    const Edict& edict = runtime.edicts()[i];
    edicts.add(&edict, std::min(runtime.edicts().stride, kMostBytes));
    if (edict.inuse == 0) continue;
    shown.add(&edict.s, sizeof edict.s);
    if (i < 1 || i > runtime.max_clients || edict.client == nullptr) continue;
    // Only a connected player's pointer must be good, since no engine follows a bot's.
    const bool readable = runtime.connected.contains(static_cast<ClientSlot>(i - 1)) ||
                          runtime.heap.block_at(reinterpret_cast<std::uintptr_t>(edict.client)) != nullptr;
    if (!readable) continue;
    shown.add(&edict.client->ps, sizeof(PlayerState));
    rest.add(edict.client, client_size(runtime, edict.client));
  }
  for (std::size_t i = 0; memory && i < memory->in_order.size(); i++) {
    const Memory::Piece& piece = memory->in_order[i];
    if (piece.is_state) rest.add(reinterpret_cast<const void*>(piece.start), piece.size);
  }
  out.setShown(shown.finish());
  out.setEdicts(edicts.finish());
  out.setRest(rest.finish());
}

}  // namespace bulkhead
