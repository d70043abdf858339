#include "gameproc/sandbox/layers.h"

#include <kj/io.h>
#include <linux/landlock.h>
#include <poll.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "gameproc/sandbox/sibling.h"

namespace bulkhead {
namespace {

// A namespace lasts as long as its first process. The signal that the host's death raises does not reach
// that one, so it watches for the host's end of the output pipe to close.
[[noreturn]] void hold_namespace_open() {
  close(STDIN_FILENO);
  close_range(STDERR_FILENO, ~0U, 0);
  pollfd output{STDOUT_FILENO, 0, 0};
  while (poll(&output, 1, -1) < 0 && errno == EINTR) continue;
  _exit(EXIT_SUCCESS);
}

// The host opens every file, so the process needs none. Any folder would do to mount on; /proc is sure to
// exist.
bool empty_the_root() {
  return mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
         mount("empty", "/proc", "tmpfs", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr) == 0 &&
         chdir("/proc") == 0 && syscall(SYS_pivot_root, ".", ".") == 0 && umount2(".", MNT_DETACH) == 0;
}

// The kernel's landlock_ruleset_attr, of which older headers know only the start.
struct Ruleset {
  std::uint64_t file_access;
  std::uint64_t network_access;
  std::uint64_t scopes;
};

// All that a version of Landlock can forbid, up to version 6.
Ruleset everything_in(long version) {
  const int file_rights = version >= 5 ? 16 : version >= 3 ? 15 : version == 2 ? 14 : 13;
  constexpr std::uint64_t kBindAndConnect = 0b11;
  constexpr std::uint64_t kAbstractSocketsAndSignals = 0b11;
  return {(std::uint64_t{1} << file_rights) - 1, version >= 4 ? kBindAndConnect : 0,
          version >= 6 ? kAbstractSocketsAndSignals : 0};
}

}  // namespace

// The user namespace comes first, since it gives an ordinary user the right to make the others. It maps no
// ids, so the process is nobody there.
void enter_namespaces(LayerSet wanted, LayerSet& active) {
  const auto enter = [&](Layer layer, int flag) { return wanted.has(layer) && unshare(flag) == 0; };
  if (enter(Layer::kUser, CLONE_NEWUSER)) active.add(Layer::kUser);
  if (enter(Layer::kNetwork, CLONE_NEWNET)) active.add(Layer::kNetwork);
  if (enter(Layer::kIpc, CLONE_NEWIPC)) active.add(Layer::kIpc);
  if (enter(Layer::kMount, CLONE_NEWNS) && empty_the_root()) active.add(Layer::kMount);
  if (can_make_siblings() && enter(Layer::kPid, CLONE_NEWPID)) active.add(Layer::kPid);
}

// There are no rules, so nothing is allowed. A descriptor from the host keeps the rights of its opener.
void enter_landlock(LayerSet wanted, LayerSet& active) {
  if (!wanted.has(Layer::kLandlock)) return;
  const long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 1) return;
  const Ruleset forbidden = everything_in(version);
  const kj::AutoCloseFd rules(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &forbidden, sizeof forbidden, 0)));
  if (syscall(SYS_landlock_restrict_self, rules.get(), 0) == 0) active.add(Layer::kLandlock);
}

Status move_into_pid_namespace() {
  const long first = make_sibling();
  if (first == 0) hold_namespace_open();
  const long second = first < 0 ? first : make_sibling();
  if (second < 0) return fail("cannot start a process in the PID namespace: {}", std::strerror(errno));
  // The host looks at this status only if the copy ends without a greeting.
  if (second > 0) _exit(EXIT_FAILURE);
  return kOk;
}

}  // namespace bulkhead
