#include "host/journal/playback.h"

#include <sys/stat.h>

#include <cstring>

#include "host/core/files/disk.h"
#include "host/journal/home_files.h"
#include "host/journal/journal_reader.h"
#include "host/journal/packet_capture.h"
#include "host/journal/played_process.h"
#include "host/server/trust/private_files.h"
#include "shared/base/hash.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kEventsBetweenLooks = 256;  // At the loop, for a signal.

std::string_view name_of_product(Tape::Subject subject) {
  if (subject == Tape::Subject::kPacket) return "a packet";
  if (subject == Tape::Subject::kWorld) return "the mod's world";
  return subject == Tape::Subject::kView ? "the view" : "a screenshot";
}

class Playback final : public EventJournal {
 public:
  Playback(EventLoop& loop, Log& log, fs::path path, JournalReader reader, double speed,
           const fs::path& folder)
      : EventJournal(loop),
        log_(log),
        path_(std::move(path)),
        reader_(std::move(reader)),
        speed_(speed),
        capture_(folder / "sent.pcap") {
    mode_ = Mode::kPlaying;
    std::uint64_t copied = 0;
    for (JournalReader ahead = reader_; JournalReader::Entry* entry = ahead.peek(); ahead.pop()) {
      auto* copy = std::get_if<taped::LibraryCopy>(entry);
      if (copy == nullptr) continue;
      copied += copy->content.size();
      if (copied <= taped::LibraryCopy::kMostBytes) builds_[copy->fingerprint] = std::move(copy->content);
    }
    read_notes();
  }

  std::optional<Event> next(Time /*deadline*/) override {
    check_for_leftovers();
    JournalReader::Entry* const entry = is_stopped_ ? nullptr : reader_.peek();
    if (entry == nullptr) return std::nullopt;
    const taped::Event recorded = std::move(std::get<taped::Event>(*entry));
    reader_.pop();
    read_notes();
    if (events_++ == 0) first_time_ = recorded.time;
    elapsed_ = std::max(recorded.time - first_time_, Duration());
    keep_pace();

    Event event = recorded.restored();
    if (const auto* news = std::get_if<taped::GameNews>(&recorded.what))
      bring_about(*news, std::get<GameEvent>(event.what));
    return is_stopped_ ? std::nullopt : std::optional(std::move(event));
  }

  std::unique_ptr<GameProcess> wrap(ProcessId id, std::unique_ptr<GameProcess> process) override {
    return std::make_unique<PlayedProcess>(*this, processes_, id, std::move(process),
                                           [this](Time deadline) { return wait(deadline); });
  }

  int finish(int /*status*/) override {
    check_for_leftovers();
    const bool is_whole = !is_stopped_ && reader_.peek() == nullptr;
    if (is_whole && reader_.damage())
      log_.line("{} {}, and was played to its last whole event", path_.string(), reader_.damage()->message);
    log_.line("{} {} events in {:.1f} s of the recording; {} packets were sent, and {}",
              is_whole ? "Played" : "Stopped after", events_, seconds(), packets_,
              diverged_ ? "the playback diverged" : "all was as in the recording");
    mode_ = Mode::kOff;
    const bool is_sound = events_ > 0 && (!reader_.damage() || reader_.is_cut_off());
    return is_whole && is_sound && !diverged_ ? EXIT_SUCCESS : EXIT_FAILURE;
  }

  void check(Subject subject, ByteView product, const Address& to) override {
    if (!is_on()) return;
    if (subject == Subject::kPacket) {
      packets_++;
      capture_.add(elapsed_, to, product);
    }
    const std::optional<ByteView> note = take_note(subject);
    if (note ? Reader(*note).get<std::uint64_t>() != taped::digest_of(product, to) : has_all_notes_)
      diverge(fmt::format("{} {}", name_of_product(subject), note ? "differs" : "is not in the recording"));
  }

  Bytes library(const fs::path& path, Bytes on_disk) override {
    const std::string now = fingerprint(on_disk),
                      recorded = observe(Subject::kLibrary, [&] { return std::string(now); });
    if (recorded == now) return on_disk;
    if (const auto copy = builds_.find(recorded); copy != builds_.end()) return copy->second;
    has_other_build_ = true;
    log_.warn_once(fmt::format("{} is not the build that was recorded", path.string()));
    return on_disk;
  }

 private:
  double seconds() const { return std::chrono::duration<double>(elapsed_).count(); }

  void diverge(std::string_view how) {
    if (std::exchange(diverged_, true)) return;
    log_.line("The playback diverges from the recording at event {}, after {:.1f} s: {}", events_, seconds(),
              how);
    if (!processes_.empty())
      log_.line("If the mod was granted folders or higher limits, it needs them on this command line too");
  }

  // Up to the next event.
  void read_notes() {
    notes_.clear();
    taken_ = {};
    JournalReader::Entry* entry = nullptr;
    for (; (entry = reader_.peek()) != nullptr && !std::holds_alternative<taped::Event>(*entry);
         reader_.pop()) {
      if (auto* notes = std::get_if<JournalReader::Notes>(entry))
        std::ranges::move(*notes, std::back_inserter(notes_));
    }
    has_all_notes_ = entry != nullptr || !reader_.damage();
  }

  std::optional<ByteView> take_note(Subject subject) override {
    std::size_t& place = taken_[static_cast<std::uint8_t>(subject)];
    while (place < notes_.size() && notes_[place].subject != subject) place++;
    return place < notes_.size() ? std::optional<ByteView>(notes_[place++].data) : std::nullopt;
  }

  void check_for_leftovers() {
    for (const Subject subject : {Subject::kPacket, Subject::kWorld, Subject::kView, Subject::kScreenshot}) {
      if (!is_stopped_ && take_note(subject))
        diverge(fmt::format("{} of the recording is missing", name_of_product(subject)));
    }
  }

  void keep_pace() {
    const Time now = std::chrono::steady_clock::now();
    if (events_ == 1) began_ = now;
    const Time due =
        speed_ > 0 ? began_ + std::chrono::round<Duration>(elapsed_ / std::max(speed_, 0.001)) : now;
    if (events_ % kEventsBetweenLooks == 0) wait(now);
    while (!is_stopped_ && (loop_.has_queued() || std::chrono::steady_clock::now() < due)) wait(due);
  }

  // Of all that really happens, only the game processes and a signal count.
  bool wait(Time deadline) {
    Event event = loop_.next(deadline);
    is_stopped_ = is_stopped_ || std::holds_alternative<SignalEvent>(event.what);
    if (auto* news = std::get_if<GameEvent>(&event.what)) {
      if (const auto* file = std::get_if<FileRead>(&news->what)) compare(*file, files_now_, files_then_);
      const auto* said = std::get_if<GameEvent::Said>(&news->what);
      if (said != nullptr && has_other_build_) log_.line("This build says: {}", trim(said->text));
      if (PlayedProcess* process = find(news->process)) process->hear(std::move(*news));
    }
    return !is_stopped_;
  }

  using Files = std::map<std::string, std::string>;

  // Either side may tell of a file first.
  void compare(const FileRead& file, Files& own, Files& others) {
    const auto other = others.extract(file.name);
    if (!other) own[file.name] = file.fingerprint;
    if (other && other.mapped() != file.fingerprint)
      log_.warn_once(fmt::format("{} is not what the mod read in the recording", file.name));
  }

  PlayedProcess* find(ProcessId id) const {
    const auto found = processes_.find(id);
    return found != processes_.end() ? static_cast<PlayedProcess*>(found->second) : nullptr;
  }

  void bring_about(const taped::GameNews& news, GameEvent& event) {
    if (const auto* file = std::get_if<FileRead>(&news.what)) compare(*file, files_then_, files_now_);
    PlayedProcess* const process = find(news.process);
    if (process == nullptr) return;
    if (const auto* end = std::get_if<taped::End>(&news.what)) {
      if (const Status ended = process->end_as(*end); !ended && !is_stopped_)
        diverge("the mod " + ended.error().message);
    } else if (const auto* answer = std::get_if<taped::Answer>(&news.what)) {
      Result<GameEvent::Answered> answered = process->answer_as(*answer);
      if (answered) event.what = std::move(*answered);
      if (answered || std::exchange(is_stopped_, true)) return;
      diverged_ = false;  // This is why it stops, so it is told in any case.
      diverge("the mod " + answered.error().message);
    }
  }

  Log& log_;
  fs::path path_;
  JournalReader reader_;
  double speed_;
  PacketCapture capture_;
  std::map<std::string, Bytes> builds_;  // By fingerprint.
  TapedProcess::Register processes_;
  Files files_then_, files_now_;

  JournalReader::Notes notes_;
  std::array<std::size_t, 256> taken_{};  // For each subject, where to look for its next note.
  bool has_all_notes_ = true;             // A crash takes those of the last event with it.

  std::uint64_t events_ = 0, packets_ = 0;
  Duration first_time_{}, elapsed_{};
  Time began_{};
  bool diverged_ = false, is_stopped_ = false, has_other_build_ = false;
};

Result<JournalReader> open_journal(const fs::path& path, Program program) {
  const Result<DiskFile> file = DiskFile::open(path);
  if (!file) return fail("cannot be read: {}; `+set journal 1` records one", file.error().message);
  if (file->size() > kMaxContainerBytes)
    return fail("is larger than a journal can be, {} GiB", kMaxContainerBytes >> 30);
  Result<Bytes> content = file->read(0, file->size());
  if (!content) return fail("cannot be read: {}", content.error().message);
  Result<JournalReader> reader = JournalReader::open(std::make_shared<const Bytes>(std::move(*content)));
  if (reader && reader->beginning().program != program)
    return fail("is the journal of {}, which plays it",
                program == Program::kServer ? "the client, bulkhead" : "bulkhead-server");
  return reader;
}

// Only a folder that an earlier playback made is emptied.
Status make_playback_folder(const fs::path& folder) {
  std::error_code failure;
  if (fs::exists(folder / "sent.pcap", failure)) fs::remove_all(folder, failure);
  if (mkdir(folder.c_str(), 0700) != 0)
    return fail("cannot be played, since {} cannot be made: {}", folder.string(), std::strerror(errno));
  const PacketCapture mark(folder / "sent.pcap");
  return kOk;
}

Beginning as_dry_run(Beginning recorded, const Beginning& asked, const fs::path& folder) {
  for (const char* name : {"basedir", "homedir"}) {
    const std::optional<std::string> value = asked.line.setting(name);
    if (!value) continue;
    std::erase_if(recorded.line.settings,
                  [&](const auto& setting) { return equal_ignoring_case(setting.name, name); });
    recorded.line.settings.push_back({name, value->empty() ? "" : locate(*value, asked.places).string()});
  }
  recorded.places.bundled_basedir = asked.places.bundled_basedir;
  recorded.places.game_process = asked.places.game_process;
  recorded.places.scratch = folder;
  recorded.places.own_line = asked.line;
  return recorded;
}

}  // namespace

Result<std::unique_ptr<EventJournal>> start_playback(EventLoop& loop, Log& log, const fs::path& path,
                                                     double speed, Beginning& beginning) {
  const auto refuse = [&](const Error& error) { return fail("{} {}", path.string(), error.message); };
  Result<JournalReader> reader = open_journal(path, beginning.program);
  if (!reader) return refuse(reader.error());
  const fs::path folder = fs::path(path).replace_extension(kPlaybackEnding);
  if (const Status made = make_playback_folder(folder); !made) return refuse(made.error());

  log.line("Playing the event journal {}; what that writes goes to {}", path.string(), folder.string());
  if (reader->beginning().engine != beginning.engine)
    log.line("It was recorded by {:.64}, so it may diverge", reader->beginning().engine);
  beginning = as_dry_run(reader->beginning(), beginning, folder);
  HomeCopy home(homedir_of(beginning.line, beginning.places), dry_homedir(folder));
  for (; const auto* file = std::get_if<taped::HomeFile>(reader->peek()); reader->pop()) {
    if (const Status sound = home.check(*file); !sound)
      return refuse(fail("cannot be played: {}", sound.error().message));
    if (const Status restored = home.restore(*file); !restored) log.warn_once(restored.error().message);
  }
  return std::unique_ptr<EventJournal>(
      std::make_unique<Playback>(loop, log, path, std::move(*reader), speed, folder));
}

}  // namespace bulkhead
