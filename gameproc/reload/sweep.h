#pragma once

#include <cstdio>

#include "gameproc/reload/scene.h"

namespace bulkhead {

// The new build's Init has made blocks and opened files, and most of them only duplicate the match's. This
// frees and closes those that no variable holds after the merge.
class Sweeper {
 public:
  // Before the merge, while the new build's variables still lead to them.
  explicit Sweeper(Scene& scene);

  // Also turns pointers to a twin to the block that stays.
  void finish();

 private:
  using Found = std::set<const Block*>;

  void note_new_pointers();
  void trace(Address start, std::size_t size, Found& found);
  void trace_variables(Found& found);
  std::vector<std::FILE*> close_descriptors(const Found& held);

  Scene& scene_;
  std::vector<Block> blocks_;
  std::map<Address, std::FILE*> streams_;
  std::set<Address> suspects_;
  // What the new build held of its blocks before the merge. Any other word that lies in a twin is a number.
  std::set<Address> new_pointers_;
};

}  // namespace bulkhead
