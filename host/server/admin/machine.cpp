#include "host/server/admin/machine.h"

#include <fcntl.h>
#include <pwd.h>
#include <sys/random.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

namespace bulkhead {

namespace fs = std::filesystem;

void fill_standard_descriptors() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) std::_Exit(EXIT_FAILURE);
  }
}

Places find_places() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr && value[0] == '/' ? value : "");
  };
  fs::path home = variable("HOME");
  if (home.empty()) {  // As under a service manager.
    const passwd* user = getpwuid(getuid());
    home = user != nullptr ? user->pw_dir : "/";
  }
  const fs::path data = variable("XDG_DATA_HOME");
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  return {.working_directory = fs::current_path(),
          .home = home,
          .default_homedir = (data.empty() ? home / ".local/share" : data) / "bulkhead",
          .bundled_basedir = programs / "../share/bulkhead",
          .game_process = programs / "bulkhead-gameproc"};
}

Server::Entropy draw_entropy() {
  Server::Entropy entropy{};
  if (getentropy(&entropy, sizeof entropy) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot get random numbers");
  }
  return entropy;
}

}  // namespace bulkhead
