#include "host/check/kept_crashes.h"

#include <unistd.h>

#include "host/check/scratch_folder.h"
#include "host/core/files/whole_file.h"
#include "host/server/crash/crash_folder.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestCrashReport = 1 << 20;

bool copy_over(const fs::path& from, const fs::path& to) {
  std::error_code error;
  return fs::copy_file(from, to, fs::copy_options::overwrite_existing, error);
}

void keep_crash(FoundFault& fault, const CrashFolder& from, const CrashFolder& to,
                const std::string& settings) {
  const std::string name = "check-" + fault.name;
  const std::string arguments = to.bundle_path(name).string() + settings;
  if (copy_over(from.bundle_path(fault.name), to.bundle_path(name))) {
    fault.bundle = to.bundle_path(name);
    fault.replay = "bulkhead-server --replay " + arguments;
  }
  if (copy_over(from.core_path(fault.name), to.core_path(name)))
    copy_over(from.core_path(fault.name).replace_extension("so"), to.core_path(name).replace_extension("so"));

  Result<std::string> report = read_text_file(from.report_path(fault.name), kLongestCrashReport);
  if (!report) return;
  const std::string old_bundle = from.bundle_path(fault.name);
  if (const std::size_t at = report->find(old_bundle); at != std::string::npos)
    report->replace(at, old_bundle.size(), arguments);
  if (write_atomically(to.report_path(name), as_bytes(*report))) fault.report = to.report_path(name);
}

}  // namespace

void keep_crashes(std::vector<FoundFault>& faults, const Settings& settings, const Places& places) {
  if (faults.empty()) return;
  const fs::path homedir = settings.next_folders().real_homedir;
  Result<fs::path> to = homedir / settings.crash_folder().filename();
  std::error_code error;
  fs::create_directories(*to, error);
  if (error || access(to->c_str(), W_OK) != 0) to = make_temporary_folder("bulkhead-crashes");
  if (!to) return;
  // The homedir that a bundle names is the scratch folder, which will be gone.
  const std::string home = homedir == places.default_homedir ? "" : " +set homedir " + homedir.string();
  for (FoundFault& fault : faults) keep_crash(fault, {settings.crash_folder(), 0}, {*to, 0}, home);
}

}  // namespace bulkhead
