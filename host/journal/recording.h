#pragma once

#include "host/journal/event_journal.h"

namespace bulkhead {

// Each event is in the file before it is handled, so the journal of a program that crashes ends with the
// cause. A journal that is at `path` already becomes NAME.old.journal.
Result<std::unique_ptr<EventJournal>> start_recording(EventLoop& loop, Log& log,
                                                      const std::filesystem::path& path,
                                                      std::uint64_t most_bytes, const Beginning& beginning);

}  // namespace bulkhead
