#pragma once

#include <map>

#include "gameproc/csqc/report.h"
#include "shared/protocol/configstrings.h"

namespace bulkhead::csqc {

// The models and pictures that a module has named. The client hears of each once, and then only of its
// number.
class Assets {
 public:
  struct Picture {
    std::string file;
    std::uint32_t number;
    bool is_cached = false;
    std::optional<Vec3> size{};
  };

  Assets(const Configstrings& strings, Report& report) : strings_(strings), report_(report) {}

  // The server's number if it has one, and otherwise a negative one. 0 for no name.
  int model_index(std::string_view name);
  // Empty if there is none.
  std::string_view model_name(int index) const;
  bool has_model(int index) const { return index == kPlayerModel || !model_name(index).empty(); }

  // It is cached from then on.
  Picture& picture(std::string_view name);
  // Null if it has never been named.
  Picture* known_picture(std::string_view name);

 private:
  const Configstrings& strings_;
  Report& report_;
  std::vector<std::string> models_;
  std::map<std::string, Picture, std::less<>> pictures_;
};

}  // namespace bulkhead::csqc
