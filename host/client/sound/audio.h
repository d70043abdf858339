// All that the client knows of sound.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "shared/math/vec3.h"

namespace bulkhead {

// Good until the next begin_level().
enum class SoundId : std::uint32_t { kNone };

struct SoundPlay {
  SoundId sound = SoundId::kNone;
  int entity = 0;
  int channel = 0;               // But for 0, a new sound cuts off the entity's last on the same channel.
  std::optional<Vec3> origin{};  // Without one, it follows the entity.
  float volume = 1;
  float attenuation = 1;  // 0 is heard everywhere, 1 is normal, 2 idle, 3 only close by.
  float delay = 0;        // In seconds.
};

// An entity's steady sound, which goes on for as long as each update() names it.
struct SoundLoop {
  SoundId sound;
  Vec3 origin;
};

struct Listener {
  Vec3 origin, right{0, -1, 0};
  int entity = -1;  // Its own sounds are at full volume in both ears.
};

class Audio {
 public:
  virtual ~Audio() = default;

  // Stops all but the music, and forgets the registered sounds.
  virtual void begin_level() = 0;
  // For sound/NAME, or "#" and a file's name. It loads the first time, and is cheap after that. One that is
  // missing or damaged gives none, and one warning.
  virtual SoundId sound(std::string_view name) = 0;

  virtual void play(const SoundPlay& sound) = 0;
  // Once for each drawn frame.
  virtual void update(const Listener& listener, std::span<const SoundLoop> loops,
                      const std::function<Vec3(int entity)>& origin_of) = 0;
  // Sounds, loops and what was streamed.
  virtual void stop_sounds() = 0;

  // A level's track, by number or name; "" and "0" are silence. The one that is playing goes on.
  virtual void play_music(std::string_view track) = 0;
  // Queues a cinematic's samples, which are interleaved.
  virtual void stream(std::span<const std::int16_t> samples, int rate, int channels) = 0;
};

}  // namespace bulkhead
