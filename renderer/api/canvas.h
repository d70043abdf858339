#pragma once

#include <span>
#include <vector>

#include "renderer/api/scene.h"
#include "shared/media/image.h"

namespace bulkhead {

// Flat triangles, in pixels, to be drawn in order over the scene.
class Canvas {
 public:
  struct Vertex {
    float x, y, u, v;
    Rgba colour;  // Multiplies the image.
  };

  // Triangles that follow each other and share an image and a clip.
  struct Batch {
    ImageId image;  // None is plain white.
    Rect clip;
    std::size_t first, count;  // In vertices().
  };

  static constexpr Rect kWholeImage{0, 0, 1, 1};
  static constexpr Rect kNoClip{0, 0, 1 << 15, 1 << 15};

  void fill(const Rect& where, Rgba colour) { picture(ImageId::kNone, where, kWholeImage, colour); }
  void picture(ImageId image, const Rect& where, const Rect& part = kWholeImage, Rgba colour = {},
               const Rect& clip = kNoClip);
  void triangles(ImageId image, std::span<const Vertex> corners, const Rect& clip = kNoClip);

  // Keeps the storage.
  void clear();

  std::span<const Vertex> vertices() const { return vertices_; }
  std::span<const Batch> batches() const { return batches_; }

 private:
  std::vector<Vertex> vertices_;
  std::vector<Batch> batches_;
};

}  // namespace bulkhead
