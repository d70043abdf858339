// A file whose charge can change without a call to the host: the mod is writing it, or holds it after its
// deletion. The host never hears of a close, so it asks the kernel who still has the file.
#pragma once

#include <kj/io.h>
#include <sys/stat.h>
#include <sys/types.h>

#include <cstdint>

namespace bulkhead {

class WatchedFile {
 public:
  // `fd` is open for reading, and shared with nobody. Until refresh(), the file is taken to have a writer.
  explicit WatchedFile(kj::AutoCloseFd fd);

  void measure();
  // Measures, and finds out what use the process `pid` can still make of the file.
  void refresh(pid_t pid);

  const struct stat& status() const { return status_; }
  bool is(const struct stat& other) const;
  std::int64_t size() const { return status_.st_size; }
  bool has_name() const { return status_.st_nlink > 0; }
  bool has_writer() const { return has_writer_; }
  bool is_finished() const { return is_finished_; }

 private:
  bool is_held_against(int lease, pid_t pid) const;
  bool is_among_descriptors(pid_t pid) const;

  kj::AutoCloseFd fd_;
  struct stat status_ {};
  bool may_lease_;
  bool has_writer_ = true;
  bool is_finished_ = false;
};

}  // namespace bulkhead
