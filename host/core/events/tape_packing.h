// Plain data as an event journal stores it: numbers little-endian, lists after their length, and a variant
// after its index.
//
// A struct takes part by a function `on_tape(io, value)` beside it, which passes its fields to `io`. Journals
// are kept, so fields and alternatives may be added at the end of a whole note or event, and never changed.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "shared/base/result.h"
#include "shared/protocol/address.h"
#include "shared/protocol/wire.h"

namespace bulkhead {

template <typename Io>
void on_tape(Io& io, Address& address) {
  io(address.ip, address.scope, address.port);
}

class TapePacker {
 public:
  template <typename... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }
  ByteView view() const { return out_.view(); }
  void clear() { out_.truncate(0); }

 private:
  template <typename T>
  void put(const T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      out_.bytes({reinterpret_cast<const std::uint8_t*>(&value), sizeof value});
    } else if constexpr (!std::is_empty_v<T>) {
      on_tape(*this, const_cast<T&>(value));  // It only passes them on.
    }
  }
  void put(ByteView bytes) {
    out_.put<std::uint32_t>(bytes.size());
    out_.bytes(bytes);
  }
  void put(const Bytes& bytes) { put(ByteView(bytes)); }
  void put(const std::string& text) { put(as_bytes(text)); }
  void put(const std::filesystem::path& path) { put(path.native()); }
  void put(std::chrono::nanoseconds span) { out_.put(span.count()); }
  template <std::size_t kSize>
  void put(const std::array<std::uint8_t, kSize>& bytes) {
    out_.put(bytes);
  }
  template <typename T>
  void put(const std::vector<T>& list) {
    out_.put<std::uint32_t>(list.size());
    for (const T& item : list) put(item);
  }
  template <typename T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <typename T>
  void put(const Result<T>& result) {
    put(static_cast<bool>(result));
    result ? put(*result) : put(result.error().message);
  }
  template <typename... T>
  void put(const std::variant<T...>& value) {
    out_.byte(static_cast<int>(value.index()));
    std::visit([&](const auto& held) { put(held); }, value);
  }

  Writer out_;
};

// Any bytes are safe, but an enum may come out of range.
class TapeUnpacker {
 public:
  explicit TapeUnpacker(ByteView bytes) : in_(bytes) {}

  template <typename... T>
  void operator()(T&... values) {
    (get(values), ...);
  }
  bool ok() const { return in_.ok(); }
  bool at_end() const { return in_.at_end(); }

  template <typename T>
  T take() {
    T value = blank(static_cast<T*>(nullptr));
    get(value);
    return value;
  }

 private:
  template <typename T>
  static T blank(T*) {
    return T{};
  }
  template <typename T>
  static Result<T> blank(Result<T>*) {
    return Error{};
  }

  ByteView counted() { return in_.bytes(in_.get<std::uint32_t>()); }

  template <typename T>
  void get(T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      value = in_.get<T>();
    } else if constexpr (!std::is_empty_v<T>) {
      on_tape(*this, value);
    }
  }
  void get(bool& value) { value = in_.byte() != 0; }
  void get(ByteView& bytes) { bytes = counted(); }
  void get(Bytes& bytes) {
    const ByteView stored = counted();
    bytes.assign(stored.begin(), stored.end());
  }
  void get(std::string& text) { text = as_text(counted()); }
  void get(std::filesystem::path& path) { path = as_text(counted()); }
  void get(std::chrono::nanoseconds& span) { span = std::chrono::nanoseconds(in_.get<std::int64_t>()); }
  template <std::size_t kSize>
  void get(std::array<std::uint8_t, kSize>& bytes) {
    bytes = in_.get<std::array<std::uint8_t, kSize>>();
  }
  template <typename T>
  void get(std::vector<T>& list) {
    list.clear();
    for (auto left = in_.get<std::uint32_t>(); left > 0 && ok(); left--) list.push_back(take<T>());
  }
  template <typename T>
  void get(std::optional<T>& value) {
    value.reset();
    if (take<bool>()) value.emplace(take<T>());
  }
  template <typename T>
  void get(Result<T>& result) {
    result = take<bool>() ? Result<T>(take<T>()) : Error{take<std::string>()};
  }
  template <typename... T>
  void get(std::variant<T...>& value) {
    int index = in_.byte();
    if (index >= static_cast<int>(sizeof...(T))) in_.reject();
    ((index-- == 0 ? void(value = take<T>()) : void()), ...);
  }

  Reader in_;
};

}  // namespace bulkhead
