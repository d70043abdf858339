// Stand-ins for the disk, the screen and the speakers, which keep what they are given.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "host/client/sound/audio.h"
#include "renderer/api/renderer.h"
#include "shared/media/asset_source.h"

namespace bulkhead::testing {

class FakeAssets final : public AssetSource {
 public:
  bool has(std::string_view name) const override { return files.contains(name); }
  Result<Bytes> read(std::string_view name) const override {
    const auto found = files.find(name);
    if (found == files.end()) return fail("{} was not found", name);
    return found->second;
  }
  void warn(std::string_view text) const override {
    if (std::ranges::find(warnings, text) == warnings.end()) warnings.emplace_back(text);
  }

  std::map<std::string, Bytes, std::less<>> files;
  mutable std::vector<std::string> warnings;
};

// Gives each name a number, from 1.
class Names {
 public:
  template <typename Id>
  Id id_of(std::string_view name) {
    if (std::ranges::find(names_, name) == names_.end()) names_.emplace_back(name);
    return static_cast<Id>(std::ranges::find(names_, name) - names_.begin());
  }
  template <typename Id>
  const std::string& operator[](Id id) const {
    return names_.at(static_cast<std::size_t>(id));
  }

 private:
  std::vector<std::string> names_{""};
};

class FakeRenderer final : public Renderer {
 public:
  Status begin_level(ByteView) override { return kOk; }
  void set_sky(std::string_view name, float, const Vec3&) override { sky = name; }
  ModelId model(std::string_view name) override { return names.id_of<ModelId>(name); }
  ImageId skin(std::string_view name) override { return names.id_of<ImageId>(name); }
  ImageId picture(std::string_view name) override { return names.id_of<ImageId>(name); }
  Size size_of(ImageId image) const override {
    const auto found = sizes.find(names[image]);
    return found != sizes.end() ? found->second : Size{24, 24};
  }
  Rgba palette_colour(std::uint8_t index) const override { return {index, index, index, 255}; }
  ImageId upload(const Image& image, ImageId replaced) override {
    uploads.push_back(image);
    return replaced != ImageId::kNone ? replaced : picture(fmt::format("upload {}", uploads.size()));
  }
  void begin_frame(const FrameOptions&) override {}
  void draw(const Scene& scene) override { scenes.push_back(scene); }
  void draw(const Canvas& canvas) override { canvases.push_back(canvas); }
  FrameCounts end_frame() override { return {}; }
  Image screenshot() override { return {}; }
  Vec3 light_at(const Scene&, const Vec3&) const override { return {1, 1, 1}; }

  Names names;
  std::map<std::string, Size> sizes;
  std::string sky;
  std::vector<Image> uploads;
  std::vector<Scene> scenes;
  std::vector<Canvas> canvases;
};

class FakeAudio final : public Audio {
 public:
  void begin_level() override {}
  SoundId sound(std::string_view name) override { return names.id_of<SoundId>(name); }
  void play(const SoundPlay& sound) override { played.push_back(sound); }
  void update(const Listener& from, std::span<const SoundLoop> steady,
              const std::function<Vec3(int)>&) override {
    listener = from;
    loops.assign(steady.begin(), steady.end());
  }
  void stop_sounds() override { streamed.clear(); }
  void play_music(std::string_view track) override { music = track; }
  void stream(std::span<const std::int16_t> samples, int, int) override {
    streamed.insert(streamed.end(), samples.begin(), samples.end());
  }

  Names names;
  std::vector<SoundPlay> played;
  Listener listener;
  std::vector<SoundLoop> loops;
  std::string music;
  std::vector<std::int16_t> streamed;
};

}  // namespace bulkhead::testing
