#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <optional>
#include "host/client/sound/audio.h"
#include "renderer/api/renderer.h"
#include "shared/base/time.h"
#include "shared/media/asset_source.h"

namespace bulkhead {

// What is shown between levels: a film or a still picture. One object serves them all in turn, with one
// texture.
class Cinematic {
 public:
  Cinematic(const AssetSource& assets, Renderer& renderer, Audio& audio);
  ~Cinematic();

  // NAME.cin is the film video/NAME.cin, and NAME.pcx the picture pics/NAME.pcx. Whatever was showing is
  // closed, even if this fails.
  Status open(std::string_view name);
  // Also stops a film's sound.
  void close();

  // A film starts at the first call. It waits out a long gap between calls, so not calling pauses it. A
  // damaged one ends at the damage, with a warning.
  void advance(Time now);
  // Fills the window: the picture as large as fits with its shape kept, and black around it.
  void draw(Canvas& canvas, Size window);
  // True once a film has ended, and while nothing is open. A still picture stays until it is closed.
  bool finished() const { return film_ == nullptr && !still_; }

  // The old renderer is not used again, and may be gone already.
  void renderer_changed(Renderer& renderer);

 private:
  class Film;

  const AssetSource& assets_;
  Renderer* renderer_;
  Audio& audio_;
  std::optional<Image> still_;  // In its own palette, not the game's.
  std::unique_ptr<Film> film_;
  ImageId texture_ = ImageId::kNone;
  bool texture_is_current_ = false;
};

}  // namespace bulkhead
