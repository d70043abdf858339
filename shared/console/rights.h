#pragma once

namespace bulkhead {

// On whose word a command runs. Text keeps the rights of whoever wrote it, through aliases, configs
// and the values of cvars.
enum class Rights { kMod, kAdmin };

}  // namespace bulkhead
