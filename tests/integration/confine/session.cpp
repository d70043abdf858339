#include "session.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <stdexcept>

#include "tests/support/scratch.h"

namespace bulkhead::testing {

namespace fs = std::filesystem;

bool becomes_readable(int fd, int milliseconds) {
  pollfd entry{fd, POLLIN, 0};
  return poll(&entry, 1, milliseconds) == 1;
}

std::string probe_file(const std::string& name) {
  const char* other = std::getenv("BULKHEAD_PROBE_FOLDER");
  return fs::path(other != nullptr ? other : PROBE_FOLDER) / name;
}

// Nothing here is close-on-exec, so that only the code under test keeps descriptors from the child.
Session::Session(const fs::path& root, const std::string& game, const std::string& home, const Terms& terms)
    : shared_page(memfd_create("page", 0)) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0 || ftruncate(shared_page, 4096) != 0) {
    throw std::runtime_error("cannot make the probe's descriptors");
  }
  channel_ = kj::AutoCloseFd(ends[0]);
  const kj::AutoCloseFd theirs(ends[1]);
  const std::string library = read_file(probe_file("libconfine_module.so"));
  auto started = ConfinedProcess::start({
      .program = probe_file("confine_probe"),
      .folders = {root / "base", root / home, game},
      .build = Build::of("", Bytes(library.begin(), library.end())),
      .library_path = root / "base" / game / "game.so",
      .descriptors = {theirs, shared_page},
      .is_hidden = [](const fs::path& path) { return path.filename() == "private.cfg"; },
      .terms = terms,
  });
  if (!started) throw std::runtime_error(started.error().message);
  process = std::move(*started);
}

void Session::tell(const std::vector<std::string>& words) {
  std::string message;
  for (const std::string& word : words) message += word + '\0';
  send(channel_, message.data(), message.size(), MSG_NOSIGNAL);
}

std::string Session::await() {
  constexpr int kPatienceMs = 60'000;
  std::string answer(1 << 17, '\0');
  while (!end) {
    pollfd waiting[] = {{process->poll_fd(), POLLIN, 0}, {channel_, POLLIN, 0}};
    if (poll(waiting, 2, kPatienceMs) == 0) throw std::runtime_error("the probe does not answer");
    ConfinedProcess::News news = process->service();
    output += news.output;
    notices.insert(notices.end(), news.notices.begin(), news.notices.end());
    end = news.end;
    const ssize_t size = recv(channel_, answer.data(), answer.size(), MSG_DONTWAIT);
    if (size > 0) return answer.substr(0, size - 1);
  }
  return end->description;
}

std::string Session::ask(const std::vector<std::string>& words) {
  tell(words);
  return await();
}

}  // namespace bulkhead::testing
