#include "host/server/match/match.h"

namespace bulkhead {

const SearchPath& Match::files() {
  if (!files_ ||
      (phase == Phase::kStopped && files_->folders().game != services_.settings.next_folders().game)) {
    files_ = index_next_files();
  }
  return *files_;
}

std::shared_ptr<const SearchPath> Match::index_next_files() const {
  return std::make_shared<const SearchPath>(services_.settings.next_folders(),
                                            [&](std::string_view text) { services_.log.warn_once(text); });
}

void Match::tell(Input input) {
  if (game) game->queue(std::move(input));
}

void Match::ask(Input input) {
  tell(std::move(input));
  has_question_ = true;
}

void Match::send_step(const Cvar& timeout) {
  has_question_ = false;
  if (game->has_queued())
    game->send(services_.cvars.share_changes(), services_.now, Settings::milliseconds(timeout));
}

void Match::read_snapshot() {
  game->read_snapshot(level->snapshot, features, static_cast<int>(level->snapshot.players.size()));
}

}  // namespace bulkhead
