#pragma once

#include <capnp/message.h>
#include <kj/io.h>

#include <filesystem>
#include <memory>
#include <optional>

#include "host/core/events/event.h"
#include "host/core/files/game_folders.h"
#include "host/supervisor/answer.h"
#include "host/supervisor/fault.h"
#include "host/supervisor/journal/redactor.h"

namespace bulkhead {

struct BundleHeader {
  std::string engine;
  GameFolders folders;
  FileRead library;
  std::uint64_t memory;  // The limit.
};

// A bundle is the start of a journal's file, which no longer changes, and then `ending`.
struct BundleSource {
  std::shared_ptr<const kj::AutoCloseFd> file;
  std::uint64_t length;
  Bytes ending;
};

// All that a mod has been given since it was loaded, redacted and compressed, in a file without a name. One
// that passes its cap or cannot be written gives its space back, and stays empty.
class Journal {
 public:
  struct Place {
    std::filesystem::path folder;
    std::uint64_t cap;  // In bytes. With 0, nothing is recorded.
  };

  Journal(Place place, const BundleHeader& header, std::uint64_t secret_key);

  void add_step(StepId id, const Request& request, const WorldHash& hash);
  void add_file(const FileRead& file);
  void add_rollback(StepId to);

  // The journal so far, ending in this fault. It goes on as if the fault had not been.
  Result<BundleSource> cut(const Fault& fault, Duration timeout);

  // Text that goes with a bundle must not give away what that hides.
  const Redactor& redactor() const { return redactor_; }
  // "1.2 of 128 MiB", or why it has stopped.
  std::string describe() const;

 private:
  Request prepare(const Request& request, Bytes& records);
  void flush();
  Status write(ByteView bytes);

  Place place_;
  Redactor redactor_;
  std::optional<Error> stopped_;
  std::shared_ptr<const kj::AutoCloseFd> file_;
  std::uint64_t length_ = 0;
  Bytes waiting_;
  int waiting_steps_ = 0;
  bool has_level_waiting_ = false;
};

}  // namespace bulkhead
