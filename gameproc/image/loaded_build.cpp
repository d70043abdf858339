#include "gameproc/image/loaded_build.h"

#include <dlfcn.h>

#include "gameproc/heap/allocations.h"
#include "gameproc/image/loader_calls.h"

namespace bulkhead {
namespace {

// The loader would hand out the old build again, if it knew the name.
std::string unused_spelling(const std::string& path) {
  const auto is_taken = [](const std::string& name) {
    for (const link_map* each = _r_debug.r_map; each != nullptr; each = each->l_next) {
      if (name == each->l_name) return true;
    }
    return false;
  };
  std::string name = path;
  for (unsigned attempt = 1; is_taken(name); attempt++) {
    name = path;
    for (unsigned bits = attempt; bits != 0; bits /= 2)
      name.insert(path.rfind('/'), bits % 2 != 0 ? "/." : "//.");
  }
  return name;
}

Error missing_entry_point(std::string_view file) {
  const std::size_t at = file.find("_Z10GetGameAPI");
  if (at == file.npos) return fail("does not export GetGameAPI, so it is not a Quake II game library");
  const std::string_view name = file.substr(at, 100);
  return fail("has GetGameAPI only under the C++ name {}; declare it extern \"C\"",
              name.substr(0, name.find('\0')));
}

}  // namespace

Result<std::unique_ptr<LoadedBuild>> LoadedBuild::open(const std::string& path, Placer placer,
                                                       bool needs_sections) {
  std::optional<PrivateCopy> file = PrivateCopy::make(path.c_str());
  if (!file) return fail("cannot be read within the mod's limits on memory and descriptors");
  if (const Status format = ElfFile(file->bytes()).check(); !format) return format.error();
  if (needs_sections && !ElfFile(file->bytes()).is_whole())
    return fail("is cut short; copy or build it again");
  std::unique_ptr<LoadedBuild> build(new LoadedBuild(std::move(placer)));
  report_loader_calls_to(build.get());
  const std::string name = unused_spelling(path);
  void* const handle = build->placer_.open("", name.c_str(), RTLD_NOW | RTLD_LOCAL, *file);
  if (handle == nullptr) {
    report_loader_calls_to(nullptr);
    std::string_view reason = dlerror();
    if (reason.starts_with(name + ": ")) reason.remove_prefix(name.size() + 2);
    return fail("cannot be loaded: {}", reason);
  }
  build->entry_point_ = reinterpret_cast<EntryPoint>(dlsym(handle, "GetGameAPI"));
  if (build->entry_point_ == nullptr) {
    report_loader_calls_to(nullptr);
    return missing_entry_point(ElfFile(file->bytes()).text());
  }
  build->add("", handle, std::move(*file));
  return build;
}

void LoadedBuild::add(std::string path, void* handle, PrivateCopy file) {
  const auto place = path.empty() ? images_.begin() : images_.end();
  const Image& image = *images_.emplace(place, std::move(path), handle, std::move(file));
  for (const Segment& segment : image.segments()) {
    if (segment.use == Segment::Use::kCode) add_mod_code(segment.start, segment.start + segment.size);
  }
  openings_.insert(handle);
}

void* LoadedBuild::open_inner(const char* path, int flags) {
  const auto known = std::ranges::find(images_, path, &Image::path);
  std::optional<PrivateCopy> file = known == images_.end() ? PrivateCopy::make(path) : std::nullopt;
  const std::string name = file                     ? unused_spelling(path)
                           : known != images_.end() ? known->link().l_name
                                                    : path;
  void* const handle =
      file ? placer_.open(path, name.c_str(), flags, *file) : real_dlopen(name.c_str(), flags);
  if (openings_.contains(handle)) {
    openings_.insert(handle);
  } else if (handle != nullptr && file) {
    add(path, handle, std::move(*file));
  }
  lends_symbols_ = lends_symbols_ || (openings_.contains(handle) && (flags & RTLD_GLOBAL) != 0);
  return handle;
}

void LoadedBuild::note_closing(void* handle) {
  if (openings_.extract(handle).empty() || openings_.contains(handle)) return;
  const auto image = std::ranges::find(images_, handle, &Image::handle);
  for (const Segment& segment : image->segments()) remove_mod_code(segment.start);
  images_.erase(image);
}

Status LoadedBuild::check_replaceable() const {
  if (lends_symbols_)
    return fail("the mod opens a library with RTLD_GLOBAL, whose variables a second build would use");
  for (const link_map* each = _r_debug.r_map; each != nullptr; each = each->l_next) {
    void* const handle =
        each->l_name[0] != '\0' ? real_dlopen(each->l_name, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    if (handle == nullptr) continue;
    const auto entry_point = reinterpret_cast<Address>(dlsym(handle, "GetGameAPI"));
    real_dlclose(handle);
    const auto has_it = [&](const Image& image) { return image.segment_at(entry_point) != nullptr; };
    if (entry_point != 0 && std::ranges::none_of(images_, has_it))
      return fail("the mod has the loader search for {}, so there can be no second copy; open it by its path",
                  std::string_view(each->l_name).substr(std::string_view(each->l_name).rfind('/') + 1));
  }
  dlerror();
  return kOk;
}

void LoadedBuild::take_baseline(std::uint64_t after_serial) {
  for (Image& image : images_) image.take_baseline();
  for (const Block& block : malloc_blocks()) {
    if (block.serial > after_serial) block_hashes_[block.start] = hash_at(block.start, block.size);
  }
}

bool LoadedBuild::unchanged(const Block& block) const {
  const auto found = block_hashes_.find(block.start);
  return found != block_hashes_.end() && found->second == hash_at(block.start, block.size);
}

void LoadedBuild::take_over(LoadedBuild& previous, const Image& image) {
  while (auto opening = previous.openings_.extract(image.handle())) openings_.insert(std::move(opening));
  for (void* owner : previous.handler_owners_) {
    if (image.segment_at(reinterpret_cast<Address>(owner)) != nullptr) handler_owners_.insert(owner);
  }
  images_.splice(images_.end(), previous.images_,
                 std::ranges::find(previous.images_, image.handle(), &Image::handle));
}

void LoadedBuild::close() { dlclose(images_.front().handle()); }

void LoadedBuild::retire() {
  for (Image& image : images_) {
    for (void* owner : handler_owners_) {
      if (image.segment_at(reinterpret_cast<Address>(owner)) != nullptr) cancel_exit_handlers(owner);
    }
    image.disarm_destructors();
  }
  while (!openings_.empty()) {
    void* const handle = *openings_.begin();
    note_closing(handle);
    real_dlclose(handle);
  }
}

Status check_exports(const GameExport* exports) {
  if (exports == nullptr) return fail("returned nothing from GetGameAPI");
  if (exports->apiversion != kGameApiVersion) {
    return fail("is for version {} of the game API, and this engine has version {}", exports->apiversion,
                kGameApiVersion);
  }
  if (exports->init == nullptr || exports->spawn_entities == nullptr || exports->run_frame == nullptr) {
    return fail("lacks one of Init, SpawnEntities and RunFrame");
  }
  return kOk;
}

}  // namespace bulkhead
