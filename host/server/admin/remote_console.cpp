#include "host/server/admin/remote_console.h"

#include "host/server/clients/connectionless.h"
#include "shared/base/text.h"
#include "shared/protocol/wire.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMaxRequests = 32;
constexpr std::size_t kMaxOutput = 64 << 10;
constexpr std::size_t kTextPerPacket = kMaxPacket - 16;

}  // namespace

void RemoteConsole::submit(const Address& from, std::string_view command) {
  if (requests_.size() >= kMaxRequests) return answer(from, "Too many commands are waiting for the game.\n");
  // Only the first word: the rest may be a password.
  services_.log.line("Rcon from {}: {}", from.text(), split_words(command)[0]);

  auto output = std::make_shared<std::string>();
  const auto collect = [output](std::string_view text) {
    if (output->size() > kMaxOutput) return;
    *output += printable(text);
    if (output->size() > kMaxOutput) *output += "\n(The rest is too long to send.)\n";
  };
  CommandBuffer buffer({collect, false});
  if (buffer.append({.text = std::string(command), .rights = Rights::kRemote, .single = true})) {
    requests_.push_back({from, output, std::move(buffer)});
  }
}

void RemoteConsole::run() {
  requests_.remove_if([&](Request& request) {
    console_.run(request.buffer);
    if (!request.buffer.finished()) return false;
    // It may name folders, which are others in a playback.
    answer(request.from,
           services_.tape.observe(Tape::Subject::kConsoleText, [&] { return *request.output; }));
    return true;
  });
}

void RemoteConsole::frame_passed() {
  for (Request& request : requests_) request.buffer.frame_passed();
}

// Packets part between lines where they can.
void RemoteConsole::answer(const Address& to, std::string_view text) {
  do {
    std::string_view part = text.substr(0, kTextPerPacket);
    const std::size_t last_newline = part.rfind('\n');
    if (part.size() < text.size() && last_newline != part.npos) part = part.substr(0, last_newline + 1);
    send_connectionless(services_.network, to, fmt::format("print\n{}", part));
    text.remove_prefix(part.size());
  } while (!text.empty());
}

}  // namespace bulkhead
