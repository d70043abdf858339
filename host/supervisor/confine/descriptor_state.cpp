#include "host/supervisor/confine/descriptor_state.h"

#include <fmt/core.h>
#include <sys/xattr.h>

#include <fstream>
#include <sstream>

#include "shared/base/text.h"

#include "host/core/files/disk.h"
#include "ipc/launch/descriptors.h"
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

std::vector<std::pair<int, DescriptorState>> descriptors_of(const Call& call) {
  std::vector<std::pair<int, DescriptorState>> all;
  for (const std::string& name : names_in(call.proc("fd"))) {
    const int fd = parse_number<int>(name).value_or(0);
    if (auto state = fd > kRegionDescriptor ? state_of(call, fd) : std::nullopt)
      all.emplace_back(fd, std::move(*state));
  }
  return all;
}

int tell_locks(Call& call, std::span<const HeldLock> locks) {
  return call.write(call.argument(0),
                    {reinterpret_cast<const std::uint8_t*>(locks.data()), locks.size_bytes()});
}

}  // namespace bulkhead
