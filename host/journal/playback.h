#pragma once

#include "host/journal/event_journal.h"

namespace bulkhead {

// Turns `beginning` into the recorded one, as a dry run in the folder NAME.playback beside the journal. A
// basedir or a homedir on this command line stands in for the recorded one. `speed` is 1 for real time, or 0
// for the most.
Result<std::unique_ptr<EventJournal>> start_playback(EventLoop& loop, Log& log,
                                                     const std::filesystem::path& path, double speed,
                                                     Beginning& beginning);

}  // namespace bulkhead
