#include "gameproc/reload/sweep.h"

#include <unistd.h>

extern "C" std::FILE* _IO_list_all;  // The C library's open streams.

namespace bulkhead {

Sweeper::Sweeper(Scene& scene) : scene_(scene), blocks_(scene.new_blocks) {
  for (std::FILE* stream = _IO_list_all; stream != nullptr; stream = stream->_chain) {
    streams_[reinterpret_cast<Address>(stream)] = stream;
  }
  // What a library has made for itself is none of the mod's business, and may be held where no scan sees it.
  Found reached;
  if (std::ranges::any_of(blocks_, [](const Block& block) { return !block.is_mods; }))
    trace_variables(reached);
  if (kNumbersPassForPointers) note_new_pointers();
  for (const Block& block : blocks_) {
    if (block.tag || block.is_mods || reached.contains(&block)) suspects_.insert(block.start);
  }
}

void Sweeper::note_new_pointers() {
  const auto note = [&](Address, Address value) {
    if (item_at(blocks_, value) != nullptr) new_pointers_.insert(value);
  };
  for (const Block& block : blocks_) scan_words(block.start, block.size, note);
  for (const Image& image : scene_.handover.to.images()) {
    for (const Segment& segment : image.segments()) {
      if (segment.is_writable()) scan_words(segment.start, segment.size, note);
    }
  }
}

// Streams are chained to each other, which says nothing of who holds them.
void Sweeper::trace(Address start, std::size_t size, Found& found) {
  std::vector<std::pair<Address, std::size_t>> unvisited{{start, size}};
  while (!unvisited.empty()) {
    const auto [first, length] = unvisited.back();
    unvisited.pop_back();
    scan_words(first, length, [&](Address place, Address value) {
      const Block* block = item_at(blocks_, value);
      if (const auto twin = scene_.twins.find(block != nullptr ? block->start : 0);
          twin != scene_.twins.end() && (!kNumbersPassForPointers || new_pointers_.contains(value))) {
        poke(place, twin->second + (value - block->start));
        block = item_at(blocks_, twin->second);
      }
      if (block != nullptr && found.insert(block).second && !streams_.contains(block->start))
        unvisited.emplace_back(block->start, block->size);
    });
  }
}

void Sweeper::trace_variables(Found& found) {
  for (const Image& image : scene_.handover.to.images()) {
    for (const Segment& segment : image.segments()) {
      if (segment.is_writable()) trace(segment.start, segment.size, found);
    }
  }
}

// Returns the streams to close, which frees blocks, and so has to wait.
std::vector<std::FILE*> Sweeper::close_descriptors(const Found& held) {
  std::vector<std::FILE*> streams;
  std::set<int> unused = scene_.handover.new_descriptors;
  for (const Block& block : blocks_) {
    if (block.serial <= scene_.handover.last_old_block) continue;
    const bool is_held = held.contains(&block);
    const auto stream = streams_.find(block.start);
    if (stream == streams_.end()) {
      if (!is_held) continue;
      for (std::size_t at = 0; at + sizeof(int) <= block.size; at += sizeof(int))
        unused.erase(peek<int>(block.start + at));
      continue;
    }
    suspects_.erase(block.start);
    unused.erase(fileno(stream->second));
    if (!is_held) streams.push_back(stream->second);
  }
  for (const Address place : scene_.descriptor_places) unused.erase(peek<int>(place));
  for (const int descriptor : unused) close(descriptor);
  return streams;
}

void Sweeper::finish() {
  TagHeap& heap = scene_.handover.heap;
  for (const Region& region : scene_.survey.regions()) {
    if (region.is_renewed) suspects_.insert(region.start);
    if (region.block != nullptr && !region.is_renewed && region.destination != region.start)
      heap.release(*region.block);
  }
  blocks_ = heap.all_blocks();
  Found held;
  trace_variables(held);
  const std::vector<std::FILE*> unused_streams = close_descriptors(held);

  // A library may hold on to what it gave the mod. The allocator's own pointers are to just before a block,
  // and so into the last word of its neighbour.
  scene_.twins.clear();
  Found in_use = held;
  for (const Segment& segment : segments_of(nullptr)) {
    if (!segment.is_writable() || scene_.library_at(segment.start) != nullptr) continue;
    scan_words(segment.start, segment.size, [&](Address place, Address value) {
      const Block* block = item_at(blocks_, value);
      if (block != nullptr && !block->tag &&
          (value == block->start || value + sizeof(Address) < block->start + block->size))
        trace(place, sizeof(Address), in_use);
    });
  }
  for (const Block& block : blocks_) {
    if (suspects_.contains(block.start) && !(block.tag ? held : in_use).contains(&block)) heap.release(block);
  }
  for (std::FILE* stream : unused_streams) std::fclose(stream);
}

}  // namespace bulkhead
