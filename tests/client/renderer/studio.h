// A real renderer without a display, a few assets, and ways to look at what it draws.
#pragma once

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <gtest/gtest.h>

#include "mods/arena/mapbuilder/build_map.h"
#include "renderer/gl/gl_renderer.h"
#include "tests/client/fakes/fakes.h"
#include "tests/support/sample_media.h"

namespace bulkhead::testing {

inline void* find_gl_function(const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); }

inline constexpr int kSide = 64, kMiddle = kSide / 2;

// The context lasts as long as the process, since a leak checker cannot follow a driver that has been
// unloaded.
inline bool open_context() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  const EGLint wanted[] = {EGL_SURFACE_TYPE,
                           EGL_PBUFFER_BIT,
                           EGL_RENDERABLE_TYPE,
                           EGL_OPENGL_BIT,
                           EGL_RED_SIZE,
                           8,
                           EGL_DEPTH_SIZE,
                           24,
                           EGL_NONE};
  const EGLint size[] = {EGL_WIDTH, kSide, EGL_HEIGHT, kSide, EGL_NONE};
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint found = 0;
  if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API) ||
      !eglChooseConfig(display, wanted, &config, 1, &found) || found == 0) {
    return false;
  }
  EGLSurface surface = eglCreatePbufferSurface(display, config, size);
  return eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, nullptr, version));
}

inline ::testing::AssertionResult is_near(Rgba pixel, int red, int green, int blue) {
  if (std::max({std::abs(pixel.r - red), std::abs(pixel.g - green), std::abs(pixel.b - blue)}) <= 3) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << fmt::format("the pixel is {}, {}, {}", pixel.r, pixel.g, pixel.b);
}

// The camera stands at the origin and looks toward +x. Intensity is 1, so a texture of 100 in full light is
// 130.
class Studio : public ::testing::Test {
 protected:
  void SetUp() override {
    static const bool kOpen = open_context();
    ASSERT_TRUE(kOpen) << "EGL gave no OpenGL 3.3 context; install libegl-mesa0 and libgl1-mesa-dri";
    assets.files["pics/colormap.pcx"] = sample_pcx(1, {0});
    for (const auto& [name, colour] : {std::pair{"red", kSampleRed},
                                       {"green", kSampleGreen},
                                       {"blue", kSampleBlue},
                                       {"wall", kSampleGrey}}) {
      assets.files[fmt::format("textures/{}.wal", name)] = sample_wal(16, Bytes(256, colour));
      assets.files[fmt::format("pics/{}.pcx", name)] = sample_pcx(2, Bytes(4, colour));
    }
    scene.viewport = {0, 0, kSide, kSide};
    scene.fov_y = 90;
    restart();
  }

  void TearDown() override {
    if (renderer) {
      EXPECT_EQ(reinterpret_cast<unsigned (*)()>(find_gl_function("glGetError"))(), 0U);
    }
  }

  void restart() {
    renderer.reset();
    auto made = make_gl_renderer(find_gl_function, assets);
    ASSERT_TRUE(made) << made.error().message;
    renderer = *std::move(made);
  }

  static Bytes compile(std::string_view source, MapOptions options = {}) {
    Result<Bytes> map = build_map(source, options);
    if (!map) throw std::invalid_argument(map.error().message);
    return *std::move(map);
  }
  void enter(std::string_view source) { ASSERT_TRUE(renderer->begin_level(compile(source))); }

  SceneEntity& place(std::string_view model, const Vec3& origin) {
    SceneEntity& entity = scene.entities.emplace_back();
    entity.model = renderer->model(model);
    entity.origin = origin;
    return entity;
  }

  Image shoot() {
    renderer->begin_frame(options);
    renderer->draw(scene);
    renderer->draw(canvas);
    counts = renderer->end_frame();
    return renderer->screenshot();
  }
  Rgba pixel(int x = kMiddle, int y = kMiddle) { return shoot().pixels[y * kSide + x]; }

  FakeAssets assets;
  std::unique_ptr<Renderer> renderer;
  FrameOptions options{{kSide, kSide}, 1, 1};
  Scene scene;
  Canvas canvas;
  FrameCounts counts;
};

}  // namespace bulkhead::testing
