// What a client module did in one turn. Its process keeps within the limits here, by leaving out what is
// beyond them; to the client, an outcome beyond them is a fault.
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ipc/rpc/client.capnp.h"
#include "shared/abi/particle_effects.h"
#include "shared/math/vec3.h"

namespace bulkhead {

// A module's entry points. The numbers are also those of vmMain's commands.
enum class Entry {
  kInit,
  kShutdown,
  kUpdateView,
  kInputEvent,
  kConsoleCommand,
  kEntityUpdate,
  kRemove,
  kParseStuffCommand,
  kParseCenterPrint,
  kParsePrint,
};
inline constexpr std::size_t kEntries = 10;

namespace deed {

struct Print {
  std::string text;
};
struct CenterPrint {
  std::string text;
};
struct Command {
  std::string text;
};
struct SetCvar {
  std::string name, value;
};
struct AddCommand {
  std::string name;
};
// These two number their files in order, from 0.
struct AddModel {
  std::string file;
};
struct AddPicture {
  std::string file;
};
struct LoadSound {
  std::string name;
};
struct Sound {
  std::string name;
  Vec3 origin;
  int entity;  // As the server numbers them. The module's own are from kMaxEdicts on.
  int channel;
  float volume, attenuation;
  bool loops = false;
};
using Particles = ParticleOrder;
struct LightStyle {
  std::uint8_t number;
  std::string letters;
};

}  // namespace deed

using Deed = std::variant<deed::Print, deed::CenterPrint, deed::Command, deed::SetCvar, deed::AddCommand,
                          deed::AddModel, deed::AddPicture, deed::LoadSound, deed::Sound, deed::Particles,
                          deed::LightStyle>;

// Places are in the units of vid_conwidth and vid_conheight.
struct Drawing {
  static constexpr std::size_t kMostFlats = 16384, kMostLetters = 32768, kMostViews = 8, kMostModels = 4096,
                               kMostLights = 256;

  struct Flat {
    enum class Kind : std::uint8_t { kFill, kPicture, kText };

    Kind kind;
    float x, y, width, height;  // Of text, the first letter's.
    std::uint32_t colour;       // Red is the lowest byte, and alpha the highest.
    std::uint32_t first = 0;    // The picture, or the place in `letters`.
    std::uint16_t count = 0;    // Of letters.
  };

  // Each takes the next so many models and lights.
  struct View {
    static constexpr std::uint8_t kWorld = 1, kEntities = 2, kWeapon = 4, kStatusBar = 8, kLayouts = 16,
                                  kCrosshair = 32;

    float x = 0, y = 0, width = 0, height = 0;
    Vec3 origin, angles;
    float fov_x = 0, fov_y = 0;
    std::uint8_t parts = 0;  // Of the engine's own.
    std::uint32_t flats_before = 0, model_count = 0, light_count = 0;
  };

  struct Model {
    static constexpr std::uint16_t kViewModel = 1, kExternalModel = 2, kDepthHack = 4, kAdditive = 8,
                                   kUseAxis = 16;

    std::int16_t index;   // The server's, or else -1 for the first that the module has added, and so on.
    std::int16_t player;  // The slot whose model and skin kPlayerModel stands for.
    std::uint16_t skin, frame, old_frame, flags;
    float old_share, alpha;
    Vec3 origin, angles;
  };

  struct Light {
    Vec3 origin, colour;
    float radius;
  };

  std::vector<Flat> flats;
  std::string letters;
  std::vector<View> views;
  std::vector<Model> models;
  std::vector<Light> lights;
};

struct Outcome {
  static constexpr std::size_t kMostDeeds = 4096, kLongestText = 4096, kLongestName = 127;
  static constexpr std::size_t kMostAssets = 1024;  // Of each kind, in the module's life.
  static constexpr std::size_t kMostBytes = 32 << 20;
  static constexpr float kFarthest = 1e7F;  // No number is larger.
  static constexpr float kMostSensitivity = 16;

  struct Listener {
    Vec3 origin, right;
  };

  // The end of a sentence about the module, and then its stack. With one, only its prints count, and it takes
  // no further turn.
  std::string error;
  std::vector<Deed> deeds;
  std::vector<bool> taken;        // For each event. The engine deals with the others.
  std::bitset<kEntries> entries;  // Those that it has, and wants to have called.
  float sensitivity = 1;
  std::optional<Listener> listener;
  Drawing drawing;
};

inline void to_rpc(const Vec3& vector, rpc::Vector::Builder out) {
  out.setX(vector[0]);
  out.setY(vector[1]);
  out.setZ(vector[2]);
}
inline Vec3 from_rpc(rpc::Vector::Reader in) { return {in.getX(), in.getY(), in.getZ()}; }

void to_rpc(const Outcome& outcome, rpc::Outcome::Builder out);
// About how large that makes it, so that a message is one segment.
std::size_t words_for(const Outcome& outcome);

}  // namespace bulkhead
