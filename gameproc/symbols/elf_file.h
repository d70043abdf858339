#pragma once

#include <link.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <optional>
#include "shared/base/result.h"

namespace bulkhead {

// The bytes of a shared library. Any bytes are safe.
class ElfFile {
 public:
  struct Symbol {
    enum class Kind { kFunction, kData, kThreadLocal };

    std::string_view name;
    std::string_view source;  // The file's name without its folder, for one that is static.
    std::size_t value, size;
    Kind kind;
  };

  // The loader's first mapping: of the file from its start, for as long as all segments together.
  struct Reservation {
    std::size_t size;
    int protection;
  };

  explicit ElfFile(std::span<std::byte> bytes) : bytes_(bytes) {}

  std::string_view text() const { return {reinterpret_cast<const char*>(bytes_.data()), bytes_.size()}; }

  // Whether it can be loaded here. The error is the end of a sentence that starts with its name.
  Status check() const;
  // Whether the sections are there too, which loading does not need, and a linker writes last.
  bool is_whole() const;

  // Those that it defines, in the linker's order. Empty unless the static ones are among them.
  std::vector<Symbol> symbols() const;

  // The address and size of its literals and other constants without pointers. Both are 0 if it does not say.
  std::pair<std::uint64_t, std::uint64_t> read_only_data() const;

  // What the four bytes at that address are before any code has run.
  std::int32_t initial_value(std::uint64_t address) const;

  // None if it was linked for an address of its own.
  std::optional<Reservation> reservation() const;
  // Aligns its segments to pages only. For more, the loader would reserve room for it in another way.
  void make_placeable();

  // Lets it be unloaded, and lets another build of it be loaded beside it. GCC marks the statics of inline
  // functions and templates as unique, and the loader would give the second build those of the first.
  void make_replaceable();

 private:
  template <typename T>
  std::span<T> table(std::uint64_t offset, std::uint64_t count) const;
  template <typename T>
  std::span<T> content(const ElfW(Shdr) & section) const;
  std::span<ElfW(Shdr)> sections() const;
  std::span<ElfW(Phdr)> segments() const;

  std::span<std::byte> bytes_;
};

}  // namespace bulkhead
