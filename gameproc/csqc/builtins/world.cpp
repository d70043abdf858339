// Traces and contents.
#include "gameproc/csqc/builtins.h"
#include "shared/abi/contents.h"

namespace bulkhead::csqc {
namespace {

constexpr int kMoveNoMonsters = 1;

void trace_line(Module& module, Call call) {
  module.space.publish(module.space.trace(call.vector(0), {}, call.vector(1), call.entity(3),
                                          call.whole(2) != kMoveNoMonsters));
}

void trace_box(Module& module, Call call) {
  module.space.publish(module.space.trace(call.vector(0), {call.vector(1), call.vector(2)}, call.vector(3),
                                          call.entity(5), call.whole(4) != kMoveNoMonsters));
}

// As Quake numbers them.
void point_contents(Module& module, Call call) {
  constexpr std::pair<int, int> kContents[] = {
      {kMaskSolid, -2}, {kContentsLava, -5}, {kContentsSlime, -4}, {kContentsWater, -3}};
  const int contents = module.space.contents_at(call.vector(0));
  const auto* const found =
      std::ranges::find_if(kContents, [&](const auto& kind) { return (contents & kind.first) != 0; });
  call.give(found != std::end(kContents) ? found->second : -1);
}

constexpr Builtin kWorldBuiltins[] = {
    {16, "traceline", "-:vvfe", trace_line, Builtin::kSlow},
    {41, "pointcontents", "f:v", point_contents, Builtin::kSlow},
    {90, "tracebox", "-:vvvvfe", trace_box, Builtin::kSlow},
};

}  // namespace

Builtins world_builtins() { return kWorldBuiltins; }

}  // namespace bulkhead::csqc
