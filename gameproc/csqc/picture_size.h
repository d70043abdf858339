#pragma once

#include <string>

#include "shared/base/bytes.h"
#include "shared/math/vec3.h"

namespace bulkhead::csqc {

// The width and height in the head of a PCX, PNG, JPEG or TGA file. Zero if it is cut short.
Vec3 picture_size(ByteView file);

// That of the asset, or else of the same name in another format, as the client would lay it out. Zero if
// there is none.
Vec3 picture_size(const std::string& name);

}  // namespace bulkhead::csqc
