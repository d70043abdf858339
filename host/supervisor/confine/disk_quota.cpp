#include "host/supervisor/confine/disk_quota.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

// The admin may clear files away while the mod runs, but counting is too slow to do at every refusal.
constexpr std::chrono::seconds kCountInterval{5};

constexpr timespec kReviewInterval{0, 500'000'000};

// Far above any disk, and low enough that sums do not overflow.
constexpr std::uint64_t kMaxQuota = std::uint64_t{1} << 54;

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

// The level that `amount` reaches when it is poured over columns of these heights, lowest first.
std::uint64_t water_level(const std::vector<std::uint64_t>& heights, std::uint64_t amount) {
  std::size_t covered = 0;
  do {
    amount += heights[covered++];
  } while (covered < heights.size() && amount / covered > heights[covered]);
  return amount / covered;
}

}  // namespace

std::uint64_t file_size_limit(std::vector<std::uint64_t> sizes, std::uint64_t room, std::uint64_t slack) {
  if (sizes.empty() || room == 0) return 0;
  std::ranges::sort(sizes);
  return std::min(sizes.back() + room / sizes.size(), water_level(sizes, room + slack));
}

DiskQuota::DiskQuota(const Limits& limits, Denials& denials)
    : max_bytes_(static_cast<std::int64_t>(std::min(limits.disk, kMaxQuota))),
      max_names_(limits.files),
      denials_(denials),
      timer_(timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC)) {}

void DiskQuota::cover(const fs::path& real_folder) {
  if (std::ranges::any_of(folders_, [&](const fs::path& other) { return is_within(real_folder, other); }))
    return;
  std::erase_if(folders_, [&](const fs::path& other) { return is_within(other, real_folder); });
  folders_.push_back(real_folder);
}

// A standby has the limit of the moment when it was made.
void DiskQuota::bind(pid_t pid) {
  pid_ = pid;
  if (pid != 0 && std::exchange(size_limit_, std::nullopt)) limit_file_size();
}

bool DiskQuota::watches(const struct stat& file) const {
  return std::ranges::any_of(watched_, [&](const WatchedFile& watched) { return watched.is(file); });
}

void DiskQuota::count() {
  const auto is_watched = [&](const struct stat& status) { return watches(status); };
  settled_ = {};
  for (const fs::path& folder : folders_) settled_.add(tally_folder(folder, is_watched));
  counted_at_ = std::chrono::steady_clock::now();
}

void DiskQuota::count_again_if_due() {
  if (!counted_at_ || std::chrono::steady_clock::now() - *counted_at_ > kCountInterval) count();
}

void DiskQuota::release_finished() {
  if (!counted_at_) count();
  for (WatchedFile& file : watched_) {
    file.refresh(pid_);
    if (file.is_finished() && file.has_name()) settled_.add({file.size(), 1});
  }
  std::erase_if(watched_, [](const WatchedFile& file) { return file.is_finished(); });
}

// Files that came from elsewhere since the last count can take the settled part below zero.
Tally DiskQuota::total() const {
  Tally total{std::max<std::int64_t>(settled_.bytes, 0), std::max<std::int64_t>(settled_.names, 0)};
  for (const WatchedFile& file : watched_) total.add({file.size(), 1});
  return total;
}

Tally DiskQuota::used() {
  release_finished();
  return total();
}

int DiskQuota::refuse_bytes() {
  denials_.note("write more",
                fmt::format("its files may take {} MiB; raise sv_game_disk to allow more", max_bytes_ >> 20));
  return EDQUOT;
}

int DiskQuota::admit(std::uint64_t bytes) {
  const auto has_name = [&] { return total().names < max_names_; };
  const auto has_bytes = [&] {
    return std::cmp_greater_equal(max_bytes_ - total().bytes, std::max<std::uint64_t>(bytes, 1));
  };
  release_finished();
  if (!has_name() || !has_bytes()) count_again_if_due();
  if (has_name()) return has_bytes() ? 0 : refuse_bytes();
  denials_.note(
      "make more files",
      fmt::format("it may have {} files and folders; raise sv_game_files to allow more", max_names_));
  return EDQUOT;
}

int DiskQuota::watch_new(int fd) { return watch(fd, false); }

int DiskQuota::watch_existing(int fd) {
  release_finished();
  return watch(fd, true);
}

int DiskQuota::watch(int fd, bool is_counted) {
  Opened pinned = reopen(fd);
  if (!pinned) return pinned.error;
  WatchedFile file(std::move(pinned.fd));
  const auto known =
      std::ranges::find_if(watched_, [&](const WatchedFile& w) { return w.is(file.status()); });
  if (known != watched_.end()) {
    *known = std::move(file);
  } else if (watched_.size() < kMaxWatched) {
    if (is_counted) settled_.add({-file.size(), -1});
    watched_.push_back(std::move(file));
  } else {
    if (!is_counted) settled_.add({file.size(), 1});
    denials_.note("change another file", fmt::format("it is writing {} at once", kMaxWatched));
    return EMFILE;
  }
  set_timer(true);
  if (const int error = limit_file_size()) return error;
  // The other files could grow under the old limit until just now.
  return limit_file_size();
}

int DiskQuota::limit_file_size() {
  std::vector<std::uint64_t> sizes;
  for (WatchedFile& file : watched_) {
    file.measure();
    if (file.has_writer()) sizes.push_back(file.size());
  }
  const std::int64_t room = std::max<std::int64_t>(max_bytes_ - total().bytes, 0);
  const std::uint64_t wanted = file_size_limit(std::move(sizes), room, max_bytes_);
  if (wanted == size_limit_) return 0;
  if (pid_ == 0) return ESRCH;
  rlimit limit{};
  if (prlimit(pid_, RLIMIT_FSIZE, nullptr, &limit) != 0) return errno;
  limit.rlim_cur = std::min<rlim_t>(wanted, limit.rlim_max);
  if (prlimit(pid_, RLIMIT_FSIZE, &limit, nullptr) != 0) return errno;
  size_limit_ = wanted;
  return 0;
}

void DiskQuota::set_timer(bool running) {
  if (std::exchange(timer_runs_, running) == running) return;
  const itimerspec setting = running ? itimerspec{kReviewInterval, kReviewInterval} : itimerspec{};
  timerfd_settime(timer_, 0, &setting, nullptr);
}

void DiskQuota::review_if_due(bool process_is_still) {
  std::uint64_t ticks = 0;
  if (timer_runs_ && read(timer_, &ticks, sizeof ticks) > 0) review();
  set_timer(!watched_.empty() && !process_is_still);
}

void DiskQuota::review() {
  if (watched_.empty()) return;
  release_finished();
  limit_file_size();
}

void DiskQuota::note_refused_write() {
  refuse_bytes();
  count_again_if_due();
  review();
}

}  // namespace bulkhead
