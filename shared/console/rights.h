#pragma once

namespace bulkhead {

// On whose word a command runs, from least to most. Text keeps the rights of whoever wrote it, through
// aliases, configs and cvars.
enum class Rights {
  kMod,       // Also a config that it wrote, or that came in an archive.
  kAutoexec,  // A loose autoexec.cfg, which runs unasked. As kConfig, but it yields to the command line.
  kConfig,    // A loose config, which may have come with a mod. It can set a secret, and cannot read one.
  kRemote,    // rcon.
  kLocal,     // The command line, the terminal and the policy file. Only these set a mod's grants and limits.
};

// Whether text with these rights can run without the admin having asked for it.
constexpr bool runs_unasked(Rights rights) { return rights <= Rights::kAutoexec; }

}  // namespace bulkhead
