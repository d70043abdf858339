#pragma once

#include <kj/io.h>

#include <set>
#include <string>

namespace bulkhead {

// A confined process's stdout and stderr, less what it prints for a second time after a fault.
class ProcessOutput {
 public:
  ProcessOutput() = default;
  // The pipe must not block.
  explicit ProcessOutput(kj::AutoCloseFd pipe) : pipe_(std::move(pipe)) {}

  int fd() const { return pipe_; }
  // No process holds the other end.
  bool closed() const { return closed_; }

  // All that is waiting.
  std::string read();

  void begin_step(bool repeated) { muted_ = repeated; }
  // These also read.
  std::string complete_step();
  std::string fail_step();

 private:
  kj::AutoCloseFd pipe_;
  bool closed_ = false, muted_ = false;
  std::string of_step_;
  std::multiset<std::string, std::less<>>
      seen_;  // The lines of a step that failed, and is being tried again.
};

}  // namespace bulkhead
