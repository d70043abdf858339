// Info strings hold keys and values, each after a backslash: \name\ann\rate\25000
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shared/base/result.h"

namespace bulkhead {

// Mods keep these in fixed buffers, so the limits are part of the game API. They include the NUL.
inline constexpr std::size_t kMaxInfoString = 512;
inline constexpr std::size_t kMaxInfoField = 64;

using InfoPairs = std::vector<std::pair<std::string_view, std::string_view>>;

// A last key that lacks a value is left out.
InfoPairs info_pairs(std::string_view info);

// The first value under `key`, or empty.
std::string_view info_value(std::string_view info, std::string_view key);

// Less every pair under `key`.
std::string without_info_key(std::string_view info, std::string_view key);

// What a mod may be given of a client's userinfo: without control characters, and with `ip` set to `address`
// whatever the client claimed. Refuses text that is malformed or too long, or that could break out of a
// command.
Result<std::string> clean_userinfo(std::string_view sent, std::string_view address);

}  // namespace bulkhead
