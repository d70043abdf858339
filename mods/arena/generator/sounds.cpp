// A sound is a sum of voices, each a wave that glides from one pitch to another while it fades.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "mods/arena/generator/generator.h"
#include "mods/arena/generator/image.h"
#include "mods/arena/generator/packer.h"

namespace bulkhead::generator {
namespace {

using script::Reader;

constexpr int kRate = 22050;
constexpr float kMaxSeconds = 10;

struct Wave {
  std::string_view name;
  float (*at)(float cycles);
};

constexpr Wave kWaves[] = {
    {"sine", [](float cycles) { return std::sin(2 * std::numbers::pi_v<float> * cycles); }},
    {"saw", [](float cycles) { return 2 * (cycles - std::round(cycles)); }},
    {"square", [](float cycles) { return cycles - std::floor(cycles) < 0.5F ? 0.7F : -0.7F; }},
    {"noise",
     [](float cycles) {
       return noise({2 * cycles, 0, 0}, 1 << 20, 1);
     }},
};

// Rings at one pitch, as a throat or a pipe does.
class Resonator {
 public:
  explicit Resonator(float pitch) : step_(2 * std::sin(std::numbers::pi_v<float> * pitch / kRate)) {}

  float filter(float sample) {
    constexpr float kDamping = 0.25F;
    if (step_ == 0) return sample;
    low_ += step_ * band_;
    band_ += step_ * (sample - low_ - kDamping * band_);
    return band_;
  }

 private:
  float step_, low_ = 0, band_ = 0;
};

// Repeats at delays with no common factor blur into the sound of a hall.
void add_echoes(float level, std::vector<float>& mix) {
  constexpr std::size_t kDelays[] = {947, 1303, 1693, 2111};
  mix.resize(mix.size() + kRate * 2 / 3);
  const std::vector<float> dry = mix;
  for (const std::size_t delay : kDelays) {
    std::vector<float> wet(dry.size());
    for (std::size_t i = delay; i < dry.size(); ++i) {
      wet[i] = 0.6F * wet[i - 1] + 0.4F * (dry[i - delay] + 0.55F * wet[i - delay]);
      mix[i] += level * wet[i];
    }
  }
}

void add_voice(const Wave& wave, Reader& in, std::vector<float>& mix) {
  const float seconds = in.number(), from = in.number(), to = in.number();
  const float start = in.number("at", 0), level = in.number("level", 0.5F), fade = in.number("fade", 2);
  const float swell = in.number("swell", 0), ring = in.number("ring", 0);
  if (!in.require(seconds > 0 && start >= 0 && start + seconds <= kMaxSeconds,
                  "it must lie within 10 seconds") ||
      !in.require(std::min(from, to) > 0 && std::max(from, to) <= kRate,
                  "its pitches must lie between 0 and 22050") ||
      !in.require(ring >= 0 && ring <= 4000, "ring must lie between 0 and 4000") ||
      !in.require(fade >= 0, "fade cannot be negative")) {
    return;
  }
  const auto first = static_cast<std::size_t>(start * kRate),
             count = static_cast<std::size_t>(seconds * kRate);
  mix.resize(std::max(mix.size(), first + count));
  float cycles = 0;
  Resonator resonator(ring);
  for (std::size_t i = 0; i < count; ++i) {
    constexpr float kSoftEdge = 40;  // Samples. An abrupt start or end clicks.
    const float progress = static_cast<float>(i) / count,
                edge = std::min(std::min(i, count - i) / kSoftEdge, 1.0F);
    cycles += from * std::pow(to / from, progress) / kRate;
    const float onset = swell > 0 ? std::min(progress * seconds / swell, 1.0F) : 1;
    mix[first + i] += resonator.filter(wave.at(cycles)) * level * edge * onset * std::pow(1 - progress, fade);
  }
}

Bytes encode_wav(const std::vector<float>& mix) {
  constexpr std::int16_t kPcm = 1, kChannels = 1, kBytesPerSample = 2, kBits = 16;
  const int size = kBytesPerSample * static_cast<int>(mix.size());
  Bytes file;
  pack(file, std::array{'R', 'I', 'F', 'F'}, 36 + size, std::array{'W', 'A', 'V', 'E', 'f', 'm', 't', ' '},
       16, kPcm, kChannels, kRate, kRate * kBytesPerSample, kBytesPerSample, kBits,
       std::array{'d', 'a', 't', 'a'}, size);
  for (const float sample : mix) pack(file, static_cast<std::int16_t>(32767 * std::tanh(sample)));
  return file;
}

}  // namespace

Status make_sound(Reader& in, Content& content) {
  std::vector<std::string> names{in.word()};
  while (in.has_argument()) names.push_back(in.word());
  std::vector<float> mix;
  Status status = read_each(in.block(), content, [&](std::string_view verb, Reader& voice) {
    add_voice(voice.choose(kWaves, verb), voice, mix);
    return kOk;
  });
  in.require(!status || !mix.empty(), "it has no voice");
  if (const float echo = in.number("echo", 0); echo > 0) add_echoes(std::min(echo, 1.0F), mix);
  for (const std::string& name : names) content.files["sound/" + name + ".wav"] = encode_wav(mix);
  return status;
}

}  // namespace bulkhead::generator
