#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>
#include <variant>

namespace bulkhead {

// Why input was refused, in words for a person: the thing, the cause and, if there is one, the way out.
struct Error {
  std::string message;
};

template <typename... Args>
Error fail(fmt::format_string<Args...> format, Args&&... args) {
  return {fmt::format(format, std::forward<Args>(args)...)};
}

// A value or an Error. Bad files, packets and mod output are reported this way; exceptions are for bugs and
// the operating system. Taking the side that is not there throws.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::move(value)) {}
  Result(Error error) : state_(std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T& operator*() & { return std::get<0>(state_); }
  const T& operator*() const& { return std::get<0>(state_); }
  T&& operator*() && { return std::get<0>(std::move(state_)); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  const Error& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, Error> state_;
};

// The result of work that yields no value: `return kOk;` or `return fail(...);`.
using Status = Result<std::monostate>;
inline constexpr std::monostate kOk;

}  // namespace bulkhead
