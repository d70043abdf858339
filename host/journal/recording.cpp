#include "host/journal/recording.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cstring>

#include "host/core/files/disk.h"
#include "host/journal/home_files.h"
#include "host/journal/taped_process.h"
#include "host/supervisor/journal/container.h"
#include "shared/base/hash.h"

namespace bulkhead {
namespace {

// Damage costs the frame that holds it.
constexpr std::size_t kJournalFrameBytes = 256 << 10;
constexpr std::size_t kLargestLibraryCopy = 64 << 20;

class Recording final : public EventJournal {
 public:
  Recording(EventLoop& loop, Log& log, std::filesystem::path path, kj::AutoCloseFd file,
            std::uint64_t most_bytes)
      : EventJournal(loop), log_(log), path_(std::move(path)), file_(std::move(file)), room_(most_bytes) {
    mode_ = Mode::kRecording;
    append(as_bytes(container_heading()));
  }

  ~Recording() noexcept override {}  // Spelt out, since that of a kj descriptor is not noexcept.

  void begin(const Beginning& beginning) {
    add(&rpc::Record::Builder::setBeginning, beginning);
    gather_home_files(homedir_of(beginning.line, beginning.places),
                      beginning.line.setting("game").value_or(std::string(kBaseGame)),
                      [&](const taped::HomeFile& file) {
                        if (file.kind == taped::HomeFile::Kind::kTooLarge)
                          log_.warn_once(
                              fmt::format("the event journal keeps {} MiB of saves and mods' files; a "
                                          "playback takes the rest as they are then",
                                          kMostHomeBytes >> 20));
                        add(&rpc::Record::Builder::setHomeFile, file);
                      });
    write_out(true);
    if (is_on())
      log_.line("Recording the event journal {}, which will hold passwords and addresses", path_.string());
  }

  std::optional<Event> next(Time deadline) override {
    add_notes();
    if (!loop_.has_queued()) write_out(false);
    Event event = loop_.next(deadline);
    if (!is_on()) return event;
    const auto* game = std::get_if<GameEvent>(&event.what);
    const auto process = game != nullptr ? processes_.find(game->process) : processes_.end();
    add(&rpc::Record::Builder::setEvent,
        taped::Event::of(event, process != processes_.end() ? &process->second->region() : nullptr));
    write_out(false);
    return event;
  }

  std::unique_ptr<GameProcess> wrap(ProcessId id, std::unique_ptr<GameProcess> process) override {
    return std::make_unique<TapedProcess>(*this, processes_, id, std::move(process));
  }

  int finish(int status) override {
    add_notes();
    add_record(waiting_, [](rpc::Record::Builder record) { record.setEnd(); });
    write_out(true);
    if (is_on()) log_.line("Recorded {} packets sent in the event journal {}", packets_, path_.string());
    mode_ = Mode::kOff;
    return status;
  }

  void check(Subject subject, ByteView product, const Address& to) override {
    if (!is_on()) return;
    packets_ += subject == Subject::kPacket ? 1 : 0;
    put_note(subject, std::bit_cast<std::array<std::uint8_t, 8>>(taped::digest_of(product, to)));
  }

  // A playback finds only the last build on the disk.
  Bytes library(const std::filesystem::path& path, Bytes on_disk) override {
    if (!is_on()) return on_disk;
    const taped::LibraryCopy now{observe(Subject::kLibrary, [&] { return fingerprint(on_disk); }), on_disk};
    const taped::LibraryCopy& first = first_builds_.try_emplace(path, now).first->second;
    for (const taped::LibraryCopy* build : {&first, &now}) {
      if (first.fingerprint == now.fingerprint || build->content.size() > kLargestLibraryCopy ||
          !copied_.insert(build->fingerprint).second)
        continue;
      copied_bytes_ += build->content.size();
      if (copied_bytes_ <= taped::LibraryCopy::kMostBytes) add(&rpc::Record::Builder::setLibraryCopy, *build);
    }
    return on_disk;
  }

 private:
  using Setter = void (rpc::Record::Builder::*)(capnp::Data::Reader);

  // What may make the program crash in this very event is written at once.
  void put_note(Subject subject, ByteView note) override {
    constexpr std::size_t kEmptyList = 4;
    notes_(subject, note);
    const bool is_input =
        subject == Subject::kInput || subject == Subject::kConfig || subject == Subject::kLocalServer;
    if (!is_input || note.size() <= kEmptyList) return;
    add_notes();
    write_out(false);
  }

  void add_packed(Setter set, ByteView data) {
    add_record(waiting_, [&](rpc::Record::Builder record) { (record.*set)({data.data(), data.size()}); });
  }

  template <typename T>
  void add(Setter set, const T& value) {
    TapePacker out;
    out(value);
    add_packed(set, out.view());
  }

  void add_notes() {
    if (!notes_.view().empty()) add_packed(&rpc::Record::Builder::setNotes, notes_.view());
    notes_.clear();
  }

  void write_out(bool ends_frame) {
    if (is_on() && !waiting_.empty()) {
      // A frame that is begun and ended at once could not be read if it were cut off.
      append(packer_.pack(waiting_, false));
      in_frame_ += waiting_.size();
      if (ends_frame || in_frame_ >= kJournalFrameBytes) {
        append(packer_.pack({}, true));
        in_frame_ = 0;
      }
    }
    waiting_.clear();
  }

  void append(ByteView bytes) {
    if (!is_on()) return;
    if (bytes.size() > room_) return stop("it has reached journal_limit");
    room_ -= bytes.size();
    if (!write_whole(file_, bytes)) stop(fmt::format("it cannot be written: {}", std::strerror(errno)));
  }

  void stop(std::string_view why) {
    mode_ = Mode::kOff;
    log_.line("The event journal {} ends here, since {}; what it holds can be played", path_.string(), why);
  }

  Log& log_;
  std::filesystem::path path_;
  kj::AutoCloseFd file_;
  std::uint64_t room_, packets_ = 0, copied_bytes_ = 0;
  FramePacker packer_;
  std::size_t in_frame_ = 0;
  Bytes waiting_;
  TapePacker notes_;
  TapedProcess::Register processes_;
  std::map<std::filesystem::path, taped::LibraryCopy> first_builds_;
  std::set<std::string> copied_;
};

Result<kj::AutoCloseFd> make_journal_file(const std::filesystem::path& path) {
  std::error_code left_to_open;
  std::filesystem::create_directories(path.parent_path(), left_to_open);
  if (const kj::AutoCloseFd old(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)); old.get() >= 0) {
    if (flock(old, LOCK_EX | LOCK_NB) != 0)
      return fail("another program is recording it; set journal_file to another");
    if (!std::filesystem::is_regular_file(path, left_to_open)) return fail("it is no ordinary file");
    const auto kept =
        std::filesystem::path(path).replace_extension(fmt::format(".old{}", kEventJournalEnding));
    if (rename(path.c_str(), kept.c_str()) != 0) return Error{std::strerror(errno)};
  }
  kj::AutoCloseFd file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (file.get() < 0) return Error{std::strerror(errno)};
  flock(file, LOCK_EX | LOCK_NB);
  return file;
}

}  // namespace

Result<std::unique_ptr<EventJournal>> start_recording(EventLoop& loop, Log& log,
                                                      const std::filesystem::path& path,
                                                      std::uint64_t most_bytes, const Beginning& beginning) {
  Result<kj::AutoCloseFd> file = make_journal_file(path);
  if (!file) return fail("the event journal {} cannot be recorded: {}", path.string(), file.error().message);
  auto recording = std::make_unique<Recording>(loop, log, path, std::move(*file), most_bytes);
  recording->begin(beginning);
  return std::unique_ptr<EventJournal>(std::move(recording));
}

}  // namespace bulkhead
