#include "renderer/common/colour.h"

#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

namespace bulkhead::render {

GammaCurve gamma_curve(float gamma) {
  constexpr float kExactAt[] = {0.1F, 0.36F, 0.72F, 1};  // Square roots.
  glm::mat4 powers(0);
  glm::vec4 wanted(0);
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) powers[column][row] = std::pow(kExactAt[row], column + 1.0F);
    wanted[row] = std::pow(kExactAt[row], 2 / gamma);
  }
  const glm::vec4 factors = glm::inverse(powers) * wanted;
  return {factors[0], factors[1], factors[2], factors[3]};
}

}  // namespace bulkhead::render
