#pragma once

#include <string>
#include <string_view>

namespace bulkhead {

// Writes to stdout without ever waiting for its reader: a paused terminal or a stuck pipe must not stop the
// match. What cannot be written at once is kept, up to a limit past which a line says that output was
// dropped.
class StandardOutput {
 public:
  static constexpr std::size_t kMostKept = 4 << 20;

  explicit StandardOutput(int fd = 1) : fd_(fd) {}
  // Waits for what is kept to be read, for as long as the reader makes headway.
  ~StandardOutput();
  StandardOutput(const StandardOutput&) = delete;
  StandardOutput& operator=(const StandardOutput&) = delete;

  void write(std::string_view text);
  // Call it now and then.
  void flush() { drain(0); }

 private:
  void drain(int patience_ms);

  int fd_;
  std::string kept_;
  bool dropping_ = false;
};

}  // namespace bulkhead
