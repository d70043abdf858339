#include "host/supervisor/confine/core_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>

#include "ipc/memory/core_request.h"

namespace bulkhead {

CoreFile::CoreFile(const std::filesystem::path& folder) : folder_(folder) {
  constexpr std::string_view kEnding = ".part";
  std::error_code left_to_mkostemps;
  std::filesystem::create_directories(folder, left_to_mkostemps);
  std::string name = folder / fmt::format("core-XXXXXX{}", kEnding);
  file_ = kj::AutoCloseFd(mkostemps(name.data(), kEnding.size(), O_CLOEXEC));
  if (file_.get() < 0) {
    give_up_writing();
  } else {
    draft_ = name;
  }
}

CoreFile::~CoreFile() noexcept {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void CoreFile::give_up(Error why) {
  if (!failure_) failure_ = std::move(why);
}

void CoreFile::give_up_writing() {
  give_up(fail("{} cannot be written: {}", folder_.string(), std::strerror(errno)));
}

void CoreFile::append(ByteView bytes) {
  errno = ENOSPC;  // What a short write means.
  if (is_sound() && write(file_, bytes.data(), bytes.size()) != std::ssize(bytes)) give_up_writing();
}

// A path that is too long leaves the file's name, which a debugger finds if it is run in that folder.
Status CoreFile::keep_as(const std::filesystem::path& path, const std::filesystem::path& library) {
  std::string name = library.native().size() < CoreRequest::kPathSize ? library : library.filename();
  name.resize(CoreRequest::kPathSize);
  if (is_sound() && library_path_offset_ &&
      pwrite(file_, name.data(), name.size(), static_cast<off_t>(*library_path_offset_)) < 0)
    give_up_writing();
  if (is_sound() && rename(draft_.c_str(), path.c_str()) != 0) give_up_writing();
  if (failure_) return *failure_;
  draft_.clear();
  return kOk;
}

}  // namespace bulkhead
