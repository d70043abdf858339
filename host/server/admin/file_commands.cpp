#include "host/core/files/disk.h"
#include "host/server/admin/commands.h"
#include "shared/base/text.h"
#include "shared/base/text_file.h"

namespace bulkhead {
namespace {

Rights rights_of(const FoundFile& file) {
  if (file.provenance != Provenance::kLoose) return Rights::kMod;
  return to_lower(file.where).ends_with("/autoexec.cfg") ? Rights::kAutoexec : Rights::kConfig;
}

// A line that is no command can be caught by a cvar named as its first word, so to run a file is to read it.
// A config may still run another that sets the password, but not a start script that holds it.
bool is_kept_from(Rights rights, const FoundFile& file, const Match& match) {
  if (rights >= Rights::kRemote || file.provenance != Provenance::kLoose) return false;
  const auto files = match.plan.mod ? match.plan.mod->private_files : std::make_shared<PrivateFiles>(false);
  return rights > Rights::kMod && has_extension(file.path, ".cfg") ? files->is_log(file.path)
                                                                   : files->contains(file.path);
}

Status exec(const Invocation& call, Match& match, ModPolicy& policy) {
  const SearchPath& files = match.files();
  // A mod that writes a config and then runs it means its own.
  const auto order = call.rights == Rights::kMod ? SearchPath::ModData::kFirst : SearchPath::ModData::kLast;
  const std::string name(call.words[1]);
  const Result<FoundFile> exact = files.find_config(name, order);
  const Result<FoundFile> file =
      exact || to_lower(name).ends_with(".cfg") ? exact : files.find_config(name + ".cfg", order);
  if (!file) return exact.error();
  if (files.tape().observe(Tape::Subject::kConfig, [&] { return is_kept_from(call.rights, *file, match); })) {
    if (call.rights == Rights::kMod)
      return policy.deny(fmt::format("run {}: it sets a password or is the server's log", file->where));
    return fail("{}: a config cannot run a log, nor a file that sets a password unless that is named *.cfg",
                file->where);
  }
  call.print("Running {}\n", file->where);
  return exec_config(files, *file, call.rights, call.buffer);
}

}  // namespace

Status exec_config(const SearchPath& files, const FoundFile& file, Rights rights, CommandBuffer& buffer) {
  if (file.outside && rights < Rights::kRemote) {
    return fail(
        "{}: a link leads out of the game's folders, so only the command line, the terminal and rcon may run "
        "it; put a copy in its place",
        file.where);
  }
  const Result<Bytes> bytes = files.read_config(file, kMaxConfigBytes);
  if (!bytes) return bytes.error();
  Result<std::string> text = decode_text_file(*bytes);
  if (!text) return fail("{}: {}", file.where, text.error().message);

  rights = std::min(rights, rights_of(file));
  return insert_script(buffer, {without_block_comments(std::move(*text)), rights, file.where}, file.where);
}

void declare_file_commands(Console& console, Match& match) {
  console.declare(
      {.name = "exec",
       .arguments = "FILE",
       .help = "Runs the commands in a config file from the search path.",
       .slow = true,
       .run = [&](const Invocation& call) { return exec(call, match, console.cvars().policy()); }});
  console.declare({.name = "path",
                   .help = "Shows where files are looked for, in order.",
                   .slow = true,
                   .run = [&](const Invocation& call) -> Status {
                     for (const std::string& place : match.files().describe()) call.print("{}\n", place);
                     return kOk;
                   }});
}

}  // namespace bulkhead
