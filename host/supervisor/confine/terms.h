// The terms on which a mod runs: how much it may use, and what it may reach besides its own files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "shared/base/bytes.h"

namespace bulkhead {

struct Limits {
  std::uint64_t memory = 512 << 20;  // sv_game_memory, which is in MiB.
  int threads = 16;                  // sv_game_threads; the first thread counts.
  int descriptors = 64;              // sv_game_descriptors
  int idle_cpu_percent = 10;         // sv_game_idle_cpu: the share of one core between calls.
  std::uint64_t disk = 256 << 20;    // sv_game_disk, which is in MiB.
  int files = 10000;                 // sv_game_files
  bool caps_address_space = true;    // Otherwise only the pages in use count as memory.
};

// In sv_game_allow, net:HOST:PORT.
struct NetworkGrant {
  std::string host;  // A name or an address.
  std::uint16_t port = 0;
};

// In sv_game_allow, read:/abs/path or write:/abs/path.
struct FolderGrant {
  std::filesystem::path path;
  bool writable = false;
  std::filesystem::path stand_in{};  // If it is set, writes land there, and the folder itself is only read.
};

// Where a mod's writes go.
struct OwnPlace {
  std::filesystem::path folder{};  // In the place of moddata, if it is set.
  bool shows_mod_data = false;     // What is in moddata can then still be read.
};

struct Terms {
  Limits limits{};
  std::vector<NetworkGrant> network{};
  std::vector<FolderGrant> folders{};
  bool extra_layers = true;  // Namespaces and Landlock, where the kernel offers them.
  std::string sanitizer{};   // The runtime to start with, if any. See sanitizer.h.
};

// Gives a file by its name in the game, or none.
using AssetReader = std::function<std::optional<Bytes>(const std::string& name)>;

struct CoreTerms {
  std::filesystem::path folder;
  std::uint64_t most_bytes = 0;
};

// Asked as a process dies. With no answer, or no function, it leaves no core dump.
using CorePolicy = std::function<std::optional<CoreTerms>()>;

// Why a process stands still through no doing of the mod's. Such time is not held against it.
struct Holdup {
  int debugger = 0;  // The process that traces it. A mod can neither trace nor ask to be traced.
  bool core_dump = false;
};

// How much of each limit is in use.
struct Usage {
  std::uint64_t memory = 0;
  std::uint64_t disk = 0;
  int threads = 0;
  int descriptors = 0;
  int files = 0;
  double idle_cpu_percent = 0;
};

}  // namespace bulkhead
