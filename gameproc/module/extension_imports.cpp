// The tables of mods/sdk/include/bulkhead/extensions.h. A mod finds them by a weak symbol, so API 3 is as it
// was.
#include "gameproc/module/imports.h"
#include "shared/base/text.h"

namespace bulkhead::imports {
namespace {

using Holder = CustomSender::Holder;

// What a mod said later would be lost in a reload, which runs only Init again.
template <typename Act>
int while_starting(std::string_view function, const Act& act) {
  const bool is_starting = runtime->max_clients == 0 || runtime->rehearsing_after;
  const Status done = is_starting ? act() : fail("it may be called only in Init");
  if (!done) runtime->effects.warn(fmt::format("{} was ignored: {}", function, done.error().message));
  return done ? 1 : 0;
}

int set_entity_fields(int send_entity, int version) noexcept {
  return while_starting("SetEntityFields",
                        [&] { return runtime->custom.set_entity_fields(send_entity, version); });
}

template <Holder kHolder>
int add_stat(int index, CustomSender::StatType type, int offset) noexcept {
  return while_starting(kHolder == Holder::kEdict ? "AddStat" : "AddClientStat",
                        [&] { return runtime->custom.add_stat(index, type, kHolder, offset); });
}

int has_module(const Edict* player) noexcept {
  const std::optional<ClientSlot> slot = runtime->slot_of(player, "HasModule");
  return slot && runtime->custom.is_viewer(*slot) ? 1 : 0;
}

void get_frame_times(FrameTimes* times) noexcept { *times = runtime->frame_timer.times(); }

constexpr struct {
  decltype(&set_entity_fields) fields = set_entity_fields;
  decltype(&add_stat<Holder::kEdict>) edict_stat = add_stat<Holder::kEdict>,
                                      client_stat = add_stat<Holder::kClient>;
  decltype(&has_module) module = has_module;
} kCsqcTable;

constexpr struct { decltype(&get_frame_times) times = get_frame_times; } kTimescaleTable;

}  // namespace

extern "C" [[gnu::visibility("default")]] const void* bulkhead_get_extension(const char* name) noexcept {
  if (runtime == nullptr) return nullptr;  // A constructor asks, or a client module.
  if (equal_ignoring_case(text_or_empty(name), "EXT_CSQC")) return &kCsqcTable;
  if (!equal_ignoring_case(text_or_empty(name), "TIMESCALE")) return nullptr;
  runtime->frame_timer.start();
  return &kTimescaleTable;
}

}  // namespace bulkhead::imports
