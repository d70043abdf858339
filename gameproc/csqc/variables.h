// The globals and fields that the engine reads and writes. QuakeC declares those that it wants, in any order.
// A native module has them all, in this order, which <bulkhead/cgame.h> repeats; so they are only added to.
#pragma once

#include "gameproc/quakec/memory.h"
#include "gameproc/quakec/progs.h"
#include "shared/math/bounds.h"
#include "shared/math/truncate.h"

namespace bulkhead::csqc {

using quakec::Cell;
using quakec::trap;

// clang-format off
enum class Global {
  kSelf, kOther, kWorld, kTime, kFrameTime, kOrgFrameTime, kCpuFrameTime, kServerTime,
  kLocalEntity, kLocalSlot, kMaxClients, kClientMove, kServerMove, kMapName, kForward, kUp, kRight,
  kTraceAllSolid, kTraceStartSolid, kTraceFraction, kTraceEnd, kTraceNormal, kTraceDistance, kTraceEntity,
  kTraceInOpen, kTraceInWater, kTraceNetworkEntity,
  kMoveOrigin, kMoveVelocity, kMoveMins, kMoveMaxs, kMoveType, kMoveFlags, kMoveTime, kMoveGravity,
  kInputSeconds, kInputAngles, kInputWishes, kInputButtons,
};

enum class Field {
  kModelIndex, kAbsMin, kAbsMax, kEntityNumber, kDrawMask, kPredraw, kRenderFlags, kMoveType, kSolid,
  kOrigin, kOldOrigin, kVelocity, kAngles, kSpin, kClassName, kModel, kFrame, kSkin, kMins, kMaxs, kSize,
  kTouch, kUse, kThink, kBlocked, kNextThink, kChain, kEnemy, kFlags, kColourMap, kOwner,
  kAlpha, kOldFrame, kOldShare, kIdealYaw, kYawSpeed, kGoal,
};
// clang-format on

struct Declaration {
  std::string_view name;
  quakec::Type type;
};

// In the order of the two enums.
std::span<const Declaration> global_declarations();
std::span<const Declaration> field_declarations();

// One global, field or argument.
struct Variable {
  Cell* cells;

  Cell& cell() const { return *cells; }
  float number() const { return quakec::number_in(*cells); }
  int whole() const { return truncate_to_int(number()); }
  Vec3 vector() const { return quakec::vector_in(cells); }

  void set(double number) const { *cells = quakec::cell_of(static_cast<float>(number)); }
  void set(const Vec3& vector) const { quakec::store(cells, vector); }
};

class Variables {
 public:
  // Those that the program lacks get cells after its own. The error names one of the wrong type.
  static Result<Variables> of(const quakec::Progs& progs);

  Variable operator[](Global global) { return {memory.globals() + globals_[static_cast<int>(global)]}; }
  Variable operator()(Cell entity, Field field) {
    return {memory.entity(entity) + fields_[static_cast<int>(field)]};
  }
  Bounds box_of(Cell entity) {
    return {(*this)(entity, Field::kMins).vector(), (*this)(entity, Field::kMaxs).vector()};
  }
  Vec3 centre_of(Cell entity) {
    const Bounds box = box_of(entity).moved((*this)(entity, Field::kOrigin).vector());
    return lerp(box.mins, box.maxs, 0.5F);
  }
  Variable argument(int index) { return {memory.globals() + quakec::kFirstArgument + 3 * index}; }
  Variable result() { return {memory.globals() + quakec::kReturn}; }

  quakec::Memory memory;

 private:
  Variables(quakec::Memory cells, std::vector<Cell> globals, std::vector<Cell> fields)
      : memory(std::move(cells)), globals_(std::move(globals)), fields_(std::move(fields)) {}

  std::vector<Cell> globals_, fields_;  // Where each is.
};

}  // namespace bulkhead::csqc
