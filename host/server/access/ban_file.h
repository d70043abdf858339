// The bans that outlast a run, as text that people may edit and servers may share:
//
//   version 1
//   # A comment.
//   ban 192.0.2.0/24 What those who are refused are told
//   blackhole 2001:db8::/32
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "host/core/events/tape.h"
#include "host/server/access/address_range.h"

namespace bulkhead {

struct Ban {
  enum class Kind {
    kBan,        // It is refused when it connects.
    kBlackhole,  // Nothing that it sends outside a connection is answered.
  };

  // The comment is made one short, printable line.
  Ban(Kind kind, const AddressRange& range, std::string_view comment = "");

  Kind kind;
  AddressRange range;
  std::string comment;
};

// "ban" or "blackhole".
std::string_view name_of(Ban::Kind kind);

// A change touches only the lines that it is about, as they are on disk at that moment. A file that cannot be
// read, or is of a later version, is never written.
class BanFile {
 public:
  struct Content {
    std::vector<Ban> bans;
    std::vector<std::string> complaints;  // About lines that were passed over.
  };

  explicit BanFile(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path& path() const { return path_; }

  // Since the last read(), other than by add().
  bool has_changed() const { return stamp_ != stamp_now(); }
  // A missing file is an empty one.
  Result<Content> read(Tape& tape);
  Status add(const Ban& ban);
  Status remove(const std::function<bool(const Ban&)>& is_unwanted);

 private:
  struct Stamp {
    std::uint64_t inode = 0;
    std::int64_t size = 0, changed_ns = 0;

    bool operator==(const Stamp&) const = default;
  };

  Stamp stamp_now() const;
  Result<std::string> read_text() const;
  Result<std::string> read_for_change() const;
  Status append(std::string_view line) const;
  Status replace(std::string_view text) const;

  std::filesystem::path path_;
  std::optional<Stamp> stamp_;
  // As of the stamp, it was written from here: plain text, with its last newline.
  bool takes_appends_ = false;
};

}  // namespace bulkhead
