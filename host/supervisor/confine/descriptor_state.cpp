#include "host/supervisor/confine/descriptor_state.h"

#include <fmt/core.h>
#include <sys/xattr.h>

#include <fstream>
#include <sstream>

#include "shared/base/text.h"

namespace bulkhead {

std::optional<DescriptorState> state_of(const Call& call, int fd) {
  std::ifstream info(call.proc(fmt::format("fdinfo/{}", fd)));
  DescriptorState state;
  std::string text;
  if (!(info >> text >> state.position >> text >> std::oct >> state.flags)) return std::nullopt;
  while (std::getline(info, text)) {
    // lock: 1: POSIX ADVISORY READ 1234 fe:00:5678 100 EOF
    std::istringstream words(text);
    std::string label, kind, access, last, unused;
    std::int64_t first = 0;
    if (!(words >> label >> unused >> kind >> unused >> access >> unused >> unused >> first >> last) ||
        label != "lock:")
      continue;
    const std::optional<std::int64_t> end = parse_number<std::int64_t>(last);
    state.locks.push_back({first, end ? *end - first + 1 : 0, fd, kind == "FLOCK", access == "WRITE"});
  }
  return state;
}

std::string protocol_of(const Call& call, int fd) {
  std::array<char, 32> name{};
  getxattr(call.descriptor(fd).c_str(), "system.sockprotoname", name.data(), name.size() - 1);
  return name.data();
}

}  // namespace bulkhead
