// The imports for configstrings, memory, cvars and commands.
#include "gameproc/module/imports.h"

namespace bulkhead {
namespace imports {

Runtime* runtime = nullptr;

namespace {

void configstring(int index, const char* value) noexcept {
  if (!Configstrings::valid(index)) {
    return runtime->effects.warn(fmt::format("the mod set configstring {}, which does not exist", index));
  }
  const std::string_view text = text_or_empty(value);
  if (text.size() > Configstrings::capacity(index)) {
    runtime->effects.warn(
        fmt::format("configstring {} was cut to {} bytes", index, Configstrings::capacity(index)));
  }
  if (runtime->configstrings.set(index, text))
    runtime->effects.configstring(index, runtime->configstrings[index]);
}

void* tag_malloc(int size, int tag) noexcept {
  void* block = size >= 0 ? runtime->heap.allocate(size, tag) : nullptr;
  if (block == nullptr) runtime->raise("TagMalloc cannot give {} bytes", size);
  return block;
}

void tag_free(void* block) noexcept {
  const Block* known =
      runtime->rehearsing_after ? runtime->heap.block_at(reinterpret_cast<std::uintptr_t>(block)) : nullptr;
  if (known != nullptr && known->serial <= runtime->rehearsing_after) return;
  if (block != nullptr && !runtime->heap.free(block)) {
    runtime->effects.warn(
        "the mod passed TagFree a block that is already free, or did not come from TagMalloc");
  }
}

GameCvar* set_cvar(const char* name, const char* value, SetMode mode) noexcept {
  if (runtime->rehearsing_after && text_or_empty(name) != "g_features")
    return runtime->cvars.get(text_or_empty(name), value != nullptr ? value : "", 0);
  return runtime->cvars.set(text_or_empty(name), text_or_empty(value), mode);
}

// Only a server with a player of its own has a graph to draw on.
void debug_graph(float value, int colour) noexcept {
  if (runtime->on_main_thread() && runtime->cvars["dedicated"].integer() == 0)
    runtime->effects.graph(value, colour);
}

char* argv(int index) noexcept {
  static char none[1];
  none[0] = '\0';
  std::vector<std::string>& words = runtime->words.list;
  return static_cast<std::size_t>(index) < words.size() ? words[index].data() : none;
}

}  // namespace

int asset_index(int first, const char* name) noexcept {
  const std::string_view wanted = text_or_empty(name).substr(0, Configstrings::capacity(first));
  if (wanted.empty()) return 0;
  const int end = first == kCsModels ? kPlayerModel : kMaxAssets;
  for (int index = 1; index < end; index++) {
    const std::string_view known = runtime->configstrings[first + index];
    if (known.empty()) configstring(first + index, name);
    if (known.empty() || known == wanted) return index;
  }
  runtime->effects.warn(fmt::format("no room for {}: the level already has {} of its kind", wanted, end - 1));
  return 0;
}

}  // namespace imports

GameImport* bind_imports(Runtime& to) {
  using namespace imports;
  runtime = &to;

  static GameImport table{};
  add_world(table);
  add_messages(table);
  table.configstring = [](int index, const char* value) noexcept {
    if (!runtime->rehearsing_after) configstring(index, value);
  };
  table.modelindex = [](const char* name) noexcept { return asset_index(kCsModels, name); };
  table.soundindex = [](const char* name) noexcept { return asset_index(kCsSounds, name); };
  table.imageindex = [](const char* name) noexcept { return asset_index(kCsImages, name); };
  table.tag_malloc = tag_malloc;
  table.tag_free = tag_free;
  table.free_tags = [](int tag) noexcept {
    runtime->heap.free_all(tag, runtime->rehearsing_after.value_or(0));
  };
  table.cvar = [](const char* name, const char* value, int flags) noexcept {
    return runtime->cvars.get(text_or_empty(name), value, flags);
  };
  table.cvar_set = [](const char* name, const char* value) noexcept {
    return set_cvar(name, value, SetMode::kInGame);
  };
  table.cvar_forceset = [](const char* name, const char* value) noexcept {
    return set_cvar(name, value, SetMode::kForced);
  };
  table.argc = []() noexcept { return static_cast<int>(runtime->words.size()); };
  table.argv = argv;
  table.args = []() noexcept { return runtime->words.rest.data(); };
  table.add_command_string = [](const char* text) noexcept { runtime->effects.command(text_or_empty(text)); };
  table.debug_graph = debug_graph;
  return &table;
}

}  // namespace bulkhead
