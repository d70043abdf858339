#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "host/client/sound/audio.h"
#include "host/client/sound/sound_settings.h"
#include "shared/media/asset_source.h"

namespace bulkhead {

class Mixer;

// The mixer, played through SDL's default audio device. If there is none, one line says so, and all else
// works as before, unheard. It starts and stops SDL's audio subsystem itself, so it must be gone before
// SDL_Quit().
class Sound {
 public:
  // `settings` and `assets` must outlive it. They and `print`, which gets a line without its newline, are
  // used only on the caller's thread.
  Sound(const SoundSettings& settings, const AssetSource& assets,
        std::function<void(std::string_view)> print);
  ~Sound();

  // The same object for as long as this lives.
  Audio& audio();
  // Opens the device, at first or afresh. Sounds stop, but their ids stay good and the music goes on.
  void restart();
  void set_focus(bool focused);
  bool has_device() const { return device_ != nullptr; }

 private:
  class Device;

  const SoundSettings& settings_;
  std::function<void(std::string_view)> print_;
  std::unique_ptr<Mixer> mixer_;
  std::unique_ptr<Device> device_;  // Its thread uses the mixer, so it goes first.
};

}  // namespace bulkhead
