#include "host/supervisor/confine/library_copies.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace bulkhead {

std::string LibraryCopies::folder() { return fmt::format("/proc/{}/fd", getpid()); }

std::string LibraryCopies::name() const { return fmt::format("{}/{}", folder(), current_->library.get()); }

int LibraryCopies::offer(std::shared_ptr<Build> build) {
  Opened file = fixed_size_file("game.so", build->library->bytes);
  if (!file) return file.error;
  if (!previous_) previous_ = std::move(current_);
  current_.emplace(Copies{std::move(build), std::move(file.fd)});
  return 0;
}

void LibraryCopies::withdraw() {
  if (previous_) current_ = std::exchange(previous_, std::nullopt);
}

int LibraryCopies::find(const Place& place) const {
  if (place.area == Area::kOwnLibrary) return place.path == name() ? current_->library.get() : -1;
  const auto found = current_->inner.empty() ? current_->inner.end() : current_->inner.find(place.name());
  return found != current_->inner.end() ? found->second.get() : -1;
}

int LibraryCopies::add_inner(const std::string& name, const Opened& original,
                             const std::filesystem::path& installed_at) {
  auto& inner = current_->build->inner;
  if (!inner.contains(name)) {
    struct stat status {};
    if (!original || fstat(original.fd, &status) != 0) return ENOENT;
    std::size_t total = status.st_size;
    for (const auto& [other, file] : inner) total += file->bytes.size();
    if (inner.size() >= kMostInner || total > max_inner_bytes_) return EFBIG;
    inner[name] = std::make_shared<LibraryFile>(installed_at, read_part(original.fd, 0, status.st_size));
  }
  Opened file = fixed_size_file("library", inner[name]->bytes);
  if (file) current_->inner[name] = std::move(file.fd);
  return file.error;
}

Opened LibraryCopies::draft(const Place& place, const Opened& original,
                            const std::filesystem::path& installed_at) {
  if (find(place) < 0 && place.area != Area::kOwnLibrary) {
    if (const int error = add_inner(place.name(), original, installed_at)) return Opened::failed(error);
  }
  const int copy = find(place);
  return copy >= 0 ? reopen(copy, is_sealed(copy) ? O_RDONLY : O_RDWR) : Opened::failed(ENOENT);
}

std::optional<Opened> LibraryCopies::open(const Place& place) {
  const int copy = find(place);
  if (copy < 0) return std::nullopt;
  const int error = is_sealed(copy) ? 0 : seal(copy);
  return error == 0 ? reopen(copy) : Opened::failed(error);
}

}  // namespace bulkhead
