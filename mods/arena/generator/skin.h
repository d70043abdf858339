// Paints a model's skin from its shape: light from above, a sheen, dark crevices and worn edges.
#pragma once

#include <vector>

#include "mods/arena/generator/image.h"
#include "mods/arena/generator/mesh.h"

namespace bulkhead::generator {

class Skin {
 public:
  // Gives each facet a patch of its own, as large as will fit, and sets its texels.
  explicit Skin(Mesh& mesh);

  Image painted(const Colour& paint) const;

 private:
  struct Texel {
    Colour colour;
    float paint = 0;  // How much of the paint is added to it.
  };

  std::vector<Texel> texels_;
};

}  // namespace bulkhead::generator
