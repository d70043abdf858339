#include "host/server/crash/gdb_commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace bulkhead {
namespace {

std::string for_shell(const std::filesystem::path& path) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("/._-+").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(path.native(), is_plain)) return path;
  std::string quoted = "'";
  for (const char c : path.native()) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

}  // namespace

// The process's own root is empty, and gdb would announce each checkpoint as a fork.
std::string gdb_attach_command(const std::filesystem::path& program, int pid) {
  return fmt::format("gdb -iex 'set sysroot /' -iex 'set print inferior-events off' {} -p {}",
                     for_shell(program), pid);
}

std::string gdb_core_command(const std::filesystem::path& program, const std::filesystem::path& core) {
  return fmt::format("gdb {} {}", for_shell(program), for_shell(core));
}

}  // namespace bulkhead
