#include "host/server/service/demo_recorder.h"

#include <algorithm>
#include <utility>

#include "host/core/files/disk.h"
#include "host/server/match/orders.h"
#include "host/server/service/consent.h"
#include "host/server/service/demo_blocks.h"
#include "host/server/service/spooled_file.h"

namespace bulkhead {
namespace {

constexpr std::size_t kLongestDemoName = 128;
constexpr Duration kBetweenLooksAtTheWriter = std::chrono::milliseconds(10);

bool is_demo_name(std::string_view name) {
  const auto is_odd = [](unsigned char c) {
    return c < ' ' || c == 127 || c == '/' || c == '\\' || c == ':';
  };
  return !name.empty() && name.size() <= kLongestDemoName && !name.starts_with('.') &&
         std::ranges::none_of(name, is_odd);
}

}  // namespace

struct DemoRecorder::Recording {
  std::filesystem::path path;
  std::unique_ptr<SpooledFile> file;
  DemoBlocks blocks{};
  std::uint64_t bytes = 0, frames = 0;
  std::optional<std::string> ending{};  // Why it has ended.
  CommandBuffer::Hold asker{};
};

DemoRecorder::DemoRecorder(Console& console, Services& services, Match& match)
    : services_(services), match_(match) {
  console.declare(
      {.name = "serverrecord",
       .arguments = "NAME",
       .help = "Records every entity and effect to demos/NAME.dm2, in the mod's folder in homedir.",
       .for_mods = false,
       .slow = true,
       .gives_way = true,
       .run = [this](const Invocation& call) { return start(call); }});
  console.declare({.name = "serverstop",
                   .help = "Ends the recording that `serverrecord` began.",
                   .for_mods = false,
                   .gives_way = true,
                   .run = [this](const Invocation& call) { return stop(call); }});
}

DemoRecorder::~DemoRecorder() = default;

Status DemoRecorder::start(const Invocation& call) {
  if (Status allowed = check_consent(call, services_.settings); !allowed) return allowed;
  if (recording_)
    return fail("serverrecord: {} is being recorded; `serverstop` ends that", recording_->path.string());
  if (!match_.plan.mod) return fail("serverrecord: no game is running; `map NAME` starts one");
  std::string name(call.words[1]);
  if (!is_demo_name(name)) {
    return fail(
        "serverrecord: a demo's name has 1 to {} characters, no slash or colon, and no dot at its start",
        kLongestDemoName);
  }
  if (!has_extension(name, ".dm2")) name += ".dm2";

  const std::filesystem::path path = match_.files().folders().mod_data().parent_path() / "demos" / name;
  Result<std::unique_ptr<SpooledFile>> file = SpooledFile::create(path);
  if (!file) return fail("serverrecord: {}", file.error().message);
  recording_ = std::make_unique<Recording>(Recording{path, std::move(*file)});
  report(services_.log, call.buffer.hold(), "Recording to " + path.string());
  return kOk;
}

Status DemoRecorder::stop(const Invocation& call) {
  if (!is_taking()) return fail("serverstop: nothing is being recorded");
  recording_->asker = call.buffer.hold();
  end("");
  return kOk;
}

bool DemoRecorder::is_taking() const { return recording_ && !recording_->ending; }

void DemoRecorder::end(std::string why) {
  recording_->ending = std::move(why);
  recording_->file->close();
}

void DemoRecorder::note_step(const Step& step) {
  if (!is_taking()) return;
  if (!match_.playing()) return recording_->blocks.leave_level();
  for (const Effect& effect : step.effects) recording_->blocks.take(effect);
}

void DemoRecorder::note_frame() {
  if (!is_taking()) return;
  Bytes blocks = recording_->blocks.frame(*match_.level, services_.settings.gamedir.value);
  recording_->bytes += blocks.size();
  if (static_cast<double>(recording_->bytes) > static_cast<double>(max_size_.number()) * (1 << 20))
    return end("it has reached " + max_size_.name);
  const bool is_taken = recording_->file->append(std::move(blocks));
  if (!services_.tape.observe(Tape::Subject::kThread, [&] { return is_taken; }))
    return end("the disk cannot keep up");
  recording_->frames++;
}

void DemoRecorder::advance() {
  if (is_taking() && match_.phase == Match::Phase::kStopped) end("the game has stopped");
  if (!recording_) return;
  const std::optional<Status> written =
      services_.tape.observe(Tape::Subject::kThread, [&] { return recording_->file->outcome(); });
  if (!written) return;
  const std::unique_ptr<Recording> done = std::move(recording_);
  const std::string path = done->path.string(), ending = done->ending.value_or("");
  report(services_.log, done->asker,
         *written
             ? fmt::format("Recorded {} frames to {}{}{}", done->frames, path, ending.empty() ? "" : "; ",
                           ending)
             : fmt::format(
                   "The recording has ended, since {} cannot be written: {}; what it holds can be played",
                   path, written->error().message));
}

Time DemoRecorder::deadline() const {
  return recording_ && recording_->ending ? services_.now + kBetweenLooksAtTheWriter : kNever;
}

}  // namespace bulkhead
