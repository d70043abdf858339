// The descriptors that a confined process starts with. Its stdout and stderr are one pipe to the host.
#pragma once

#include <string_view>

namespace bulkhead {

// A socket for the greetings, in the place of stdin. The process then puts /dev/null there.
inline constexpr int kLaunchDescriptor = 0;

// Where the descriptors that the host chose to pass begin.
inline constexpr int kFirstPassedDescriptor = 3;

// What a game process is passed: the socket for RPC, and the shared region.
inline constexpr int kChannelDescriptor = kFirstPassedDescriptor;
inline constexpr int kRegionDescriptor = kFirstPassedDescriptor + 1;

// With this argument it runs a client module, and is passed only the socket.
inline constexpr std::string_view kClientModuleFlag = "--client-module";

}  // namespace bulkhead
