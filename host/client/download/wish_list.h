#pragma once

#include <deque>
#include <set>
#include <string>
#include <vector>

#include "host/client/download/download_settings.h"
#include "host/client/download/needs.h"

namespace bulkhead {

class GameFiles;

// Works out, a little at a time, which of a level's files are missing and may be fetched. It lasts for one
// visit to a server.
class WishList {
 public:
  WishList(const DownloadSettings& settings, const GameFiles& files) : settings_(settings), files_(files) {}

  void begin_level(const Configstrings& level);
  // Leaves out what this level has named before, and what may not be downloaded.
  void add(std::vector<Need> needs);
  // The file has come or has been refused, and will not be wished for again. It is looked into if it is
  // there.
  void settle(Need need);
  // An archive has come that may hold it.
  void look_again(Need need) { unexamined_.push_back(std::move(need)); }
  void clear();

  // Takes a frame's share of the list, and returns what is missing of that.
  std::vector<Need> examine_some();
  bool empty() const { return unexamined_.empty(); }

 private:
  bool is_there(const Need& need) const;
  // Returns whether that took reading the file.
  bool look_into(const Need& need);
  std::string key_of(const Need& need) const;

  const DownloadSettings& settings_;
  const GameFiles& files_;
  Configstrings level_;
  std::deque<Need> unexamined_;
  std::set<std::string> named_, settled_;
};

}  // namespace bulkhead
