#pragma once

#include <list>
#include <map>
#include <set>

#include "gameproc/heap/block.h"
#include "gameproc/image/image.h"
#include "gameproc/image/placer.h"
#include "shared/abi/game.h"

namespace bulkhead {

// One build of a mod: its library, and those of its own that it opens, as a wrapper does. To learn of those,
// this program defines dlopen, dlclose and __cxa_atexit in the C library's place.
class LoadedBuild {
 public:
  using EntryPoint = GameExport* (*)(GameImport*);

  // Runs the mod's constructors, so the sandbox must be in force. What this thread opens from then on belongs
  // to the new build. The error says what the file is instead, as the end of a sentence that starts with its
  // name. One that is half written may load, and seem to be stripped, unless it `needs_sections`.
  static Result<std::unique_ptr<LoadedBuild>> open(const std::string& path, Placer placer,
                                                   bool needs_sections);

  EntryPoint entry_point() const { return entry_point_; }
  // The engine's own first.
  std::list<Image>& images() { return images_; }
  const std::list<Image>& images() const { return images_; }
  // Whether a second build beside it would get variables of its own.
  Status check_replaceable() const;

  // Notes what the variables hold, and the blocks from malloc after that serial. It is for when Init has run.
  void take_baseline(std::uint64_t after_serial);
  bool unchanged(const Block& block) const;

  // For a library that the mod opened later than in Init, and that goes on as it is.
  void take_over(LoadedBuild& previous, const Image& image);

  // Runs the mod's destructors.
  void close();
  // Unloads it without them, since what they would free belongs to its successor.
  void retire();

  // For the C library's functions.
  void* open_inner(const char* path, int flags);
  void note_closing(void* handle);
  void note_exit_handler(void* owner) { handler_owners_.insert(owner); }

 private:
  explicit LoadedBuild(Placer placer) : placer_(std::move(placer)) {}

  void add(std::string path, void* handle, PrivateCopy file);

  Placer placer_;
  std::list<Image> images_;
  std::multiset<void*> openings_;
  std::set<void*> handler_owners_;
  std::map<Address, std::uint64_t> block_hashes_;
  EntryPoint entry_point_ = nullptr;
  bool lends_symbols_ = false;
};

// Refuses a table of another API version, or one that lacks a function which a match needs.
Status check_exports(const GameExport* exports);

}  // namespace bulkhead
