// A child process that reaches the world only through the host. docs/sandbox.md describes what it may do.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/core/files/game_folders.h"
#include "host/supervisor/confine/terms.h"
#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

struct ProcessEnd {
  std::string description;  // "was killed by SIGSEGV", "exited with status 3"
  int signal = 0;           // 0 if it exited.
  int status = 0;
};

class ConfinedProcess {
 public:
  struct Spec {
    std::filesystem::path program;  // Its main begins with enter_sandbox().
    GameFolders folders;
    ByteView library;                    // Copied by start().
    std::filesystem::path library_path;  // Where it was found, which is where its $ORIGIN leads.
    // The child gets copies as 3, 4 and so on. None may be a folder or a datagram socket: those lead outside.
    std::vector<int> descriptors;
    // Optional. Asked at each look-up with the real path of an installed file; a hidden one seems not to
    // exist.
    std::function<bool(const std::filesystem::path&)> is_hidden;
    Terms terms{};
  };

  struct News {
    std::string output;                // The child's stdout and stderr, raw.
    std::vector<std::string> notices;  // What was denied, once each, safe to print.
    std::optional<ProcessEnd> end;     // Once, after all output.
  };

  // Never waits for the child, which gets no further than enter_sandbox() until service() is called.
  static Result<std::unique_ptr<ConfinedProcess>> start(const Spec& spec);

  // Kills and reaps.
  ~ConfinedProcess();

  // What the child passes to dlopen to get its sealed copy of the library.
  std::string library_name() const;
  // It may change as the child enters its sandbox.
  int pid() const;

  // Those in force, "seccomp" first. Empty until the child has entered its sandbox.
  std::vector<std::string> layers() const;
  Usage usage() const;
  // Every notice so far.
  std::vector<std::string> denials() const;

  // Whether the host awaits an answer. CPU time used otherwise is limited. Makes no system call.
  void set_in_call(bool in_call);

  // Readable whenever service() has work, and never after the end has been reported.
  int poll_fd() const;

  // Never blocks, and does a bounded amount of work.
  News service();

  // The end is then reported by service().
  void kill();

 private:
  class Parts;
  explicit ConfinedProcess(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace bulkhead
