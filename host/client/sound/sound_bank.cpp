#include "host/client/sound/sound_bank.h"

#include "shared/base/text.h"
#include "shared/media/wav_file.h"

namespace bulkhead {

SoundId SoundBank::load(std::string_view name) {
  constexpr std::size_t kMaxName = 256;
  if (const auto known = ids_.find(name); known != ids_.end()) return known->second;
  if (name.empty()) return SoundId::kNone;
  if (name.size() > kMaxName || ids_.size() >= limits_.names) {
    assets_.warn(
        fmt::format("A level may name {} sounds, with up to {} characters each; the others are silent",
                    limits_.names, kMaxName));
    return SoundId::kNone;
  }

  SoundId& id = ids_[std::string(name)];
  Result<Recording> recording =
      read(name[0] == '#' ? std::string(name.substr(1)) : fmt::format("sound/{}", name));
  if (recording) {
    recordings_.push_back(std::make_shared<const Recording>(*std::move(recording)));
    id = static_cast<SoundId>(recordings_.size());
  } else {
    assets_.warn(recording.error().message);
  }
  return id;
}

Result<Recording> SoundBank::read(const std::string& path) {
  const auto over_budget = [&] {
    return fail("This level's sounds take more than {} MiB; the others are silent", limits_.bytes >> 20);
  };
  if (bytes_ > limits_.bytes) return over_budget();
  const Result<Bytes> file = assets_.read(path);
  if (!file) return file.error();
  Result<Recording> recording = read_wav(*file);
  if (!recording) return fail("{}: {}", printable(path), recording.error().message);

  // The one that does not fit is counted too, so that no more are read only to be refused.
  bytes_ += recording->samples.capacity() * sizeof(std::int16_t);
  if (bytes_ > limits_.bytes) return over_budget();
  return recording;
}

SharedRecording SoundBank::find(SoundId id) const {
  const auto number = static_cast<std::size_t>(id);
  return number >= 1 && number <= recordings_.size() ? recordings_[number - 1] : nullptr;
}

void SoundBank::clear() {
  ids_.clear();
  recordings_.clear();
  bytes_ = 0;
}

}  // namespace bulkhead
