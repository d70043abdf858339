// The numbers and strings that Quake II's messages are made of. All numbers are little-endian.
#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "shared/abi/state.h"
#include "shared/base/bytes.h"
#include "shared/math/truncate.h"

namespace bulkhead {

inline constexpr double kFrameSeconds = 0.1;  // Animations keep to this at any frame rate.
inline constexpr int kUsualFps = 10, kMostFps = 60;
inline constexpr std::size_t kMaxMessage = 32 << 10;  // In fragments.
inline constexpr std::size_t kMaxPacket = 1400;
inline constexpr std::size_t kMaxPayload = kMaxPacket - 10;  // Less the longer of the two netchan headers.

inline std::int16_t pack_coord(float units) { return static_cast<std::int16_t>(truncate_to_int(units * 8)); }
inline Shorts3 pack_position(const Vec3& at) {
  return {pack_coord(at[0]), pack_coord(at[1]), pack_coord(at[2])};
}
inline std::uint8_t pack_angle(float degrees) {
  return static_cast<std::uint8_t>(truncate_to_int(degrees * 256 / 360));
}

class Writer {
 public:
  template <typename T>
  void put(const T& value) {
    static_assert(std::has_unique_object_representations_v<T> || std::is_same_v<T, float>);
    std::memcpy(extend(sizeof value), &value, sizeof value);
  }
  void byte(int value) { put(static_cast<std::uint8_t>(value)); }
  void word(int value) { put(static_cast<std::uint16_t>(value)); }
  void bytes(ByteView data) { std::copy_n(data.data(), data.size(), extend(data.size())); }

  // id's client takes the byte 255 in a string for the end of the packet, so it goes as a dot.
  void string(std::string_view text) {
    text = text.substr(0, text.find('\0'));
    std::ranges::replace_copy(text, extend(text.size()), '\xff', '.');
    byte(0);
  }

  ByteView view() const { return {storage_.data(), size_}; }
  Bytes copy() const { return {storage_.data(), storage_.data() + size_}; }
  std::size_t size() const { return size_; }
  // Keeps the storage, so a writer that is used again allocates nothing.
  void truncate(std::size_t size) { size_ = std::min(size_, size); }

 private:
  std::uint8_t* extend(std::size_t count) {
    if (size_ + count > storage_.size()) storage_.resize(2 * (size_ + count) + 32);
    size_ += count;
    return storage_.data() + size_ - count;
  }

  Bytes storage_;
  std::size_t size_ = 0;
};

// Reading past the end gives zeros and empty strings, and is remembered: check ok() once, afterwards.
class Reader {
 public:
  explicit Reader(ByteView data) : rest_(data) {}

  template <typename T>
  T get() {
    T value{};
    if (const ByteView data = bytes(sizeof value); !data.empty())
      std::memcpy(&value, data.data(), sizeof value);
    return value;
  }
  int byte() { return get<std::uint8_t>(); }
  int word() { return get<std::uint16_t>(); }

  ByteView bytes(std::size_t count) {
    if (count > rest_.size()) {
      reject();
      return {};
    }
    const ByteView data = rest_.first(count);
    rest_ = rest_.subspan(count);
    return data;
  }

  std::string_view string() {
    const std::string_view text = as_text(bytes(std::ranges::find(rest_, 0) - rest_.begin()));
    byte();
    return ok_ ? text : std::string_view();
  }

  // For a value that was there but is not allowed.
  void reject() {
    ok_ = false;
    rest_ = {};
  }

  bool ok() const { return ok_; }
  ByteView rest() const { return rest_; }
  bool at_end() const { return rest_.empty(); }

 private:
  ByteView rest_;
  bool ok_ = true;
};

// A delta's fields are listed once, in a function that takes either of these and so both writes and reads.
// `Wire` is a field's type in the message, where that is narrower than the field.
struct Encoding {
  Writer& out;

  template <typename Wire = void, typename T>
  void field(const T& value) {
    out.put(static_cast<std::conditional_t<std::is_void_v<Wire>, T, Wire>>(value));
  }
};

struct Decoding {
  Reader& in;

  template <typename Wire = void, typename T>
  void field(T& value) {
    value = in.get<std::conditional_t<std::is_void_v<Wire>, T, Wire>>();
  }
};

}  // namespace bulkhead
