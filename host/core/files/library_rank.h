// Which of the libraries in a mod's folders is the one to run. Folders gather leftovers from other engines
// and other machines, and a leftover must not hide a library that works.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace bulkhead {

inline constexpr std::array<std::string_view, 3> kLibraryNames = {"gamex86_64.so", "game.so", "gamei386.so"};

// Best first. A damaged file ranks as a sound one: its failure is reported, and nothing runs in its place.
enum class LibraryRank {
  kUsual,           // gamex86_64.so or game.so
  kOldName,         // gamei386.so, which old makefiles produce on any processor
  k32Bit,           // One of those three names, built for i386
  kForeignContent,  // Likewise, for another platform
  kForeignName,     // gamex86.dll, gamearm64.so and the like
  kNoLibrary,
};

// The names worth ranking, in lower case, with kLibraryNames first.
std::vector<std::string> library_names_in(const std::filesystem::path& folder);

LibraryRank rank_library(std::string_view name, const std::filesystem::path& file);

}  // namespace bulkhead
