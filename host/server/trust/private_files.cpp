#include "host/server/trust/private_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "shared/base/text.h"
#include "shared/base/text_file.h"
#include "shared/console/tokens.h"

namespace bulkhead {
namespace {

constexpr std::string_view kSecret = "rcon_password";
constexpr std::size_t kVerdictsKept = 65536;

bool is_servers_output(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return false;
  return std::ranges::any_of(std::array{STDOUT_FILENO, STDERR_FILENO}, [&](int fd) {
    struct stat output {};
    return fstat(fd, &output) == 0 && output.st_dev == status.st_dev && output.st_ino == status.st_ino;
  });
}

// What `tee` or an earlier run may have left.
bool has_logs_name(const std::filesystem::path& file) {
  const std::string name = to_lower(file.filename().string());
  return name.ends_with(".log") || name.find(".log.") != std::string::npos || name == "nohup.out";
}

bool file_sets_secret(const std::filesystem::path& file, std::size_t size) {
  std::ifstream stream(file, std::ios::binary);
  std::string content(std::min<std::size_t>(size, 512), '\0');
  stream.read(content.data(), static_cast<std::streamsize>(content.size()));
  // Most files are binary, which shows at once. An editor's swap file is, and holds the text all the same.
  const bool swap = content.starts_with("b0");
  if (!swap && !decode_text_file(as_bytes(content))) return false;

  const std::size_t head = content.size();
  content.resize(size);
  stream.read(&content[head], static_cast<std::streamsize>(size - head));
  const Result<std::string> text = decode_text_file(as_bytes(content));
  return sets_secret(text ? *text : content);
}

}  // namespace

bool sets_secret(std::string_view text) {
  const std::string lower = to_lower(text);
  for (std::size_t at = lower.find(kSecret); at != std::string::npos; at = lower.find(kSecret, at + 1)) {
    const std::size_t start = lower.rfind('\n', at) + 1;
    const std::string_view line = std::string_view(lower).substr(start, lower.find('\n', at) - start);
    // Words leave comments out, and a quoted word may be an alias with the command in it.
    const std::string said = split_words(line).join(0);
    for (std::size_t name = said.find(kSecret); name != std::string::npos;
         name = said.find(kSecret, name + 1)) {
      const std::string_view after = trim(std::string_view(said).substr(name + kSecret.size()));
      if (!after.empty() && !after.starts_with(';')) return true;
    }
    // A password beyond ASCII is no word without quotes, and is private all the same.
    if (said.find(kSecret) != std::string::npos && split_words(line).lost_letters) return true;
    at = start + line.size() - 1;
  }
  return false;
}

bool PrivateFiles::is_log(const std::filesystem::path& file) const {
  return is_servers_output(file) || has_logs_name(file);
}

bool PrivateFiles::contains(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  if (is_log(file)) return true;
  if (secrets_granted_ || static_cast<std::size_t>(status.st_size) > kMaxConfigBytes) return false;

  if (verdicts_.size() >= kVerdictsKept) verdicts_.clear();
  const std::int64_t changed_ns = status.st_ctim.tv_sec * 1000000000 + status.st_ctim.tv_nsec;
  const auto [place, fresh] = verdicts_.try_emplace({status.st_dev, status.st_ino});
  Verdict& verdict = place->second;
  if (fresh || verdict.changed_ns != changed_ns || verdict.size != status.st_size) {
    verdict = {changed_ns, status.st_size, file_sets_secret(file, status.st_size)};
  }
  return verdict.sets_secret;
}

}  // namespace bulkhead
