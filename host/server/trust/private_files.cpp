#include "host/server/trust/private_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "host/core/files/disk.h"
#include "host/core/files/game_folders.h"
#include "host/supervisor/confine/path_map.h"
#include "host/supervisor/journal/container.h"
#include "shared/base/text.h"
#include "shared/base/text_file.h"
#include "shared/console/tokens.h"

namespace bulkhead {
namespace {

constexpr std::string_view kSecrets[] = {"rcon_password", "sv_password", "sv_reserved_password"};
constexpr std::size_t kVerdictsKept = 65536;

bool is_servers_output(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return false;
  return std::ranges::any_of(std::array{STDOUT_FILENO, STDERR_FILENO}, [&](int fd) {
    struct stat output {};
    return fstat(fd, &output) == 0 && output.st_dev == status.st_dev && output.st_ino == status.st_ino;
  });
}

// What `tee`, logrotate or an earlier run may have left.
bool has_logs_name(const std::filesystem::path& file) {
  const std::string name = to_lower(file.filename().string());
  return name.ends_with(".log") || name.find(".log.") != std::string::npos ||
         name.find(".log-") != std::string::npos || name == "nohup.out";
}

// A mod may have files of its own with that ending.
bool starts_as_journal(const std::filesystem::path& file) {
  std::string start(kContainerMagic.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kContainerMagic;
}

// A word may be an alias with the command in it, or a script's NAME=VALUE.
bool word_sets_secret(std::string_view word, std::string_view secret) {
  for (std::size_t at = word.find(secret); at != word.npos; at = word.find(secret, at + 1)) {
    const std::size_t next = word.find_first_not_of(" \t", at + secret.size());
    if (next != word.npos && word[next] != ';') return true;
  }
  return false;
}

bool statement_sets_secret(const Words& words, std::string_view secret) {
  bool named = false;
  for (const std::string& word : words.list) {
    if ((named && !word.empty()) || word_sets_secret(word, secret)) return true;
    named = named || trim(word).ends_with(secret);
  }
  // A password beyond ASCII is no word without quotes, and is private all the same.
  return named && words.lost_letters;
}

bool script_sets_secret(std::string_view script, std::string_view secret) {
  while (!script.empty()) {
    const std::size_t length = statement_length(script);
    if (statement_sets_secret(split_words(script.substr(0, length)), secret)) return true;
    script.remove_prefix(std::min(length + 1, script.size()));
  }
  return false;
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
  // As the console reads a config, and then as it stands, since a password in a block comment may still be
  // good.
  return std::ranges::any_of(kSecrets, [&](std::string_view secret) {
    return lower.find(secret) != std::string::npos &&
           (script_sets_secret(without_block_comments(lower), secret) || script_sets_secret(lower, secret));
  });
}

PrivateFiles::PrivateFiles(bool secrets_granted, std::span<const FolderGrant> folders,
                           const std::filesystem::path& scratch)
    : secrets_granted_(secrets_granted) {
  std::error_code failure;
  if (const std::filesystem::path real = std::filesystem::canonical(scratch, failure); !failure)
    stand_ins_ = {dry_homedir(real), dry_grants(real)};
  for (const FolderGrant& folder : folders) {
    if (auto real = real_folder(folder); real && folder.writable) writable_.push_back(std::move(*real));
  }
}

bool PrivateFiles::is_log(const std::filesystem::path& file) const {
  const auto holds_it = [&](const std::filesystem::path& folder) { return lies_in(file, folder); };
  const auto is_playback = [](const std::filesystem::path& part) {
    return part.extension() == kPlaybackEnding;
  };
  if (is_servers_output(file)) return true;
  if (std::any_of(file.begin(), file.end(), is_playback) && std::ranges::none_of(stand_ins_, holds_it))
    return true;
  if (file.extension() == kEventJournalEnding && starts_as_journal(file)) return true;
  return has_logs_name(file) && std::ranges::none_of(writable_, holds_it);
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
