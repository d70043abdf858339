#include "host/supervisor/confine/core_dumper.h"

#include <sys/eventfd.h>

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <utility>

namespace bulkhead {
namespace {

constexpr std::uint64_t kPiece = 1 << 20;
constexpr std::size_t kMaxAuxiliaryBytes = 4096;

}  // namespace

CoreDumper::CoreDumper(CorePolicy policy)
    : policy_(std::move(policy)), work_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void CoreDumper::answer(Call& call) {
  const bool is_first = !std::exchange(was_asked_, true);
  const std::optional<CoreTerms> terms = is_first && policy_ ? policy_() : std::nullopt;
  if (!terms) return call.finish(0);
  file_ = std::make_shared<CoreFile>(terms->folder);
  if (const Status begun = begin(call, terms->most_bytes); !begun) file_->give_up(begun.error());
  if (!file_->is_sound()) return call.finish(0);
  call_.emplace(std::move(call));
  eventfd_write(work_, 1);
}

Status CoreDumper::begin(Call& call, std::uint64_t most_bytes) {
  CoreRequest request{};
  if (call.read(call.argument(0), {reinterpret_cast<std::uint8_t*>(&request), sizeof request}) != 0)
    return fail("the game process's registers cannot be read");
  std::ifstream smaps(call.proc("smaps"));
  const Result<std::vector<MemoryRange>> ranges = ranges_to_dump(smaps);
  if (!ranges) return ranges.error();
  const Bytes head =
      core_head(call.word_size().value_or(WordSize::k64), request,
                read_part(open_now(call.proc("auxv"), O_RDONLY).fd, 0, kMaxAuxiliaryBytes), *ranges);

  const std::uint64_t library_path = call.argument(0) + offsetof(CoreRequest, library_path);
  std::uint64_t size = head.size();
  unwritten_.clear();
  for (const MemoryRange& range : *ranges) {
    if (range.blank) continue;
    if (library_path - range.address < range.size)
      file_->set_library_path_offset(size + library_path - range.address);
    unwritten_.push_back(range);
    size += range.size;
  }
  if (size > most_bytes) {
    return fail("it would take {} MiB, and sv_crash_disk is {}; raise that to allow more", (size >> 20) + 1,
                most_bytes >> 20);
  }
  file_->append(head);
  return kOk;
}

void CoreDumper::service() {
  if (!call_) return;
  if (unwritten_.empty() || !file_->is_sound()) return stop();
  MemoryRange& rest = unwritten_.front();
  Bytes piece(std::min(rest.size, kPiece));
  call_->read(rest.address, piece);  // What cannot be read, such as the part past a file's end, stays zero.
  file_->append(piece);
  rest.address += piece.size();
  rest.size -= piece.size();
  if (rest.size == 0) unwritten_.pop_front();
}

void CoreDumper::stop() {
  if (auto call = std::exchange(call_, std::nullopt)) call->finish(0);
  eventfd_t count = 0;
  eventfd_read(work_, &count);
}

void CoreDumper::process_has_ended() {
  was_asked_ = false;
  if (!busy()) return;
  file_->give_up(fail("the game process was killed before it was whole"));
  stop();
}

}  // namespace bulkhead
