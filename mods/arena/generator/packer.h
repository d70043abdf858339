#pragma once

#include <array>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "shared/base/bytes.h"

namespace bulkhead::generator {

// Appends each field as it lies in memory, with no padding between them. Bytes are appended whole.
template <typename... Fields>
void pack(Bytes& out, const Fields&... fields) {
  const auto put = [&]<typename T>(const T& field) {
    const std::size_t start = out.size();
    if constexpr (std::is_same_v<T, Bytes>) {
      out.insert(out.end(), field.begin(), field.end());
    } else {
      static_assert(std::is_trivially_copyable_v<T>);
      out.resize(start + sizeof(T));
      std::memcpy(&out[start], &field, sizeof(T));
    }
  };
  (put(fields), ...);
}

// A name in a field of fixed size, cut to leave room for its terminator.
template <std::size_t kSize>
std::array<char, kSize> name_field(std::string_view name) {
  std::array<char, kSize> field{};
  name.copy(field.data(), kSize - 1);
  return field;
}

}  // namespace bulkhead::generator
