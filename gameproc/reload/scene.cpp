#include "gameproc/reload/scene.h"

namespace bulkhead {
namespace {

std::vector<Block> blocks_of(const Handover& handover, bool old) {
  std::vector<Block> blocks = handover.heap.all_blocks();
  std::erase_if(blocks, [&](const Block& block) { return (block.serial <= handover.last_old_block) != old; });
  return blocks;
}

std::set<Address> find_descriptors(const Handover& handover) {
  std::set<Address> places;
  if (handover.new_descriptors.empty()) return places;
  const int lowest = *handover.new_descriptors.begin(), highest = *handover.new_descriptors.rbegin();
  for (Image& image : handover.to.images()) {
    for (const Segment& segment : image.segments()) {
      if (segment.use != Segment::Use::kVariables) continue;
      for (Address at = segment.start; at + sizeof(int) <= segment.start + segment.size; at += sizeof(int)) {
        const int value = peek<int>(at);
        if (value >= lowest && value <= highest && handover.new_descriptors.contains(value) &&
            image.file().initial_value(at - image.link().l_addr) != value)
          places.insert(at);
      }
    }
  }
  return places;
}

}  // namespace

Scene::Scene(const Handover& handover, std::vector<std::unique_ptr<Succession>> libraries)
    : handover(handover),
      libraries(std::move(libraries)),
      old_blocks(blocks_of(handover, true)),
      new_blocks(blocks_of(handover, false)),
      survey(this->libraries, old_blocks),
      descriptor_places(find_descriptors(handover)),
      all_segments_(segments_of(nullptr)) {
  std::ranges::sort(all_segments_, {}, &Segment::start);
}

Succession* Scene::library_at(Address address) const {
  for (const auto& library : libraries) {
    if (library->from.segment_at(address) != nullptr) return library.get();
  }
  return nullptr;
}

bool Scene::unchanged(Address start, std::size_t size) const {
  const Succession* library = library_at(start);
  return library == nullptr || library->from.baseline().unchanged(start, size);
}

bool Scene::starts_as_zeros(Address start, std::size_t size) const {
  Image& image = library_at(start)->from;
  const ElfFile file = image.file();
  for (Address at = start / sizeof(int) * sizeof(int); at < start + size; at += sizeof(int)) {
    if (file.initial_value(at - image.link().l_addr) != 0) return false;
  }
  return true;
}

bool Scene::points_to_state(Address value) const {
  return passes_for_pointer(value) && item_at(all_segments_, value) == nullptr && !handover.is_cvar(value) &&
         !is_engine_address(value);
}

std::string_view Scene::text_at(Address address) const {
  Address end = address;
  if (const Segment* segment = item_at(all_segments_, address)) end = segment->start + segment->size;
  for (const auto* blocks : {&old_blocks, &new_blocks}) {
    if (const Block* block = item_at(*blocks, address)) end = std::max(end, block->start + block->size);
  }
  std::size_t length = 0;
  while (address + length < end && peek<char>(address + length) != '\0') length++;
  return {reinterpret_cast<const char*>(address), length};
}

}  // namespace bulkhead
