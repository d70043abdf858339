// A child process that reaches the world only through the host. docs/sandbox.md describes what it may do.
#pragma once

#include <kj/io.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/core/files/game_folders.h"
#include "host/supervisor/confine/build.h"
#include "host/supervisor/confine/step_role.h"
#include "host/supervisor/confine/terms.h"
#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

class CoreFile;

class ConfinedProcess {
 public:
  struct Spec {
    std::filesystem::path program;  // Its main begins with enter_sandbox().
    GameFolders folders;
    std::shared_ptr<Build> build;
    std::filesystem::path library_path;  // Where it was found, which is where its $ORIGIN leads.
    // The child gets copies as 3, 4 and so on. None may be a folder or a datagram socket: those lead outside.
    std::vector<int> descriptors;
    // Optional. Asked at each look-up with the real path of an installed file; a hidden one seems not to
    // exist.
    std::function<bool(const std::filesystem::path&)> is_hidden;
    Terms terms{};
    OwnPlace own_place{};
    CorePolicy core_policy{};
    std::string argument{};  // For the program, if any.
    AssetReader
        assets{};  // If it is set, these are all that the game's folders hold, and nothing is written.
  };

  struct News {
    std::string output;                // The child's stdout and stderr, raw.
    std::vector<std::string> notices;  // What was denied, once each, safe to print.
    std::vector<FileRead> files_read;
    std::vector<FileUse> files_used;
    std::vector<GameEvent::Standby> standbys;
    std::optional<ProcessEnd> end;  // Once for each process that ran, after all other news of it.
  };

  // Never waits for the child, which gets no further than enter_sandbox() until service() is called.
  static Result<std::unique_ptr<ConfinedProcess>> start(const Spec& spec);

  // Kills and reaps, standbys too.
  ~ConfinedProcess();

  // What the child passes to dlopen to get its sealed copy of the library.
  std::string library_name() const;
  // For a step that reloads: that name is the new build's from now on, unless the step fails. False if
  // there is no room for a copy.
  bool offer(std::shared_ptr<Build> build);
  // It may change as the child enters its sandbox.
  int pid() const;

  // Those in force, "seccomp" first. Empty until the child has entered its sandbox.
  std::vector<std::string> layers() const;
  Usage usage() const;
  // Every notice so far.
  std::vector<std::string> denials() const;
  Holdup holdup() const;
  // After the end. Null unless the core policy asked for one.
  std::shared_ptr<CoreFile> take_core();

  // Between these two the host awaits an answer. CPU time used otherwise is limited. The second returns the
  // rest of the step's output.
  void begin_step(const StepRole& role);
  std::string complete_step();

  // Whether a replay from the newest standby would change files again.
  bool has_changed_files() const;
  void drop_standby(StepId step);
  // After the end. Takes back the changes to files that a replay will make again, and lets a standby go on,
  // with `channel` as descriptor 3. It leaves a copy of itself under the same name. False if it is not there.
  bool wake(StepId step, kj::AutoCloseFd channel, bool will_replay);

  // Readable whenever service() has work.
  int poll_fd() const;

  // Never blocks, and does a bounded amount of work.
  News service();

  // To the running process. If that ends it, service() reports so.
  void kill();
  void signal(int number);

 private:
  class Parts;
  explicit ConfinedProcess(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace bulkhead
