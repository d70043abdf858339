#pragma once

#include "renderer/gl/stage.h"

namespace bulkhead::render {

// Draws what lies flat on the window, and so has no depth.
class FlatPass {
 public:
  FlatPass(Device& device, const Programs& programs, const Images& images);

  void draw(const Canvas& canvas, const FrameOptions& options);
  // Draws it to no pixels.
  void rehearse(ImageId image, const FrameOptions& options);
  // Makes what has been drawn in the viewport sway, as if seen through water.
  void ripple(const PixelBox& viewport, double time);

 private:
  Device& device_;
  const Programs& programs_;
  const Images& images_;
  VertexArray layout_, no_layout_;
  Buffer vertices_;
  Texture copy_;
  Size copy_size_;
};

}  // namespace bulkhead::render
