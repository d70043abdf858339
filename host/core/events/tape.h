#pragma once

#include "host/core/events/tape_packing.h"

namespace bulkhead {

// The event journal, as the code that handles events sees it. Such code sometimes looks at the world
// directly: it reads a config, or asks whether a thread has finished. A recording keeps what it saw, and a
// playback shows it that again.
//
// This class itself is for a run that is neither.
class Tape {
 public:
  // The numbers are in journals.
  enum class Subject : std::uint8_t {
    // What is observed.
    kConfig = 1,
    kLibrary,
    kSockets,
    kLookup,
    kProcess,
    kThread,
    kLibraryWatch,
    kWindow,
    kInput,
    kLocalServer,
    kDownloads,
    kConsoleText,
    kListing,
    kClientProgram,
    kClientModule,
    // What is checked.
    kPacket = 64,
    kWorld,
    kView,
    kScreenshot,
  };

  Tape() = default;
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;
  virtual ~Tape() = default;

  static Tape& none() {
    static Tape tape;
    return tape;
  }

  bool is_playing() const { return mode_ == Mode::kPlaying; }
  bool is_on() const { return mode_ != Mode::kOff; }

  // What `look` returns, or returned in the recording. A playback calls it only where the journal has no
  // answer.
  template <typename Look>
  std::invoke_result_t<Look> observe(Subject subject, const Look& look) {
    using Seen = std::invoke_result_t<Look>;
    if (const std::optional<ByteView> note = is_playing() ? take_note(subject) : std::nullopt) {
      TapeUnpacker in(*note);
      if (Seen recorded = in.take<Seen>(); in.ok()) return recorded;
    }
    Seen seen = look();
    if (mode_ == Mode::kRecording) {
      TapePacker out;
      out(seen);
      put_note(subject, out.view());
    }
    return seen;
  }

  // Something that the run has produced, and that a playback must produce alike.
  virtual void check(Subject /*subject*/, ByteView /*product*/, const Address& /*to*/ = {}) {}

  // The mod's library that has just been read from `path`, or the build that was there at this point of the
  // recording.
  virtual Bytes library(const std::filesystem::path& /*path*/, Bytes on_disk) { return on_disk; }

 protected:
  enum class Mode { kOff, kRecording, kPlaying };

  virtual void put_note(Subject /*subject*/, ByteView /*note*/) {}
  // The event's next on that subject.
  virtual std::optional<ByteView> take_note(Subject /*subject*/) { return std::nullopt; }

  Mode mode_ = Mode::kOff;
};

}  // namespace bulkhead
