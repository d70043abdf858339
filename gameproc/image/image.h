#pragma once

#include <memory>
#include <string>

#include "gameproc/image/baseline.h"
#include "gameproc/image/private_copy.h"
#include "gameproc/symbols/debug_types.h"

namespace bulkhead {

// A function or a variable of a loaded library.
struct Name {
  ElfFile::Symbol symbol;
  Address start;
  Segment::Use use;
  const DebugTypes::Variable* variable;  // Null without debug information.

  bool is_function() const { return symbol.kind == ElfFile::Symbol::Kind::kFunction; }
  bool is_variable() const { return use == Segment::Use::kVariables || use == Segment::Use::kThreadLocals; }
  bool is_flag() const { return variable != nullptr && variable->values; }
  bool is_part() const { return variable != nullptr && !variable->path.empty(); }
  // The symbol without the numbers that a compiler adds, which change from build to build.
  std::string stem() const;
  // As the mod's author knows it.
  std::string text() const;
};

// One library of a mod, loaded. Destroying this does not unload it: after a fault, no more of the mod's code
// may run.
class Image {
 public:
  // `path` is what the mod asked for, and is empty for the library that the engine loads.
  Image(std::string path, void* handle, PrivateCopy file);

  const std::string& path() const { return path_; }
  void* handle() const { return handle_; }
  const link_map& link() const { return *link_; }
  const std::vector<Segment>& segments() const { return segments_; }
  // Null if the address is in none.
  const Segment* segment_at(Address address) const;

  const Baseline& baseline() const { return baseline_; }
  void take_baseline() { baseline_ = Baseline(segments_); }

  // These are read when they are first wanted. A stripped library has no names.
  ElfFile file() { return ElfFile(file_.bytes()); }
  const DebugTypes& types();
  const std::vector<Name>& names();
  // The loaded bytes among which its string literals are.
  std::string_view literals();

  // So that unloading it runs none of the mod's code.
  void disarm_destructors();

 private:
  std::string path_;
  void* handle_;
  link_map* link_ = nullptr;
  PrivateCopy file_;
  std::vector<Segment> segments_;
  Baseline baseline_;
  std::unique_ptr<DebugTypes> types_;
  std::optional<std::vector<Name>> names_;
};

}  // namespace bulkhead
