// Lines for the admin to paste into a shell. `program` is bulkhead-gameproc.
#pragma once

#include <filesystem>
#include <string>

namespace bulkhead {

std::string gdb_attach_command(const std::filesystem::path& program, int pid);
std::string gdb_core_command(const std::filesystem::path& program, const std::filesystem::path& core);

}  // namespace bulkhead
