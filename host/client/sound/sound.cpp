#include "host/client/sound/sound.h"

#include <SDL.h>

#include <bit>

#include "host/client/sound/mixer.h"

namespace bulkhead {
namespace {

// On a machine without a sound card, ALSA writes a page of its own troubles to the terminal. While this
// lives, it does not; the cause still comes through SDL's error.
class QuietAlsa {
 public:
  QuietAlsa() { set_handler(ignore); }
  QuietAlsa(const QuietAlsa&) = delete;
  QuietAlsa& operator=(const QuietAlsa&) = delete;
  ~QuietAlsa() {
    set_handler(nullptr);
    SDL_UnloadObject(library_);
  }

 private:
  using Handler = void (*)(const char* file, int line, const char* function, int error, const char* format,
                           ...);

  static void ignore(const char*, int, const char*, int, const char*, ...) {}
  void set_handler(Handler handler) const {
    void* const setter =
        library_ != nullptr ? SDL_LoadFunction(library_, "snd_lib_error_set_handler") : nullptr;
    if (setter != nullptr) reinterpret_cast<int (*)(Handler)>(setter)(handler);
  }

  void* library_ = SDL_LoadObject("libasound.so.2");
};

}  // namespace

// While it is open, SDL's thread asks the mixer for frames.
class Sound::Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() {
    if (id_ != 0) SDL_CloseAudioDevice(id_);
    if (has_subsystem_) SDL_QuitSubSystem(SDL_INIT_AUDIO);
  }

  Status open(Mixer& mixer, int buffer_milliseconds) {
    const QuietAlsa quiet;
    has_subsystem_ = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    if (!has_subsystem_) return Error{SDL_GetError()};

    SDL_AudioSpec wanted{};
    wanted.freq = kMixRate;
    wanted.format = AUDIO_F32SYS;
    wanted.channels = 2;
    wanted.samples = std::bit_ceil(static_cast<unsigned>(kMixRate * buffer_milliseconds / 1000));
    wanted.callback = fill;
    wanted.userdata = &mixer;
    id_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    if (id_ == 0) return Error{SDL_GetError()};
    SDL_PauseAudioDevice(id_, 0);
    return kOk;
  }

 private:
  static void fill(void* mixer, Uint8* buffer, int size) noexcept {
    static_cast<Mixer*>(mixer)->mix({reinterpret_cast<Stereo*>(buffer), size / sizeof(Stereo)});
  }

  bool has_subsystem_ = false;
  SDL_AudioDeviceID id_ = 0;
};

Sound::Sound(const SoundSettings& settings, const AssetSource& assets,
             std::function<void(std::string_view)> print)
    : settings_(settings), print_(std::move(print)), mixer_(std::make_unique<Mixer>(settings, assets)) {}

Sound::~Sound() = default;

Audio& Sound::audio() { return *mixer_; }

void Sound::restart() {
  device_.reset();
  mixer_->stop_sounds();
  if (!settings_.enable.is_on()) return;

  auto device = std::make_unique<Device>();
  if (const Status opened = device->open(*mixer_, settings_.buffer.integer()); !opened) {
    print_(
        fmt::format("No audio device could be opened ({}), so the game is silent; snd_restart tries again.",
                    opened.error().message));
    return;
  }
  device_ = std::move(device);
}

void Sound::set_focus(bool focused) { mixer_->set_focus(focused); }

}  // namespace bulkhead
