// The SDK and the engine describe the same memory, each in its own language.
#include <gtest/gtest.h>

#include <cstddef>

#include "bulkhead/game.h"
#include "shared/abi/physics.h"

namespace bulkhead {
namespace {

#define EXPECT_FIELD(sdk_field, engine_field)                            \
  EXPECT_EQ(std::pair(offsetof(Sdk, sdk_field), sizeof(Sdk::sdk_field)), \
            std::pair(offsetof(Engine, engine_field), sizeof(Engine::engine_field)))
#define EXPECT_SAME(field) EXPECT_FIELD(field, field)

// NOLINTBEGIN(bugprone-sizeof-expression)

TEST(Sdk, EdictMatchesTheEngine) {
  using Sdk = edict_t;
  using Engine = Edict;
  EXPECT_EQ(sizeof(Sdk), sizeof(Engine));
  EXPECT_SAME(s.origin);
  EXPECT_SAME(s.angles);
  EXPECT_SAME(s.old_origin);
  EXPECT_SAME(s.frame);
  EXPECT_SAME(s.skinnum);
  EXPECT_SAME(s.effects);
  EXPECT_SAME(s.renderfx);
  EXPECT_SAME(s.solid);
  EXPECT_SAME(s.sound);
  EXPECT_SAME(s.event);
  EXPECT_SAME(client);
  EXPECT_SAME(inuse);
  EXPECT_SAME(linkcount);
  EXPECT_FIELD(area.prev, area_prev);
  EXPECT_FIELD(clusternums, placement.clusternums);
  EXPECT_FIELD(areanum2, placement.areanum2);
  EXPECT_SAME(svflags);
  EXPECT_SAME(mins);
  EXPECT_SAME(absmin);
  EXPECT_SAME(size);
  EXPECT_SAME(solid);
  EXPECT_SAME(owner);
}

TEST(Sdk, ClientMatchesTheEngine) {
  using Sdk = gclient_t;
  using Engine = GameClient;
  EXPECT_EQ(sizeof(Sdk), sizeof(Engine));
  EXPECT_SAME(ps.pmove.origin);
  EXPECT_SAME(ps.pmove.velocity);
  EXPECT_FIELD(ps.pmove.pm_flags, ps.pmove.flags);
  EXPECT_SAME(ps.pmove.gravity);
  EXPECT_SAME(ps.pmove.delta_angles);
  EXPECT_SAME(ps.viewoffset);
  EXPECT_SAME(ps.kick_angles);
  EXPECT_SAME(ps.gunangles);
  EXPECT_SAME(ps.gunindex);
  EXPECT_SAME(ps.blend);
  EXPECT_SAME(ps.rdflags);
  EXPECT_SAME(ps.stats);
  EXPECT_SAME(ping);
  EXPECT_FIELD(clientNum, client_num);
}

TEST(Sdk, TraceMatchesTheEngine) {
  using Sdk = trace_t;
  using Engine = Trace;
  EXPECT_EQ(sizeof(Sdk), sizeof(Engine));
  EXPECT_EQ(sizeof(csurface_t), sizeof(Surface));
  EXPECT_SAME(startsolid);
  EXPECT_SAME(fraction);
  EXPECT_SAME(endpos);
  EXPECT_SAME(plane.dist);
  EXPECT_SAME(surface);
  EXPECT_SAME(contents);
  EXPECT_SAME(ent);
}

TEST(Sdk, PmoveMatchesTheEngine) {
  using Sdk = pmove_t;
  using Engine = Pmove;
  EXPECT_EQ(sizeof(Sdk), sizeof(Engine));
  EXPECT_SAME(cmd.angles);
  EXPECT_FIELD(cmd.upmove, cmd.up);
  EXPECT_SAME(cmd.lightlevel);
  EXPECT_SAME(snapinitial);
  EXPECT_SAME(touchents);
  EXPECT_SAME(viewheight);
  EXPECT_SAME(groundentity);
  EXPECT_SAME(waterlevel);
  EXPECT_SAME(trace);
  EXPECT_SAME(pointcontents);
}

// NOLINTEND(bugprone-sizeof-expression)

TEST(Sdk, TablesHoldEveryCall) {
  EXPECT_EQ(sizeof(game_import_t), 44 * sizeof(void*));
  EXPECT_EQ(offsetof(game_export_t, edicts) - offsetof(game_export_t, Init), 15 * sizeof(void*));
  EXPECT_EQ(MAX_CONFIGSTRINGS, 2080);
}

}  // namespace
}  // namespace bulkhead
