#include "host/check/scratch_folder.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "host/core/files/whole_file.h"
#include "host/server/crash/crash_folder.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestCrashReport = 1 << 20;

Result<fs::path> make_temporary_folder(std::string_view name) {
  std::error_code error;
  std::string path = fs::absolute(fs::temp_directory_path(error) / fmt::format("{}-XXXXXX", name));
  if (!error && mkdtemp(path.data()) != nullptr) return fs::path(path);
  return fail("no temporary folder can be made: {}; set TMPDIR to a folder that can be written",
              error ? error.message() : std::strerror(errno));
}

bool copy_over(const fs::path& from, const fs::path& to) {
  std::error_code error;
  return fs::copy_file(from, to, fs::copy_options::overwrite_existing, error);
}

void keep_crash(FoundFault& fault, const CrashFolder& from, const CrashFolder& to) {
  const std::string name = "check-" + fault.name;
  if (copy_over(from.bundle_path(fault.name), to.bundle_path(name))) fault.bundle = to.bundle_path(name);
  if (copy_over(from.core_path(fault.name), to.core_path(name)))
    copy_over(from.core_path(fault.name).replace_extension("so"), to.core_path(name).replace_extension("so"));

  Result<std::string> report = read_text_file(from.report_path(fault.name), kLongestCrashReport);
  if (!report) return;
  const std::string old_bundle = from.bundle_path(fault.name);
  if (const std::size_t at = report->find(old_bundle); at != std::string::npos)
    report->replace(at, old_bundle.size(), to.bundle_path(name));
  if (write_atomically(to.report_path(name), as_bytes(*report))) fault.report = to.report_path(name);
}

}  // namespace

ScratchFolder::ScratchFolder() : path_(make_temporary_folder("bulkhead-check")) {}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (path_) fs::remove_all(*path_, ignored);
}

void keep_crashes(std::vector<FoundFault>& faults, const fs::path& from, fs::path to) {
  if (faults.empty()) return;
  std::error_code error;
  fs::create_directories(to, error);
  if (error || access(to.c_str(), W_OK) != 0) {
    const Result<fs::path> other = make_temporary_folder("bulkhead-crashes");
    if (!other) return;
    to = *other;
  }
  for (FoundFault& fault : faults) keep_crash(fault, {from, 0}, {to, 0});
}

}  // namespace bulkhead
