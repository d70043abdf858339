#pragma once

#include <link.h>

#include <string>

#include "shared/abi/game.h"
#include "shared/base/result.h"

namespace bulkhead {

// A mod's shared library. Opening it runs the mod's constructors, so the sandbox must be in force.
class Library {
 public:
  using EntryPoint = GameExport* (*)(GameImport*);

  // The error says what the file is instead, as the end of a sentence that starts with its name.
  static Result<Library> open(const std::string& path);

  EntryPoint entry_point() const { return entry_point_; }
  const link_map& image() const;

  // Runs the mod's destructors. It is not done on destruction: after a fault, no more of the mod's code may
  // run.
  void close() const;

 private:
  Library(void* handle, EntryPoint entry_point) : handle_(handle), entry_point_(entry_point) {}

  void* handle_;
  EntryPoint entry_point_;
};

// Refuses a table of another API version, or one that lacks a function which a match needs.
Status check_exports(const GameExport* exports);

}  // namespace bulkhead
