// A mod in C++ whose author forgot extern "C".
struct game_import_t;  // NOLINT(readability-identifier-naming)

__attribute__((visibility("default"))) void* GetGameAPI(game_import_t*) { return nullptr; }
