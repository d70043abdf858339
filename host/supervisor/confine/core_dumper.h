// Writes a core dump of a dying process, which waits in kCoreCall meanwhile. The host does the writing, a
// piece at a time, so the mod gets no descriptor and no say in the file's place or size. What the mod says of
// its registers goes into the file unread.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "host/supervisor/confine/call.h"
#include "host/supervisor/confine/core_file.h"
#include "host/supervisor/confine/core_layout.h"
#include "host/supervisor/confine/terms.h"

namespace bulkhead {

class CoreDumper {
 public:
  explicit CoreDumper(CorePolicy policy);

  // Of each process, only the first such call can start a dump.
  void answer(Call& call);

  bool busy() const { return call_.has_value(); }
  // Readable while it is busy.
  int poll_fd() const { return work_; }
  // Writes the next piece, if there is one.
  void service();

  void process_has_ended();
  // That of the process that has ended. Null if none was begun.
  std::shared_ptr<CoreFile> take() { return std::move(file_); }

 private:
  Status begin(Call& call, std::uint64_t most_bytes);
  void stop();

  CorePolicy policy_;
  kj::AutoCloseFd work_;
  bool was_asked_ = false;
  std::optional<Call> call_;
  std::deque<MemoryRange> unwritten_;
  std::shared_ptr<CoreFile> file_;
};

}  // namespace bulkhead
