#include "renderer/api/canvas.h"

namespace bulkhead {

void Canvas::picture(ImageId image, const Rect& where, const Rect& part, Rgba colour, const Rect& clip) {
  const auto corner = [&](float across, float down) {
    return Vertex{where.x + across * where.width, where.y + down * where.height, part.x + across * part.width,
                  part.y + down * part.height, colour};
  };
  const Vertex corners[] = {corner(0, 0), corner(1, 0), corner(1, 1),
                            corner(0, 0), corner(1, 1), corner(0, 1)};
  triangles(image, corners, clip);
}

void Canvas::triangles(ImageId image, std::span<const Vertex> corners, const Rect& clip) {
  if (batches_.empty() || batches_.back().image != image || batches_.back().clip != clip) {
    batches_.push_back({image, clip, vertices_.size(), 0});
  }
  batches_.back().count += corners.size();
  vertices_.insert(vertices_.end(), corners.begin(), corners.end());
}

void Canvas::clear() {
  vertices_.clear();
  batches_.clear();
}

}  // namespace bulkhead
