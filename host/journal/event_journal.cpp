#include "host/journal/event_journal.h"

#include "host/journal/journal_settings.h"
#include "host/journal/playback.h"
#include "host/journal/recording.h"

namespace bulkhead {
namespace {

std::filesystem::path path_of(const JournalSettings& settings, const Beginning& beginning) {
  std::filesystem::path path = !settings.file.value.empty()
                                   ? locate(settings.file.value, beginning.places)
                                   : homedir_of(beginning.line, beginning.places) /
                                         (beginning.program == Program::kServer ? "server" : "client");
  if (path.extension() != kEventJournalEnding) path += kEventJournalEnding;
  return path;
}

}  // namespace

Result<std::unique_ptr<EventJournal>> EventJournal::open(EventLoop& loop, Log& log, Beginning& beginning) {
  CvarTable cvars;
  const JournalSettings settings(cvars);
  for (const auto& [name, value] : beginning.line.settings) {
    if (const Status set = cvars.find_typed(name) != nullptr ? cvars.set_and_pin(name, value) : kOk; !set)
      return set.error();
  }
  if (!settings.mode.is_on()) return std::make_unique<EventJournal>(loop);

  const std::filesystem::path path = path_of(settings, beginning);
  Result<std::unique_ptr<EventJournal>> journal =
      settings.mode.integer() == 1
          ? start_recording(loop, log, path, static_cast<std::uint64_t>(settings.limit.integer()) << 20,
                            beginning)
          : start_playback(loop, log, path, settings.speed.number(), beginning);
  if (journal) loop.set_tape(**journal);
  return journal;
}

}  // namespace bulkhead
