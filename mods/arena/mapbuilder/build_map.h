// Compiles a short text into a complete Quake II map.
//
//   world message="Two rooms" ambient=20          # A comment. Later statements win over earlier ones.
//   texture pool warp trans66
//   room   -512 -256 0   -64 256 192  skin=brick bottom=tiles
//   room     64 -256 0   512 256 192
//   room    -64  -48 0    64  48 128              # The passage between them...
//   portal   -8  -48 0     8  48 128  targetname=gate
//   entity func_door angle=-1 target=gate {       # ...and its door, which is model *1.
//     box   -16  -48 0    16  48 128  skin=door
//   }
//   box     256  128 0   512 256  64  rise=+x     # A ramp.
//   water  -512 -256 0  -384 256  40  skin=pool
//   light  -288 0 150  400  colour=1,0.9,0.7
//   entity info_player_deathmatch origin="-288 0 24" angle=0
//
// The world starts as solid rock, so it cannot leak. Only the rock between rooms blocks visibility and parts
// areas; a box never does.
//
// Shapes take two opposite corners, `X Y Z X Y Z`, within 4000 units of the origin:
//   room                  hollows out the rock and every earlier box
//   box                   is solid
//   water, slime, lava    fill whatever air they cover
//   glass                 likewise; it stops movement and shots, but not light
//   clip, ladder          are invisible and stop players; a ladder can be climbed
//   portal                is an area portal. It must plug a passage. Portals count from 1, and each gets a
//                         func_areaportal entity, which takes the statement's options as keys.
// Options of the other shapes:
//   skin=T top=T bottom=T   textures; the last two default to the first, and that to "wall"
//   rise=+x|-x|+y|-y        makes a wedge whose top climbs that way (in a room, the floor climbs)
//   steps=N                 with rise, makes stairs
//   bevel=N                 cuts N units off the four upright edges
//   brace=+x|-x|+y|-y       makes a wedge whose underside climbs that way
//   round=x|y|z sides=8     makes a pipe or a column along that axis
//   arch=x|y                leaves what is above an arch that spans that axis; the underside takes `bottom`
//
// Other statements:
//   entity CLASS KEY=VALUE...   With a { block } of shapes it gets the next inline model, placed relative to
//                               its origin.
//   world KEY=VALUE...          Keys of worldspawn, except these, which are about light: ambient=LEVEL (0 to
//                               255); skylight=R,G,B, from the whole sky; bounce=R,G,B, the share that
//                               surfaces reflect; falloff=1, the power by which lamps fade to their radius.
//   light X Y Z RADIUS          Options: level=200 colour=R,G,B style=0, and aim=X,Y,Z for a spotlight. With
//                               no light of any kind, a map has no lightmaps.
//   sun X Y Z                   Lies in that direction, and shines through the sky. Takes level and colour.
//   texture NAME FLAG...        sky, warp, trans33, trans66, flowing, slick, nodraw, glow (always bright),
//                               aligned (starts at the corner of each later shape), sideways (rows run down).
//   turn 2|4 { ... }            Repeats the block, turned about the Z axis, with its entities and lights.
//   group NAME { ... }          Names a block, for `place`.
//   place NAME X Y Z            Puts a group's origin there. Options: facing=+x, which is where its +X
//                               points, and count=1 step=X,Y,Z for a row.
#pragma once

#include <string_view>

#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

struct MapOptions {
  bool extended = false;  // QBSP, with 32-bit indexes, in place of IBSP 38.
};

// The same source always gives the same bytes. An error starts with the line: "line 7: ...".
Result<Bytes> build_map(std::string_view source, MapOptions options = {});

}  // namespace bulkhead
