#include "gameproc/csqc/space.h"

#include "shared/abi/contents.h"

namespace bulkhead::csqc {
namespace {

// Quake's numbers. Any other but 0 is a box.
constexpr int kSolidTrigger = 1, kSolidBsp = 4;

}  // namespace

Cell Space::owner_of(Cell entity) {
  const Cell owner = variables_(entity, Field::kOwner).cell();
  return entities_.is_free(owner) ? 0 : owner;
}

void Space::link(Cell entity) {
  const auto field = [&](Field which) { return variables_(entity, which); };
  const Vec3 origin = field(Field::kOrigin).vector(), mins = field(Field::kMins).vector(),
             maxs = field(Field::kMaxs).vector();
  field(Field::kAbsMin).set(origin + mins);
  field(Field::kAbsMax).set(origin + maxs);
  field(Field::kSize).set(maxs - mins);
  unlink(entity);
  const int solid = field(Field::kSolid).whole();
  if (solid == 0 || entity == 0 || entities_.is_free(entity)) return;

  Edict& edict = edict_of(entity) = {};
  if (solid == kSolidBsp &&
      known_.give_inline_model(edict, assets_.model_name(field(Field::kModelIndex).whole()))) {
    edict.s.angles = field(Field::kAngles).vector();
  } else {
    edict.solid = solid == kSolidTrigger ? Solid::kTrigger : Solid::kBox;
    edict.mins = mins;
    edict.maxs = maxs;
  }
  edict.inuse = 1;
  edict.s.origin = origin;
  if (const Cell owner = owner_of(entity); owner != 0) edict.owner = &edict_of(owner);
  known_.world().link(edict);
}

std::optional<Bounds> Space::bounds_of(std::string_view model) const {
  Edict edict{};
  return known_.give_inline_model(edict, model) ? std::optional(Bounds{edict.mins, edict.maxs})
                                                : std::nullopt;
}

Trace Space::trace(const Vec3& start, const Bounds& box, const Vec3& end, Cell mover, bool meets_bodies) {
  const Cell owner = owner_of(mover);
  Edict& passer = edict_of(mover);
  passer.owner = owner != 0 ? &edict_of(owner) : nullptr;
  const auto lend_twins_to = [&](Edict* holder) {
    for (const Cell entity : {mover, owner}) {
      const int twin = variables_(entity, Field::kEntityNumber).whole();
      if (twin > 0 && twin < kMaxEdicts) known_.edict(twin).owner = holder;
    }
  };
  lend_twins_to(&passer);
  const Trace trace = known_.world().trace(start, box.mins, box.maxs, end, &passer,
                                           meets_bodies ? kMaskSolid | kContentsMonster : kMaskSolid);
  lend_twins_to(nullptr);
  return trace;
}

Cell Space::entity_met(const Trace& trace) const {
  const int number = trace.ent != nullptr ? known_.number_of(*trace.ent) : 0;
  if (number >= kMaxEdicts) return number - kMaxEdicts;
  const auto twin = entities_.received.find(number);
  return twin != entities_.received.end() && !entities_.is_free(twin->second) ? twin->second : 0;
}

void Space::publish(const Trace& trace) {
  const int number = trace.ent != nullptr ? known_.number_of(*trace.ent) : 0;
  const int contents = contents_at(trace.endpos);
  variables_[Global::kTraceAllSolid].set(trace.allsolid != 0);
  variables_[Global::kTraceStartSolid].set(trace.startsolid != 0);
  variables_[Global::kTraceFraction].set(trace.fraction);
  variables_[Global::kTraceEnd].set(trace.endpos);
  variables_[Global::kTraceNormal].set(trace.plane.normal);
  variables_[Global::kTraceDistance].set(trace.plane.dist);
  variables_[Global::kTraceEntity].cell() = entity_met(trace);
  variables_[Global::kTraceNetworkEntity].set(number < kMaxEdicts ? number : 0);
  variables_[Global::kTraceInOpen].set((contents & (kMaskSolid | kMaskWater)) == 0);
  variables_[Global::kTraceInWater].set((contents & kMaskWater) != 0);
}

std::vector<Cell> Space::triggers_touching(Cell entity) {
  std::array<Edict*, 64> found;
  const int count =
      known_.world().box_edicts(variables_(entity, Field::kAbsMin).vector(),
                                variables_(entity, Field::kAbsMax).vector(), found, AreaType::kTriggers);
  std::vector<Cell> triggers;
  for (const Edict* edict : std::span(found).first(count))
    triggers.push_back(known_.number_of(*edict) - kMaxEdicts);
  return triggers;
}

}  // namespace bulkhead::csqc
