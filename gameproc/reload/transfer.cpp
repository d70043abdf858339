#include "gameproc/reload/transfer.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>

#include <csignal>

#include "gameproc/reload/mover.h"
#include "gameproc/reload/placing.h"
#include "gameproc/reload/sweep.h"

namespace bulkhead {
namespace {

using Kind = Region::Kind;

// A library that the new build has not opened stays as it is, and goes over to that.
Result<std::vector<std::unique_ptr<Succession>>> pair_libraries(const Handover& handover,
                                                                std::vector<const Image*>& staying) {
  std::vector<std::unique_ptr<Succession>> libraries;
  for (Image& image : handover.from.images()) {
    const auto next = std::ranges::find(handover.to.images(), image.path(), &Image::path);
    if (next == handover.to.images().end()) {
      staying.push_back(&image);
      continue;
    }
    Result<std::unique_ptr<Succession>> pair = Succession::make(image, *next);
    if (!pair) return pair.error();
    libraries.push_back(std::move(*pair));
  }
  return libraries;
}

// The loader fills in addresses of code when a function is first called.
void check_unnamed_state(Scene& scene, const Succession& library) {
  Image& image = library.from;
  if (image.names().empty()) return;
  std::map<Address, std::size_t> named;
  for (const Name& name : image.names()) {
    if (name.is_variable()) named[name.start] = std::max<std::size_t>(named[name.start], name.symbol.size);
  }
  for (const Segment& segment : image.segments()) {
    const Address end = segment.start + segment.size;
    auto next = named.lower_bound(segment.start);
    for (Address at = segment.start; at < end && segment.is_writable(); ++next) {
      const Address gap_end = next != named.end() ? std::min(next->first, end) : end;
      for (; at < gap_end; at += sizeof(Address)) {
        const std::size_t size = std::min(sizeof(Address), gap_end - at);
        const bool is_address =
            size == sizeof(Address) && passes_for_pointer(peek(at)) && !scene.points_to_state(peek(at));
        if (!is_address && !image.baseline().unchanged(at, size)) {
          return scene.refuse("{} has changed data that no symbol names, at {:#x}; link it without -s or -x",
                              title_of(image), at - image.link().l_addr);
        }
      }
      if (gap_end == end) break;
      at = next->first + next->second;
    }
  }
}

// Pointers to memory at such an address would be taken for numbers.
void check_addresses(Scene& scene) {
  const auto is_known_by_sight = [](const auto& each) {
    return looks_like_pointer(each.start) && looks_like_pointer(each.start + each.size);
  };
  if (!std::ranges::all_of(scene.survey.regions(), is_known_by_sight) ||
      !std::ranges::all_of(scene.new_blocks, is_known_by_sight))
    scene.refuse("the two builds take so much of a 32-bit address space that pointers look like numbers");
}

// Text may follow a struct in its block, and be as long as a few more of them.
void check_arrays(Scene& scene) {
  constexpr std::size_t kShortestText = 4;
  const Type character{Type::Kind::kSigned, 1, "char"};
  for (const Region& region : scene.survey.regions()) {
    if (region.element == nullptr || region.shape->same || region.shape->way != Shape::Way::kElements)
      continue;
    const Type& type = region.element->from;
    const Address tail = region.start + type.size, end = region.start + region.size;
    Address at = tail;
    while (at < end && peek<char>(at) >= ' ' && peek<char>(at) <= '~') at++;
    if (at - tail < kShortestText || !all_zero(at, end - at) ||
        region.element->follow(0, &character).holds_pointee)
      continue;
    return scene.refuse(
        "{} points to several of the changed {}, or else to one with text after it; make that a char[] field",
        scene.survey.describe(region.referrer), type.name);
  }
}

// Behind a void pointer, only its size can tell what a block may be.
void check_untyped_blocks(Scene& scene, std::span<const Shape* const> changed) {
  for (const Region& region : scene.survey.regions()) {
    if (region.block == nullptr || region.referrer == 0 || region.shape != nullptr || region.is_renewed)
      continue;
    const auto fits = std::ranges::find_if(changed, [&](const Shape* shape) {
      return shape->from.kind != Type::Kind::kEnum && region.size > 0 && region.size % shape->from.size == 0;
    });
    const bool is_unknown = region.block->is_mods && !region.is_accounted_for && fits != changed.end();
    if (region.may_be == nullptr && !is_unknown) continue;
    return scene.refuse(
        "{} points to a block that may hold a {}, which has changed, and no pointer's type tells",
        scene.survey.describe(region.referrer),
        (region.may_be != nullptr ? region.may_be : *fits)->from.name);
  }
}

// What the kernel and the C library hold of the mod: signal handlers, and such as strtok's place in a buffer.
void move_system_pointers(Scene& scene, Pointers& pointers) {
  for (int signal = 1; signal < NSIG; signal++) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) != 0) continue;
    const auto handler = reinterpret_cast<Address>(action.sa_handler);
    if (scene.library_at(handler) == nullptr) continue;
    action.sa_handler = reinterpret_cast<sighandler_t>(pointers.moved_for_system(handler));
    sigaction(signal, &action, nullptr);
  }
  dl_find_object c_library{};
  if (_dl_find_object(const_cast<char*>(gnu_get_libc_version()), &c_library) != 0) return;
  for (const Segment& segment : segments_of(c_library.dlfo_link_map)) {
    if (segment.use != Segment::Use::kVariables) continue;
    scan_words(segment.start, segment.size, [&](Address place, Address value) {
      const Region* region = scene.survey.region_at(value);
      if (region != nullptr && region->kind == Kind::kVariable && region->destination != 0)
        poke(place, pointers.moved_for_system(value));
    });
  }
}

void write_state(Scene& scene, Mover& mover) {
  for (const Region& region : scene.survey.regions()) {
    if (region.kind == Kind::kVariable) mover.merge_variable(region);
  }
  for (const Region& region : scene.survey.regions()) {
    if (region.kind == Kind::kBlock) mover.move_block(region);
  }
}

}  // namespace

Result<Moved> transfer(const Handover& handover, std::span<EnginePointer> engine_pointers) {
  std::vector<const Image*> staying;
  Result<std::vector<std::unique_ptr<Succession>>> libraries = pair_libraries(handover, staying);
  if (!libraries) return libraries.error();
  Scene scene(handover, std::move(*libraries));

  if (kNumbersPassForPointers) check_addresses(scene);
  std::vector<const Shape*> changed;
  for (const auto& library : scene.libraries) {
    check_unnamed_state(scene, *library);
    for (const Shape* shape : library->shapes.changed()) changed.push_back(shape);
  }
  for (const Shape* shape : changed) {
    if (!shape->from.is_from_standard_library() && !shape->from.name.starts_with("__"))
      scene.moved.changed_types.push_back(shape->describe_change());
  }
  if (!changed.empty() && !staying.empty())
    return fail("{} has changed, and {} is not loaded again by Init", changed.front()->from.name,
                staying.front()->path());

  Sweeper sweep(scene);
  place_blocks(scene);
  check_untyped_blocks(scene, changed);
  check_arrays(scene);
  if (scene.misfit()) return *scene.misfit();

  Pointers pointers(scene);
  Mover mover(scene, pointers);
  write_state(scene, mover);
  move_system_pointers(scene, pointers);
  for (EnginePointer& pointer : engine_pointers) {
    const Region* region = scene.survey.region_at(pointer.address);
    pointer.address = pointers.moved_for_system(pointer.address);
    if (region != nullptr) pointer.room = region->destination + region->new_size - pointer.address;
  }
  for (const Image* image : staying) {
    for (const Segment& segment : image->segments()) {
      if (segment.is_writable()) mover.move_pointers_in(segment.start, segment.size);
    }
    handover.to.take_over(handover.from, *image);
  }
  if (scene.misfit()) return *scene.misfit();

  sweep.finish();
  return std::move(scene.moved);
}

}  // namespace bulkhead
