#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "host/supervisor/confine/terms.h"

namespace bulkhead {

inline constexpr std::string_view kEventJournalEnding = ".journal", kPlaybackEnding = ".playback";

// Whether a config's text gives one of the server's passwords a value, outside a // comment.
bool sets_secret(std::string_view text);

// Says which installed files a mod must not read: logs, event journals, what their playbacks wrote, and
// configs that set a secret. A config is known by what it holds, not by its name or by having been run, so
// that a backup or another server's config is covered too.
class PrivateFiles {
 public:
  // In those of `folders` that the mod may write to, it keeps logs of its own, so a name proves nothing
  // there. Nor does it in what a dry run has in `scratch` for the mod.
  explicit PrivateFiles(bool secrets_granted, std::span<const FolderGrant> folders = {},
                        const std::filesystem::path& scratch = {});

  // These take real paths.
  bool contains(const std::filesystem::path& file);
  bool is_log(const std::filesystem::path& file) const;

 private:
  struct Verdict {
    std::int64_t changed_ns;
    off_t size;
    bool sets_secret;
  };

  bool secrets_granted_;
  std::vector<std::filesystem::path> writable_, stand_ins_;
  std::map<std::pair<dev_t, ino_t>, Verdict> verdicts_;
};

}  // namespace bulkhead
