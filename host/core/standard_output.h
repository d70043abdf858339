#pragma once

#include <kj/io.h>

#include <string>
#include <string_view>

namespace bulkhead {

// Opens the terminal of `fd` once more, so that it can be non-blocking without being so for the shell too.
// The result is -1 if that is no terminal, or one that cannot be opened.
kj::AutoCloseFd reopen_terminal(int fd);

// Writes to stdout without ever waiting for its reader: a paused terminal or a stuck pipe must not stop the
// match. What cannot be written at once is kept, up to a limit past which a line says that output was
// dropped.
class StandardOutput {
 public:
  static constexpr std::size_t kMostKept = 4 << 20;

  explicit StandardOutput(int fd = 1);
  // Waits for what is kept to be read, for as long as the reader makes headway.
  ~StandardOutput() noexcept;
  StandardOutput(const StandardOutput&) = delete;
  StandardOutput& operator=(const StandardOutput&) = delete;

  void write(std::string_view text);
  // Call it now and then, or when fd() takes more.
  void flush() { drain(0); }
  bool has_kept() const { return !kept_.empty(); }
  int fd() const { return fd_; }

 private:
  void drain(int patience_ms);

  kj::AutoCloseFd terminal_;
  int fd_;
  std::string kept_;
  bool dropping_ = false;
};

}  // namespace bulkhead
