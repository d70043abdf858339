#include "gameproc/module/lineage.h"

#include <cstdlib>

#include "gameproc/heap/allocations.h"
#include "gameproc/module/imports.h"
#include "gameproc/module/rehearsal.h"
#include "gameproc/reload/transfer.h"

namespace bulkhead {

using Refusal = Lineage::Refusal;

std::optional<Refusal> Lineage::load(const std::string& path, Placer placer, std::uint32_t seed) {
  std::srand(seed_ = seed);  // Most mods leave that to the engine.
  Result<std::unique_ptr<LoadedBuild>> opened = LoadedBuild::open(path, std::move(placer), false);
  if (!opened) return Refusal{opened.error().message};
  build_ = std::move(*opened);
  runtime_.exports = build_->entry_point()(bind_imports(runtime_));
  const Status usable = check_exports(runtime_.exports);
  return usable ? std::nullopt : std::optional(Refusal{usable.error().message});
}

void Lineage::init() {
  runtime_.exports->init();
  build_->take_baseline(0);
  last_of_first_init_ = last_serial();
  times_.assign(clock_.readings.begin(),
                clock_.readings.begin() + std::min<std::uint64_t>(clock_.count, clock_.readings.size()));
}

std::optional<Refusal> Lineage::reload(const std::string& path, Placer placer) {
  if (const Status alone = build_->check_replaceable(); !alone) return Refusal{alone.error().message, true};
  Rehearsal rehearsal(runtime_, seed_, times_);
  runtime_.custom.forget_fields();
  Result<std::unique_ptr<LoadedBuild>> opened = LoadedBuild::open(path, std::move(placer), true);
  if (!opened) return Refusal{opened.error().message};
  next_ = std::move(*opened);
  const GameExport* fresh = next_->entry_point()(bind_imports(runtime_));
  if (const Status usable = check_exports(fresh); !usable) return Refusal{usable.error().message};
  for (Image& image : next_->images()) {
    if (!image.file().is_whole())
      return Refusal{fmt::format("opens {}, which is cut short; copy or build it again", image.path())};
  }
  fresh->init();
  next_->take_baseline(*runtime_.rehearsing_after);

  if (std::optional<Refusal> misfit = move_to_next(*fresh, rehearsal)) return misfit;
  std::exchange(build_, std::move(next_))->retire();
  return std::nullopt;
}

// The second edict tells whether the array has really been laid out for the new size.
std::optional<Refusal> Lineage::move_to_next(const GameExport& fresh, Rehearsal& rehearsal) {
  const EdictArray edicts = runtime_.edicts();
  const int stride = fresh.edict_size;
  const auto at = [](const void* pointer) { return EnginePointer{reinterpret_cast<Address>(pointer)}; };
  std::array pointers{at(runtime_.exports), at(&edicts[0]), at(&edicts[1]), at(rehearsal.chance())};
  const auto& [exports, first, second, chance] = pointers;
  const auto is_cvar = [&](Address address) {
    return runtime_.cvars.is_cvar(reinterpret_cast<void*>(address));
  };
  const Result<Moved> moved = transfer({*build_, *next_, runtime_.heap, last_of_first_init_,
                                        *runtime_.rehearsing_after, rehearsal.new_descriptors(), is_cvar},
                                       pointers);
  if (!moved) return Refusal{moved.error().message, true};
  if (second.address - first.address != static_cast<Address>(stride)) {
    return Refusal{
        fmt::format("edict_size was {} and is now {}, and the debug information does not describe the "
                    "edicts; build with -g",
                    edicts.stride, stride),
        true};
  }
  runtime_.exports = reinterpret_cast<GameExport*>(exports.address);
  runtime_.exports->edict_size = stride;
  if (reinterpret_cast<Address>(runtime_.exports->edicts) != first.address)
    return Refusal{"the new build keeps its edicts elsewhere than the running one", true};
  if (runtime_.exports->max_edicts > edicts.capacity &&
      first.room / stride < static_cast<std::size_t>(runtime_.exports->max_edicts))
    return Refusal{fmt::format("max_edicts is now {}, and the array that is in use cannot grow",
                               runtime_.exports->max_edicts),
                   true};
  rehearsal.chance() = reinterpret_cast<char*>(chance.address);
  runtime_.follow_edicts();
  runtime_.effects.reloaded(*moved);
  return std::nullopt;
}

}  // namespace bulkhead
