// Reads the fixed records of which pictures and models are made.
#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "shared/base/bytes.h"

namespace bulkhead {

// None unless all of them lie inside the file. They need not be aligned.
template <typename Record>
std::optional<std::vector<Record>> records_at(ByteView file, std::uint64_t offset, std::uint64_t count) {
  if (count == 0) return std::vector<Record>{};
  if (offset > file.size() || count > (file.size() - offset) / sizeof(Record)) return std::nullopt;
  std::vector<Record> records(count);
  std::memcpy(static_cast<void*>(records.data()), file.data() + offset, count * sizeof(Record));
  return records;
}

template <typename Record>
std::optional<Record> record_at(ByteView file, std::uint64_t offset) {
  const auto records = records_at<Record>(file, offset, 1);
  return records ? std::optional(records->front()) : std::nullopt;
}

// Up to the first NUL, if there is one.
template <std::size_t kSize>
std::string text_in(const std::array<char, kSize>& field) {
  const std::string_view all(field.data(), kSize);
  return std::string(all.substr(0, all.find('\0')));
}

}  // namespace bulkhead
