#include "renderer/gl/flat_pass.h"

namespace bulkhead::render {

FlatPass::FlatPass(Device& device, const Programs& programs, const Images& images)
    : device_(device),
      programs_(programs),
      images_(images),
      layout_(device.gl),
      no_layout_(device.gl),
      vertices_(device.gl),
      copy_(device.gl) {
  device.gl.BindVertexArray(layout_.name());
  device.gl.BindBuffer(GL_ARRAY_BUFFER, vertices_.name());
  device.lay_out({{0, 4, GL_FLOAT, offsetof(Canvas::Vertex, x)},
                  {1, 4, GL_UNSIGNED_BYTE, offsetof(Canvas::Vertex, colour), Attribute::kNormalised}},
                 sizeof(Canvas::Vertex));
}

void FlatPass::draw(const Canvas& canvas, const FrameOptions& options) {
  const Gl& gl = device_.gl;
  const Size window = options.size;
  gl.Viewport(0, 0, window.width, window.height);
  gl.Disable(GL_DEPTH_TEST);
  gl.Disable(GL_CULL_FACE);
  device_.set_blending(true);
  gl.BindVertexArray(layout_.name());
  device_.fill(GL_ARRAY_BUFFER, vertices_, canvas.vertices(), GL_STREAM_DRAW);

  const Program& program = programs_.use(Shader::kCanvas);
  program.set(Uniform::kMapping, Vec4{2.0F / window.width, -2.0F / window.height, -1, 1});
  for (const Canvas::Batch& batch : canvas.batches()) {
    const bool from_file = images_.bind(batch.image, ImageUse::kOnCanvas).from_file;
    program.set(Uniform::kShade, from_file ? options.intensity : 1, 1);
    program.set(Uniform::kGamma, from_file ? programs_.gamma() : kNoGamma);
    const PixelBox clip = PixelBox::of(batch.clip, window);
    gl.Scissor(clip.x, clip.y, clip.width, clip.height);
    device_.draw_triangles(batch.first, batch.count);
  }
}

void FlatPass::rehearse(ImageId image, const FrameOptions& options) {
  Canvas canvas;
  canvas.picture(image, {});
  draw(canvas, options);
}

void FlatPass::ripple(const PixelBox& viewport, double time) {
  const Gl& gl = device_.gl;
  gl.BindTexture(GL_TEXTURE_2D, copy_.name());
  gl.BindSampler(0, 0);
  if (const Size size{viewport.width, viewport.height}; size != copy_size_) {
    copy_size_ = size;
    device_.set_single_level(GL_TEXTURE_2D);
    device_.set_pixels(GL_TEXTURE_2D, size, nullptr);
  }
  gl.CopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, viewport.x, viewport.y, viewport.width, viewport.height);

  gl.Disable(GL_DEPTH_TEST);
  device_.set_blending(false);
  programs_.use(Shader::kUnderwater).set(Uniform::kPhase, phase_of(time / std::numbers::pi), 0);
  gl.BindVertexArray(no_layout_.name());
  device_.draw_triangles(0, 3);
}

}  // namespace bulkhead::render
