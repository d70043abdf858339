#pragma once

#include <filesystem>
#include <string>

#include "host/supervisor/confine/core_file.h"
#include "host/supervisor/journal/journal.h"

namespace bulkhead {

// HOMEDIR/crashes, which holds NAME.txt and NAME.replay for each crash, and with a core dump NAME.core and
// NAME.so. Neither a mod nor a client can read it.
class CrashFolder {
 public:
  static constexpr std::size_t kMaxReports = 100;

  // `cap` is in bytes.
  CrashFolder(std::filesystem::path path, std::uint64_t cap) : path_(std::move(path)), cap_(cap) {}

  std::filesystem::path report_path(const std::string& name) const { return path_ / (name + ".txt"); }
  std::filesystem::path bundle_path(const std::string& name) const { return path_ / (name + ".replay"); }
  std::filesystem::path core_path(const std::string& name) const { return path_ / (name + ".core"); }

  // How often the report on disk says that it has happened, or 0.
  int count_in(const std::string& name) const;
  Status write_report(const std::string& name, int count, std::string_view body) const;
  // With the library, without which a debugger could make nothing of it. Both are kept, or neither.
  Status keep_core(const std::string& name, CoreFile& core, ByteView library) const;

  // Deletes the crashes that happened longest ago, until that one can take so many more bytes.
  Status make_room(const std::string& name, std::uint64_t bytes) const;

 private:
  std::filesystem::path path_;
  std::uint64_t cap_;
};

// Writes a bundle a piece at a time, since a whole one would hold the server up. It gets its name once it is
// whole.
class BundleCopy {
 public:
  BundleCopy(BundleSource source, std::filesystem::path path);
  ~BundleCopy();
  BundleCopy(const BundleCopy&) = delete;
  BundleCopy& operator=(const BundleCopy&) = delete;

  // Returns whether it has finished.
  Result<bool> advance();

 private:
  BundleSource source_;
  std::filesystem::path path_, draft_;
  kj::AutoCloseFd file_;
  std::uint64_t copied_ = 0;
};

}  // namespace bulkhead
