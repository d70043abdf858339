#include "host/server/clients/admin_text.h"

#include "shared/protocol/stuff_filter.h"

namespace bulkhead {
namespace {

constexpr std::size_t kLongestStuffed = 1000;

}  // namespace

std::string text_from(const Words& words, std::size_t first) {
  if (words.size() == first + 1) return words.list.back();
  std::string text = words.rest;
  for (std::size_t i = 1; i < first; i++) text = split_words(text).rest;
  return text;
}

Result<std::string> command_for_clients(const Invocation& call, std::size_t first) {
  std::string line = text_from(call.words, first) + "\n";
  if (line.size() > kLongestStuffed)
    return fail("a command for clients can have up to {} bytes", kLongestStuffed);
  if (call.rights < Rights::kRemote && goes_for_rcon(line))
    return fail("only the terminal and rcon can make a client run a command that uses rcon");
  return line;
}

void print_admins_message(Client& client, std::string message) {
  if (message.empty()) return;
  for (std::size_t at = message.find("\\n"); at != std::string::npos; at = message.find("\\n", at))
    message.replace(at, 2, "\n");
  client.print(PrintLevel::kHigh, message + "\n");
}

}  // namespace bulkhead
