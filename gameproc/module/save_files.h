// The files of savegames, as the game process writes them on the mod's behalf.
#pragma once

#include <functional>
#include <string>

#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

// Has `write` fill the file at `path`, whose folders it makes. Few mods check their writes, so a file that
// the quota or a full disk has cut short is left empty, which stands for none.
Status write_save_file(const std::string& path, const std::function<void(char* path)>& write);

Status put_save_file(const std::string& path, ByteView content);

}  // namespace bulkhead
