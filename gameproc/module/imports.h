// The 44 functions that a mod is given. The ABI passes them no context, so they share the one global of the
// project.
#pragma once

#include "gameproc/module/runtime.h"

namespace bulkhead {

// The table is writable and lasts as long as the process: wrappers such as q2admin patch it.
GameImport* bind_imports(Runtime& runtime);

namespace imports {

extern Runtime* runtime;

void add_world(GameImport& table);     // Collision, linking, visibility and movement.
void add_messages(GameImport& table);  // Prints, sounds and messages to clients.

// Finds or registers a model, sound or image. `first` is the configstring of index 0.
int asset_index(int first, const char* name) noexcept;

inline std::string_view text_or_empty(const char* text) { return text != nullptr ? text : ""; }

}  // namespace imports
}  // namespace bulkhead
