#pragma once

#include "gameproc/reload/survey.h"
#include "gameproc/reload/transfer.h"

namespace bulkhead {

// What the parts of a transfer share.
class Scene {
 public:
  Scene(const Handover& handover, std::vector<std::unique_ptr<Succession>> libraries);

  const Handover& handover;
  const std::vector<std::unique_ptr<Succession>> libraries;
  const std::vector<Block> old_blocks, new_blocks;  // By address.
  Survey survey;
  Moved moved;

  // Blocks of the new build's Init that the match already has, each with the place of the one that stays.
  std::map<Address, Address> twins;
  // The standard containers that the match has not touched, and which the new build's replace.
  std::set<Address> renewed;
  // The new build's variables in which its Init has put one of the descriptors that it opened.
  const std::set<Address> descriptor_places;

  // Null if the address is in none of the old build's libraries that are being replaced.
  Succession* library_at(Address address) const;
  // Whether a variable's bytes are as the old build's Init left them.
  bool unchanged(Address start, std::size_t size) const;
  // Whether a variable has no initialiser there.
  bool starts_as_zeros(Address start, std::size_t size) const;
  // Whether it leads to state: to anything but a library or a cvar.
  bool points_to_state(Address value) const;
  // Empty unless the address is in either build's memory.
  std::string_view text_at(Address address) const;

  // The first is kept. The work goes on regardless, since its result is thrown away.
  template <typename... Args>
  void refuse(fmt::format_string<Args...> format, Args&&... args) {
    if (!misfit_) misfit_ = fail(format, std::forward<Args>(args)...);
  }
  const std::optional<Error>& misfit() const { return misfit_; }

 private:
  std::vector<Segment> all_segments_;
  std::optional<Error> misfit_;
};

}  // namespace bulkhead
