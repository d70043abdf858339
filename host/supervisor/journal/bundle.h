#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <variant>

#include "host/supervisor/journal/container.h"
#include "host/supervisor/journal/journal.h"

namespace bulkhead {

namespace record {

// A SpawnEntities among the inputs has no map's bytes, and a Reload no build.
struct Step {
  StepId id;
  Request request;
  WorldHash hash;  // Without `rest`, which holds what was redacted.
};
struct Map : FileRead {};
struct Build {
  FileRead library;
  std::vector<FileRead> inner;
};
struct Rollback {
  StepId to;
};
struct Fault {
  Request request;
  std::string description;
  std::uint64_t signature;
  Duration timeout;
  bool from_outside;
};

}  // namespace record

using Record =
    std::variant<record::Step, record::Map, record::Build, FileRead, record::Rollback, record::Fault>;

// Reads a bundle's records in order. It may come from a stranger, so any bytes are safe.
class BundleReader {
 public:
  // An error does not name the file.
  static Result<BundleReader> open(std::shared_ptr<const Bytes> content);

  const BundleHeader& header() const { return header_; }

  // None at the end of what is whole.
  std::optional<Record> next();
  // After that: what is wrong with the rest, unless the bundle has ended as it should.
  const std::optional<Error>& damage() const { return damage_; }

 private:
  explicit BundleReader(ContainerReader file) : file_(std::move(file)) {}

  Status read_frame();

  ContainerReader file_;
  BundleHeader header_{};
  std::deque<Record> ready_;
  bool has_header_ = false, is_event_journal_ = false, ended_ = false;
  std::optional<Error> damage_;
};

}  // namespace bulkhead
