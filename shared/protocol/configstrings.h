#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace bulkhead {

inline constexpr int kMaxAssets = 256;    // Of each kind, counting index 0, which means none.
inline constexpr int kPlayerModel = 255;  // Stands for whichever model a player has chosen.

// A model or sound that the protocol cannot name becomes none.
constexpr std::uint8_t pack_asset(std::int32_t index) { return index > 0 && index < kMaxAssets ? index : 0; }

inline constexpr int kCsName = 0;
inline constexpr int kCsMusic = 1;
inline constexpr int kCsSky = 2;
inline constexpr int kCsSkyAxis = 3;
inline constexpr int kCsSkyRotation = 4;
inline constexpr int kCsStatusBar = 5;
inline constexpr int kCsAirAccelerate = 29;
inline constexpr int kCsMaxClients = 30;
inline constexpr int kCsMapChecksum = 31;
inline constexpr int kCsModels = 32;
inline constexpr int kCsSounds = kCsModels + kMaxAssets;
inline constexpr int kCsImages = kCsSounds + kMaxAssets;
inline constexpr int kCsLightStyles = kCsImages + kMaxAssets;
inline constexpr int kCsItems = kCsLightStyles + kMaxAssets;
inline constexpr int kCsPlayerSkins = kCsItems + kMaxAssets;
inline constexpr int kCsGeneral = kCsPlayerSkins + kMaxAssets;
inline constexpr int kMaxConfigstrings = 2080;
inline constexpr std::size_t kConfigstringSlot = 64;

// A level's configstrings, laid out as in a client: slots of 64 bytes, end to end. The status bar and the
// general strings may run on into the slots that follow; any other is cut to its own.
class Configstrings {
 public:
  static bool valid(int index) { return index >= 0 && index < kMaxConfigstrings; }
  // The most bytes that a string at a valid index can have.
  static std::size_t capacity(int index);

  std::string_view operator[](int index) const { return &text_.at(index * kConfigstringSlot); }

  // Returns whether that changed anything.
  bool set(int index, std::string_view text);

  bool operator==(const Configstrings&) const = default;

  // The first slot that the string at `index` leaves free.
  int after(int index) const;

 private:
  std::vector<char> text_ = std::vector<char>(kMaxConfigstrings * kConfigstringSlot);
};

}  // namespace bulkhead
