#pragma once

#include <span>
#include <string>

#include "mods/arena/generator/mesh.h"
#include "shared/base/bytes.h"

namespace bulkhead::generator {

Bytes encode_md2(const Mesh& mesh, std::span<const std::string> skins);

}  // namespace bulkhead::generator
