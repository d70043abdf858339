// The file of a crash bundle or an event journal: Zstandard frames. The first is a skippable one that names
// the format and its version. Each of the others holds whole records of ipc/rpc/journal.capnp, and a
// checksum.
#pragma once

#include <capnp/message.h>

#include <functional>
#include <memory>
#include <optional>

#include "ipc/rpc/channel.h"
#include "ipc/rpc/journal.capnp.h"
#include "shared/base/result.h"

struct ZSTD_CCtx_s;

namespace bulkhead {

// The version follows, as three digits and a newline.
inline constexpr std::string_view kContainerMagic{"\x50\x2a\x4d\x18\x14\0\0\0Bulkhead bundle ", 24};

// Version 2 has reloads and `build` records, 3 the inputs of saves and the place of each build, and 4 frame
// rates, styles of movement and event journals. The reader takes each version from 1 on.
inline constexpr int kBundleVersion = 4;

inline constexpr std::size_t kMaxBundleFrame = 256 << 20;  // Unpacked.
inline constexpr std::uint64_t kMaxContainerBytes = std::uint64_t{2} << 30;

std::string container_heading();

template <typename Fill>
void add_record(Bytes& records, const Fill& fill) {
  capnp::MallocMessageBuilder message(2048);
  fill(message.initRoot<rpc::Record>());
  append_message(records, message.getSegmentsForOutput());
}

class FramePacker {
 public:
  FramePacker();

  // The next bytes of the file. A frame that has not ended can be read up to there all the same.
  Bytes pack(ByteView records, bool ends_frame);

 private:
  std::shared_ptr<ZSTD_CCtx_s> context_;
};

// The file may come from a stranger, so any bytes are safe. An error is the end of a sentence about it.
class ContainerReader {
 public:
  // It may throw a kj::Exception for a record that is malformed.
  using Take = std::function<void(rpc::Record::Reader)>;

  // `kind` is what the file should be: "a bundle".
  static Result<ContainerReader> open(std::shared_ptr<const Bytes> content, std::string_view kind);

  // Passes on the records of the next frame. Of one that was cut off while it was being written, it passes on
  // the whole ones, and fails.
  Status read_frame(const Take& take);
  // Whether that has failed only for want of more.
  bool is_cut_off() const { return is_cut_off_; }

 private:
  ContainerReader(std::shared_ptr<const Bytes> content, std::size_t position)
      : content_(std::move(content)), position_(position) {}

  std::shared_ptr<const Bytes> content_;
  bool is_cut_off_ = false;
  std::size_t position_;
};

}  // namespace bulkhead
