#include "host/supervisor/journal/journal.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "host/supervisor/journal/container.h"
#include "host/supervisor/step_request.h"
#include "ipc/rpc/convert.h"

namespace bulkhead {
namespace {

// A damaged bundle plays up to the frame that holds the damage, so frames are kept short.
constexpr std::size_t kFrameBytes = 128 << 10;
constexpr int kFrameSteps = 50;

void write_file(rpc::Record::File::Builder out, const FileRead& file) {
  out.setName(to_rpc(file.name));
  out.setFingerprint(to_rpc(file.fingerprint));
}

void add_build(Bytes& records, const Build& build) {
  add_record(records, [&](rpc::Record::Builder record) {
    auto out = record.initBuild();
    write_file(out.initLibrary(), {build.library->path.filename(), build.library->fingerprint});
    auto inner = out.initInner(build.inner.size());
    unsigned index = 0;
    for (const auto& [name, file] : build.inner) write_file(inner[index++], {name, file->fingerprint});
  });
}

// Such a step has no text to hide, and no file to name.
bool is_only_play(const Request& request) {
  return request.cvars.empty() && std::ranges::all_of(request.inputs, [](const Input& input) {
           return input.is<input::ClientThink>() || input.is<input::RunFrame>();
         });
}

Bytes compressed(ByteView records) { return FramePacker().pack(records, true); }

Result<kj::AutoCloseFd> make_nameless_file(const std::filesystem::path& folder) {
  std::error_code left_to_mkostemp;
  std::filesystem::create_directories(folder, left_to_mkostemp);
  std::string name = folder / ".journal-XXXXXX";
  kj::AutoCloseFd file(mkostemp(name.data(), O_CLOEXEC));
  if (file.get() < 0) return fail("no file can be made in {}: {}", folder.string(), std::strerror(errno));
  unlink(name.c_str());
  return file;
}

}  // namespace

Journal::Journal(Place place, const BundleHeader& header, std::uint64_t secret_key)
    : place_(std::move(place)), redactor_(secret_key) {
  if (place_.cap == 0) stopped_ = fail("sv_game_journal is 0");
  add_record(waiting_, [&](rpc::Record::Builder record) {
    auto out = record.initHeader();
    out.setEngine(to_rpc(header.engine));
    out.setBasedir(to_rpc(header.folders.basedir.native()));
    out.setHomedir(to_rpc(header.folders.homedir.native()));
    out.setGame(to_rpc(header.folders.game));
    write_file(out.initLibrary(), header.library);
    out.setMemoryMib(header.memory >> 20);
  });
}

// The redactor sees every step, since it also serves the reports of a journal that has stopped.
Request Journal::prepare(const Request& request, Bytes& records) {
  Request copy = request;
  redactor_.redact(copy);
  for (Input& input : copy.inputs) {
    if (stopped_) break;
    if (const auto* load = std::get_if<input::Load>(&input.call); load != nullptr && load->build)
      add_build(records, *load->build);
    if (const auto* reload = std::get_if<input::Reload>(&input.call)) add_build(records, *reload->build);
    if (auto* level = std::get_if<input::SpawnEntities>(&input.call)) {
      add_record(records, [&](auto record) {
        write_file(record.initMap(), {level->name, level->fingerprint});
      });
      level->bsp = std::make_shared<Bytes>();
    }
  }
  return copy;
}

void Journal::add_step(StepId id, const Request& request, const WorldHash& hash) {
  if (std::exchange(has_level_waiting_, false)) flush();
  const std::optional<Request> prepared =
      is_only_play(request) ? std::nullopt : std::optional(prepare(request, waiting_));
  if (stopped_) return;
  add_record(waiting_, [&](rpc::Record::Builder record) {
    auto step = record.initStep();
    step.setId(static_cast<std::uint64_t>(id));
    write_step(step.initRequest(), prepared ? *prepared : request, "");
    step.setShownHash(hash.shown);
    step.setEdictsHash(hash.edicts);
  });
  // What loads a level gets a frame to itself, so that the first damage after it still leaves a level. It is
  // written with the next step, for which nobody is waiting.
  has_level_waiting_ = request.frames() > 1;
  if (!has_level_waiting_ && (++waiting_steps_ >= kFrameSteps || waiting_.size() >= kFrameBytes)) flush();
}

void Journal::add_file(const FileRead& file) {
  if (!stopped_)
    add_record(waiting_, [&](auto record) {
      write_file(record.initFile(), {redactor_.redact(file.name), file.fingerprint});
    });
}

void Journal::add_rollback(StepId to) {
  if (!stopped_)
    add_record(waiting_, [&](auto record) { record.setRollback(static_cast<std::uint64_t>(to)); });
}

Status Journal::write(ByteView bytes) {
  if (length_ + bytes.size() > place_.cap) {
    return fail("the journal has passed sv_game_journal, {} MiB; the next `map` starts a new one",
                place_.cap >> 20);
  }
  if (!file_) {
    Result<kj::AutoCloseFd> made = make_nameless_file(place_.folder);
    if (!made) return made.error();
    file_ = std::make_shared<const kj::AutoCloseFd>(std::move(*made));
  }
  errno = ENOSPC;  // What a short write means.
  if (pwrite(*file_, bytes.data(), bytes.size(), static_cast<off_t>(length_)) != std::ssize(bytes))
    return fail("the journal cannot be written to {}: {}", place_.folder.string(), std::strerror(errno));
  length_ += bytes.size();
  return kOk;
}

void Journal::flush() {
  if (stopped_ || waiting_.empty()) return;
  Status written = length_ == 0 ? write(as_bytes(container_heading())) : kOk;
  if (written) written = write(compressed(waiting_));
  waiting_.clear();
  if (waiting_.capacity() > 2 * kFrameBytes) waiting_.shrink_to_fit();
  waiting_steps_ = 0;
  if (written) return;
  stopped_ = written.error();
  file_.reset();
}

Result<BundleSource> Journal::cut(const Fault& fault, Duration timeout) {
  Bytes ending;
  const Request prepared = prepare(fault.step, ending);
  flush();
  if (stopped_) return *stopped_;
  add_record(ending, [&](rpc::Record::Builder record) {
    auto out = record.initFault();
    write_step(out.initRequest(), prepared, "");
    out.setDescription(to_rpc(redactor_.redact(fault.describe())));
    out.setSignature(fault.signature());
    out.setTimeoutMs(timeout / std::chrono::milliseconds(1));
    out.setFromOutside(fault.kind == Fault::Kind::kOutside);
  });
  return BundleSource{file_, length_, compressed(ending)};
}

std::string Journal::describe() const {
  if (stopped_) return "none: " + stopped_->message;
  return fmt::format("{:.1f} of {} MiB", static_cast<double>(length_) / (1 << 20), place_.cap >> 20);
}

}  // namespace bulkhead
