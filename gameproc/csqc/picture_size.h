#pragma once

#include <string>

#include "shared/math/vec3.h"

namespace bulkhead::csqc {

// The width and height of a PCX, PNG, JPEG or TGA asset, or else of the same name in another format, as the
// client would lay it out. Zero if there is none, or it is cut short.
Vec3 picture_size(const std::string& name);

}  // namespace bulkhead::csqc
