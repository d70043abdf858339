#include "renderer/gl/gl_renderer.h"

#include <algorithm>

#include "renderer/common/lights.h"
#include "renderer/gl/flat_pass.h"
#include "renderer/gl/scene_pass.h"

namespace bulkhead {
namespace render {
namespace {

constexpr int kMaxWindowSide = 16384;

// A scene with a model in view, opaque and translucent, and with each kind of effect.
Scene showing(ModelId model, ImageId skin) {
  constexpr Vec3 kAhead{64, 0, 0};
  Scene scene;
  for (const std::uint32_t flags : {0U, kRenderTranslucent}) {
    SceneEntity& entity = scene.entities.emplace_back();
    entity.model = model;
    entity.skin = skin;
    entity.origin = kAhead;
    entity.flags = flags;
  }
  scene.beams.push_back({{}, kAhead});
  scene.particles.push_back({kAhead});
  return scene;
}

// The colour and alpha to lay over a scene. As in the real engines, a flash is as intense as a picture, but
// the tint of a liquid is not.
Vec4 blend_of(const Scene& scene, float intensity) {
  const Vec3 colour{scene.blend[0], scene.blend[1], scene.blend[2]};
  return extended(bounded(colour * ((scene.flags & kViewUnderwater) != 0 ? 1 : intensity), 0, 1),
                  bounded(scene.blend[3], 0, 1));
}

class GlRenderer final : public Renderer {
 public:
  GlRenderer(std::unique_ptr<Device> device, Programs programs, const AssetSource& assets)
      : device_(std::move(device)),
        programs_(std::move(programs)),
        images_(*device_, assets),
        models_(*device_, assets, images_) {
    gl_.Enable(GL_SCISSOR_TEST);
    gl_.Enable(GL_PROGRAM_POINT_SIZE);
    gl_.Disable(GL_DITHER);
    gl_.FrontFace(GL_CW);
    // The window's alpha stays at 1, or a compositor would show the desktop through it.
    device_->set_additive(false);
  }

  Status begin_level(ByteView map) override {
    world_.reset();
    sky_.reset();
    images_.begin_level();
    models_.begin_level(0);
    if (map.empty()) return kOk;
    Result<WorldMesh> mesh = WorldMesh::build(map);
    if (!mesh) return mesh.error();
    models_.begin_level(mesh->map->model_count());
    world_ = std::make_unique<WorldPass>(*device_, images_, *std::move(mesh));
    scenes_.rehearse(rehearsal({}), *world_, nullptr);
    return kOk;
  }

  void set_sky(std::string_view name, float degrees_a_second, const Vec3& axis) override {
    if (world_ == nullptr || !world_->mesh().has_sky()) return;
    if (!sky_ || name != sky_name_) {
      sky_.emplace(*device_, images_.pictures().load_sky(name));
      sky_name_ = name;
      scenes_.rehearse(rehearsal({}), *world_, &*sky_);
    }
    sky_->degrees_a_second = degrees_a_second;
    sky_->axis = axis;
  }

  ModelId model(std::string_view name) override {
    const std::size_t before = models_.count();
    const ModelId id = models_.load(name);
    if (models_.count() > before) scenes_.draw(rehearsal(showing(id, ImageId::kNone)), nullptr, nullptr);
    return id;
  }

  ImageId skin(std::string_view name) override {
    const std::size_t before = images_.count();
    const ImageId id = images_.load(name, ImageUse::kSkin);
    if (images_.count() > before) scenes_.draw(rehearsal(showing(ModelId::kNone, id)), nullptr, nullptr);
    return id;
  }

  ImageId picture(std::string_view name) override {
    const bool is_path = name.starts_with('/') || name.starts_with('\\');
    const std::string file = is_path ? std::string(name.substr(1)) : fmt::format("pics/{}.pcx", name);
    const std::size_t before = images_.count();
    const ImageId id = images_.load(file, ImageUse::kOnCanvas);
    if (images_.count() > before) flat_.rehearse(id, options_);
    return id;
  }

  Size size_of(ImageId image) const override { return images_[image].layout; }
  Rgba palette_colour(std::uint8_t index) const override { return images_.pictures().palette_colour(index); }
  ImageId upload(const Image& image, ImageId replaced) override { return images_.upload(image, replaced); }

  void begin_frame(const FrameOptions& options) override {
    options_ = options;
    options_.size = {std::clamp(options.size.width, 1, kMaxWindowSide),
                     std::clamp(options.size.height, 1, kMaxWindowSide)};
    options_.gamma = bounded(options.gamma, kMinGamma, kMaxGamma);
    options_.intensity = bounded(options.intensity, 0.25F, 8);
    programs_.set_gamma(options_.gamma);
    images_.set_smooth(options.smooth_textures);
    device_->counts = {};
    blank_ = true;
  }

  void draw(const Scene& scene) override {
    const PixelBox viewport = PixelBox::of(scene.viewport, options_.size);
    if (viewport.width == 0 || viewport.height == 0) return;
    const Vec4 blend = blend_of(scene, options_.intensity);
    programs_.set_blend(blend);

    // Where there is no world, what is already in the window shows behind the entities.
    WorldPass* const world = world_in(scene);
    if (viewport != window() || world == nullptr) clear_if_blank();
    clear(viewport, world != nullptr ? GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT : GL_DEPTH_BUFFER_BIT,
          Vec3{blend[0], blend[1], blend[2]} * blend[3]);
    gl_.Viewport(viewport.x, viewport.y, viewport.width, viewport.height);

    scenes_.draw(stage_for(scene, viewport), world, sky_ ? &*sky_ : nullptr);
    const bool fits = viewport.width <= options_.size.width && viewport.height <= options_.size.height;
    if (world != nullptr && (scene.flags & kViewUnderwater) != 0 && fits) flat_.ripple(viewport, scene.time);
  }

  void draw(const Canvas& canvas) override {
    if (canvas.vertices().empty()) return;
    clear_if_blank();
    flat_.draw(canvas, options_);
  }

  FrameCounts end_frame() override {
    clear_if_blank();
    return device_->counts;
  }

  Image screenshot() override {
    const auto [width, height] = options_.size;
    std::vector<Rgba> upwards(width * height);
    gl_.ReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, upwards.data());
    Image image{options_.size, {}};
    image.pixels.reserve(upwards.size());
    for (int y = height - 1; y >= 0; --y) {
      for (const Rgba& pixel : std::span(upwards).subspan(y * width, width)) {
        image.pixels.push_back({pixel.r, pixel.g, pixel.b});
      }
    }
    return image;
  }

  Vec3 light_at(const Scene& scene, const Vec3& point) const override {
    return bounded(ambient_light(world_in(scene), scene, lights_in(scene), point), 0, 16);
  }

 private:
  PixelBox window() const { return {0, 0, options_.size.width, options_.size.height}; }
  WorldPass* world_in(const Scene& scene) const {
    return (scene.flags & kViewNoWorld) == 0 ? world_.get() : nullptr;
  }
  std::vector<DynamicLight> lights_in(const Scene& scene) const {
    return options_.dynamic_lights ? usable_lights(scene) : std::vector<DynamicLight>{};
  }

  Stage stage_for(const Scene& scene, const PixelBox& viewport) {
    return {*device_, programs_,          images_,         scene, Camera(scene),
            viewport, options_.intensity, lights_in(scene)};
  }
  // A driver finishes compiling a shader only when it first draws with it, and again for each kind of
  // texture. So each asset is drawn to no pixels as it loads, and the first explosion does not hold up the
  // game.
  Stage rehearsal(const Scene& scene) {
    gl_.Scissor(0, 0, 0, 0);
    Stage stage = stage_for(scene, window());
    stage.is_rehearsal = true;
    return stage;
  }

  // It leaves drawing confined to the box.
  void clear(const PixelBox& box, GLbitfield buffers, const Vec3& colour) {
    gl_.Scissor(box.x, box.y, box.width, box.height);
    gl_.DepthMask(GL_TRUE);
    gl_.ClearColor(colour[0], colour[1], colour[2], 1);
    // Drivers keep stencil bits beside the depth, and are slow to clear only one of the two.
    gl_.Clear((buffers & GL_DEPTH_BUFFER_BIT) != 0 ? buffers | GL_STENCIL_BUFFER_BIT : buffers);
    blank_ = false;
  }
  // Put off until now, since a scene that fills the window clears it anyway.
  void clear_if_blank() {
    if (blank_) clear(window(), GL_COLOR_BUFFER_BIT, {});
  }

  std::unique_ptr<Device> device_;
  const Gl& gl_ = device_->gl;
  Programs programs_;
  Images images_;
  Models models_;
  std::unique_ptr<WorldPass> world_;
  std::optional<Sky> sky_;
  std::string sky_name_;
  ScenePass scenes_{*device_, models_};
  FlatPass flat_{*device_, programs_, images_};
  FrameOptions options_{{1, 1}};
  bool blank_ = true;
};

Result<Gl> load_functions(GlLookup lookup) {
  const auto find = [](void* user, const char* name) {
    return reinterpret_cast<GLADapiproc>((*static_cast<GlLookup*>(user))(name));
  };
  Gl gl{};
  const int version = gladLoadGLContextUserPtr(&gl, find, &lookup);
  if (version == 0) return fail("OpenGL does not answer; check that a graphics driver is installed");
  if (gl.VERSION_3_3 == 0) {
    return fail("the graphics driver has OpenGL {}.{}, but 3.3 is needed; install a newer one, or Mesa",
                GLAD_VERSION_MAJOR(version), GLAD_VERSION_MINOR(version));
  }
  return gl;
}

}  // namespace
}  // namespace render

Result<std::unique_ptr<Renderer>> make_gl_renderer(GlLookup lookup, const AssetSource& assets) {
  const Result<render::Gl> gl = render::load_functions(lookup);
  if (!gl) return gl.error();
  auto device = std::make_unique<render::Device>(*gl);
  Result<render::Programs> programs = render::Programs::link(device->gl);
  if (!programs) return programs.error();
  return std::unique_ptr<Renderer>(
      std::make_unique<render::GlRenderer>(std::move(device), *std::move(programs), assets));
}

}  // namespace bulkhead
