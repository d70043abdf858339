// One system call of the confined process, held by the kernel until the host answers.
//
// The caller's other threads run meanwhile, and can change its memory. So whatever is read from there is read
// once, and the host then acts on its copy. A call may proceed in the kernel only on the strength of its
// registers, which cannot change.
#pragma once

#include <kj/io.h>
#include <linux/seccomp.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "host/supervisor/confine/descriptors.h"
#include "host/supervisor/confine/i386_calls.h"
#include "shared/base/bytes.h"
#include "shared/base/word_size.h"

namespace bulkhead {

class Call {
 public:
  // Only when the listener is readable, or it waits. Empty if the caller was interrupted meanwhile.
  static std::optional<Call> receive(int listener);

  // Of the entry point that it came through. None for x32's.
  std::optional<WordSize> word_size() const;
  // The number and the arguments are those of x86-64, whichever that was. The name is the caller's own.
  int number() const { return form_.number; }
  std::string name() const;
  std::uint64_t argument(int index) const { return form_.arguments[index]; }
  StatLayout stat_layout() const { return form_.stat_layout; }
  int int_argument(int index) const { return static_cast<int>(argument(index)); }

  pid_t thread() const { return static_cast<pid_t>(request_.pid); }
  // An entry of the calling thread's folder in /proc.
  std::filesystem::path proc(std::string_view entry) const;
  // The link in /proc to one of the caller's descriptors.
  std::filesystem::path descriptor(int fd) const;

  // These return 0 or an errno value.
  int read_path(std::uint64_t address, std::string& path);
  int read(std::uint64_t address, std::span<std::uint8_t> bytes);
  int write(std::uint64_t address, ByteView bytes);
  int replace_descriptor(int theirs, int ours, bool close_on_exec);

  // Each call gets exactly one of these answers.
  void finish(int error, std::int64_t value = 0);
  void finish(const Opened& file, bool close_on_exec);
  void proceed();  // Fails it instead, if its arguments are not in registers.

  // Whether the answer was a descriptor for which the caller had no room.
  bool ran_out_of_descriptors() const { return ran_out_of_descriptors_; }

 private:
  Call(int listener, const seccomp_notif& request);

  int open_memory();
  int add_descriptor(int ours, int theirs, std::uint32_t flags, bool close_on_exec);
  void send(seccomp_notif_resp response);

  int listener_;
  seccomp_notif request_;
  CallForm form_;
  kj::AutoCloseFd memory_;
  bool ran_out_of_descriptors_ = false;
};

}  // namespace bulkhead
