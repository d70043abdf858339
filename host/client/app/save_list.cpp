#include "host/client/app/save_list.h"

#include <map>

#include "host/core/files/disk.h"
#include "host/server/saves/save_folder.h"

namespace bulkhead {

std::vector<ListedSave> saves_of_all_games(const GameFiles& files) {
  std::multimap<std::int64_t, ListedSave, std::greater<>> by_time;
  for (const std::string& game : names_in(files.folders().homedir)) {
    for (const auto& [name, label] :
         SaveFolder({files.folders().basedir, files.folders().homedir, game}).list()) {
      by_time.emplace(
          label ? label->time : 0,
          label ? ListedSave{game, name, place_of(*label), time_of(*label), label->autosave, label->slots > 1}
                : ListedSave{game, name, "A file that cannot be read"});
    }
  }
  std::vector<ListedSave> saves;
  for (auto& [time, save] : by_time) saves.push_back(std::move(save));
  return saves;
}

}  // namespace bulkhead
