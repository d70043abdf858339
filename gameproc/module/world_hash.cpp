#include "gameproc/module/world_hash.h"

#include <algorithm>
#include <array>

#include "shared/base/hash.h"

namespace bulkhead {
namespace {

using Word = std::uint64_t;

// Of each edict and client. A few mods have far larger ones, which are nearly all tables.
constexpr std::size_t kMostBytes = 8192;

class Hasher {
 public:
  Hasher(const Runtime& runtime, std::span<const Segment> image)
      : heap_(runtime.heap),
        image_(image),
        edicts_(reinterpret_cast<Word>(runtime.edicts().first)),
        edicts_size_(runtime.edicts().stride * runtime.edicts().capacity) {}

  // Bytes past the last whole word are padded with zeros.
  [[gnu::no_sanitize_address]] void add(const void* data, std::size_t size) {
    using Unaligned [[gnu::aligned(1), gnu::may_alias]] = Word;
    const auto* words = static_cast<const Unaligned*>(data);
    for (std::size_t left = size / sizeof(Word); left > 0;) {
      const std::size_t count = std::min(left, buffer_.size() - filled_);
      Word* const out = &buffer_[filled_];
      for (std::size_t i = 0; i < count; i++)
        out[i] = looks_like_pointer(words[i]) ? target(words[i]) : words[i];
      words += count;
      left -= count;
      advance(count);
    }
    if (size % sizeof(Word) == 0) return;
    buffer_[filled_] = 0;
    std::memcpy(&buffer_[filled_], words, size % sizeof(Word));
    advance(1);
  }

  Word finish() {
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
    if (image_.empty()) return 1;
    if (pointer >= image_.front().start && pointer <= image_.back().start + image_.back().size)
      return ~(pointer - image_.front().start);
    const TagHeap::Block* block = heap_.block_at(pointer);
    return block != nullptr ? (block->serial + 1) << 32 | (pointer - block->start) : 1;
  }

  const TagHeap& heap_;
  std::span<const Segment> image_;
  Word edicts_, edicts_size_;
  std::array<Word, 1024> buffer_;
  std::size_t filled_ = 0;
  Word sum_ = 0;
};

// The API does not say how large a client is, but mods keep all of them in one block.
std::size_t client_size(const Runtime& runtime, const GameClient* client) {
  const auto start = reinterpret_cast<std::uintptr_t>(client);
  const TagHeap::Block* block = runtime.heap.block_at(start);
  if (block == nullptr) return sizeof(PlayerState);
  return std::min({block->size / runtime.max_clients, block->start + block->size - start, kMostBytes});
}

void add_everything(Hasher& hasher, const TagHeap& heap, std::span<const Segment> image) {
  for (const Segment& segment : image) {
    if (segment.writable) hasher.add(reinterpret_cast<const void*>(segment.start), segment.size);
  }
  std::vector<TagHeap::Block> blocks;
  for (const auto& [start, block] : heap.blocks()) blocks.push_back(block);
  std::ranges::sort(blocks, {}, &TagHeap::Block::serial);
  for (const TagHeap::Block& block : blocks)
    hasher.add(reinterpret_cast<const void*>(block.start), block.size);
}

}  // namespace

void hash_world(const Runtime& runtime, int edict_count, std::span<const Segment> image,
                rpc::WorldHash::Builder out) {
  Hasher shown(runtime, {}), edicts(runtime, {}), rest(runtime, image);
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
  if (!image.empty()) add_everything(rest, runtime.heap, image);
  out.setShown(shown.finish());
  out.setEdicts(edicts.finish());
  out.setRest(rest.finish());
}

}  // namespace bulkhead
