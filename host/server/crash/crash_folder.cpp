#include "host/server/crash/crash_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <fstream>
#include <map>

#include "host/core/files/disk.h"
#include "host/supervisor/confine/descriptors.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCountLabel = "count";
constexpr std::size_t kPiece = 1 << 20;
constexpr std::size_t kRoomForReport = 64 << 10;
constexpr std::string_view kEndings[] = {".txt", ".replay", ".core", ".so", ".part"};

Error write_error(const fs::path& path) {
  return fail("{} cannot be written: {}", path.string(), std::strerror(errno));
}

fs::path draft_of(const fs::path& path) { return fmt::format("{}.{}.part", path.string(), getpid()); }

std::string time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 64> text{};
  std::strftime(text.data(), text.size(), "%F %T %z", localtime_r(&now, &parts));
  return text.data();
}

}  // namespace

int CrashFolder::count_in(const std::string& name) const {
  std::string label;
  int count = 0;
  std::ifstream(report_path(name)) >> label >> count;
  return label == kCountLabel ? std::clamp(count, 0, 1'000'000'000) : 0;
}

Status CrashFolder::write_report(const std::string& name, int count, std::string_view body) const {
  const std::string text = fmt::format("{:<10}{}, last at {}\n{}", kCountLabel, count, time_now(), body);
  if (Status room = make_room(name, text.size()); !room) return room;
  const fs::path path = report_path(name), draft = draft_of(path);
  const Opened file = Opened::from(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644));
  if (file && write_whole(file.fd, as_bytes(text)) && rename(draft.c_str(), path.c_str()) == 0) return kOk;
  const Error error = write_error(path);
  unlink(draft.c_str());
  return error;
}

Status CrashFolder::keep_core(const std::string& name, CoreFile& core, ByteView library) const {
  const fs::path library_path = path_ / (name + ".so");
  if (Status named = core.keep_as(core_path(name), library_path); !named) return named;
  unlink(library_path.c_str());
  Status kept = make_room(name, library.size() + kRoomForReport);
  if (kept) {
    const Opened file =
        Opened::from(open(library_path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (file && write_whole(file.fd, library)) return kOk;
    kept = write_error(library_path);
  }
  unlink(library_path.c_str());
  unlink(core_path(name).c_str());
  return kept;
}

Status CrashFolder::make_room(const std::string& name, std::uint64_t bytes) const {
  struct Crash {
    std::vector<fs::path> files;
    std::uint64_t bytes = 0;
    fs::file_time_type changed = fs::file_time_type::min();
  };
  std::error_code ignored;
  fs::create_directories(path_, ignored);
  std::map<std::string, Crash> others;
  std::uint64_t own = bytes, total = bytes;
  for (const std::string& file : names_in(path_)) {
    const fs::path path = path_ / file;
    std::error_code error;
    const std::uint64_t size = fs::file_size(path, error);
    if (error || std::ranges::count(kEndings, path.extension().native()) == 0) continue;
    total += size;
    if (path.stem() == name) {
      own += size;
      continue;
    }
    Crash& crash = others[path.stem()];
    crash.files.push_back(path);
    crash.bytes += size;
    crash.changed = std::max(crash.changed, fs::last_write_time(path, ignored));
  }
  if (own > cap_) return fail("it would take more than sv_crash_disk, {} MiB", cap_ >> 20);

  while (!others.empty() && (total > cap_ || others.size() >= kMaxReports)) {
    const auto oldest =
        std::ranges::min_element(others, {}, [](const auto& entry) { return entry.second.changed; });
    for (const fs::path& file : oldest->second.files) fs::remove(file, ignored);
    total -= oldest->second.bytes;
    others.erase(oldest);
  }
  return kOk;
}

// It holds what the players said, so only the admin may read it.
BundleCopy::BundleCopy(BundleSource source, fs::path path)
    : source_(std::move(source)), path_(std::move(path)), draft_(draft_of(path_)) {}

BundleCopy::~BundleCopy() { unlink(draft_.c_str()); }

Result<bool> BundleCopy::advance() {
  if (copied_ == 0)
    file_ = Opened::from(open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)).fd;
  if (file_.get() < 0) return write_error(path_);
  const Bytes piece =
      read_part(*source_.file, static_cast<off_t>(copied_), std::min(kPiece, source_.length - copied_));
  if (piece.empty() || !write_whole(file_, piece)) return write_error(path_);
  copied_ += piece.size();
  if (copied_ < source_.length) return false;
  if (!write_whole(file_, source_.ending) || rename(draft_.c_str(), path_.c_str()) != 0)
    return write_error(path_);
  return true;
}

}  // namespace bulkhead
