#include "gameproc/module/runtime.h"

#include <cstdio>
#include <cstdlib>

#include "gameproc/autopsy/crash_note.h"
#include "gameproc/heap/allocations.h"

namespace bulkhead {

void Runtime::enter_level(std::unique_ptr<Map> map) {
  world_.reset();
  map_ = std::move(map);
  configstrings = {};
  message.truncate(0);
  reset_world();
}

void Runtime::reset_world() {
  world_ = std::make_unique<World>(map(), [this](std::string_view text) { effects.warn(text); });
  world_->set_edicts(edicts_);
}

const Map& Runtime::map() {
  if (!map_) raise("it asked about the world before a level was loaded");
  return *map_;
}

void Runtime::refresh_edicts() {
  if (exports == nullptr || max_clients == 0) return;
  const EdictArray now{exports->edicts, static_cast<std::size_t>(exports->edict_size), exports->max_edicts};
  if (now == edicts_ && now.first != nullptr) return;

  if (now.first == nullptr) raise("it has no edict array after Init");
  if (now.stride < sizeof(Edict) || now.stride > kMaxEdictSize || now.stride % alignof(Edict) != 0) {
    raise("its edict_size is {}, and must be a multiple of {} from {} to {}", exports->edict_size,
          alignof(Edict), sizeof(Edict), kMaxEdictSize);
  }
  if (now.capacity <= max_clients || now.capacity > kMostEdicts) {
    raise("its max_edicts is {}, and must be from {} to {}", now.capacity, max_clients + 1, kMostEdicts);
  }
  edicts_ = now;
  if (world_) world_->set_edicts(edicts_);
}

void Runtime::follow_edicts() {
  edicts_.first = exports->edicts;
  edicts_.stride = exports->edict_size;
  if (world_) world_->follow_edicts(edicts_.first, edicts_.stride);
  edicts_.capacity = 0;  // So that all of it is checked.
  refresh_edicts();
}

int Runtime::index_after_refresh(const Edict* edict, std::string_view import) {
  refresh_edicts();
  const int index = edicts_.index_of(edict);
  if (index < 0) effects.warn(fmt::format("the mod passed {} a pointer that is not to an edict", import));
  return index;
}

std::optional<ClientSlot> Runtime::slot_of(const Edict* edict, std::string_view import) {
  const int index = index_of(edict, import);
  if (index < 1 || index > max_clients) return std::nullopt;
  return static_cast<ClientSlot>(index - 1);
}

std::optional<std::string> Runtime::guard(const std::function<void()>& call) {
  const Noted the_mods;
  if (setjmp(way_out_) != 0) return error_;
  call();
  return std::nullopt;
}

void Runtime::leave() {
  write_crash_note();
  std::fflush(nullptr);  // The mod's own log may say more.
  if (on_main_thread()) std::longjmp(way_out_, 1);
  fmt::print(stderr, "error in one of the mod's threads: {}\n", error_);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace bulkhead
