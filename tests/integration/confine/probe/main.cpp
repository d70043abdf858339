// Each message on the first passed descriptor is a command, its words ended by zeros. Each gets one answer.
#include <unistd.h>

#include <cstdio>

#include "gameproc/sandbox/sandbox.h"
#include "ipc/launch/descriptors.h"
#include "probe.h"

int main() {
  using namespace bulkhead;
  if (const Status entered = enter_sandbox(); !entered) {
    std::fprintf(stderr, "%s\n", entered.error().message.c_str());
    return 1;
  }
  probe::Commands commands = probe::file_commands();
  commands.merge(probe::network_commands());
  commands.merge(probe::process_commands());
  std::string message(1 << 16, '\0');
  for (ssize_t size = 0; (size = read(kFirstPassedDescriptor, message.data(), message.size())) > 0;) {
    probe::Words words;
    for (ssize_t at = 0; at < size; at += std::ssize(words.back()) + 1) words.emplace_back(&message[at]);
    const std::string answer = commands.at(words[0])(words);
    if (write(kFirstPassedDescriptor, answer.c_str(), answer.size() + 1) < 0) return 1;
  }
}
