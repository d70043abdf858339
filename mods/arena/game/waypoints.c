// Where a player can walk, found by trying: from every start, a player's box steps to the eight neighbouring
// points of a grid, up stairs, off ledges and up lifts. It needs nothing from the map's author.
#include <string.h>

#include "arena.h"

enum {
  SPACING = 32,
  GRID = 8192 / SPACING,
  MAX_WAYPOINTS = 16384,
  DIRECTIONS = 8,
  STEP = 18,
  MAX_DROP = 300
};

// Waypoints count from 1, so that 0 means none.
typedef struct {
  vec3_t origin;
  short exits[2 * DIRECTIONS];  // Those from the top of a lift come second.
  short next_in_column;
} Waypoint;

typedef struct {
  int count;
  Waypoint points[MAX_WAYPOINTS + 1];
  short columns[GRID][GRID];
  short came_from[MAX_WAYPOINTS + 1], queue[MAX_WAYPOINTS];  // For searches.
} Graph;

static Graph* graph;

// Straight moves come first, so that routes do not zigzag.
static const int kSteps[DIRECTIONS][2] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                          {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

int waypoint_count(void) { return graph->count; }

const float* waypoint_origin(int waypoint) { return graph->points[waypoint].origin; }

static short* column_at(float x, float y) {
  return &graph->columns[(unsigned long)lroundf(x / SPACING) % GRID]
                        [(unsigned long)lroundf(y / SPACING) % GRID];
}

static short find_or_add(const vec3_t origin) {
  short* column = column_at(origin[0], origin[1]);
  for (short at = *column; at; at = graph->points[at].next_in_column) {
    if (fabsf(graph->points[at].origin[2] - origin[2]) < STEP) return at;
  }
  if (graph->count == MAX_WAYPOINTS) return 0;
  Waypoint* point = &graph->points[++graph->count];
  vec_copy(point->origin, origin);
  point->next_in_column = *column;
  return *column = (short)graph->count;
}

// Moves `at` as far as a player could go. The box is a little slim, so that a wall on a grid line does not
// stop it.
static trace_t slide(vec3_t at, float x, float y, float z) {
  static const vec3_t kMins = {-15.5f, -15.5f, -24}, kMaxs = {15.5f, 15.5f, 32};
  const vec3_t end = {x, y, z};
  const trace_t result = gi.trace(at, kMins, kMaxs, end, NULL, MASK_DEADSOLID);
  vec_copy(at, result.endpos);
  return result;
}

// Goes half the way twice, since stairs may have two steps between points of the grid.
static bool climb(vec3_t at, float x, float y) {
  for (int part = 2; part >= 1; --part) {
    slide(at, at[0], at[1], at[2] + STEP);
    if (slide(at, at[0] + (x - at[0]) / (float)part, at[1] + (y - at[1]) / (float)part, at[2]).fraction < 1)
      return false;
    slide(at, at[0], at[1], at[2] - STEP);
  }
  return true;
}

// The waypoint where a walk from `from` to (x, y) ends, if it ends well.
static short walk(const vec3_t from, float x, float y) {
  vec3_t at;
  vec_copy(at, from);
  if (slide(at, x, y, at[2]).fraction < 1) {
    vec_copy(at, from);
    if (!climb(at, x, y)) return 0;
  }
  const trace_t fall = slide(at, x, y, at[2] - MAX_DROP);
  const vec3_t feet = {x, y, at[2] - 23};
  if (fall.startsolid || fall.fraction == 1 || fall.plane.normal[2] < 0.7f) return 0;
  return gi.pointcontents(feet) & (CONTENTS_LAVA | CONTENTS_SLIME) ? 0 : find_or_add(at);
}

static void find_exits(const vec3_t from, short exits[DIRECTIONS]) {
  for (int i = 0; i < DIRECTIONS; ++i) {
    exits[i] =
        walk(from, from[0] + (float)(kSteps[i][0] * SPACING), from[1] + (float)(kSteps[i][1] * SPACING));
  }
}

// Whoever stands here sets off the lift, and can walk on from where it stops.
static void find_lift_exits(Waypoint* point, const Mover* lift) {
  const float* at = point->origin;
  for (int axis = 0; axis < 2; ++axis) {
    if (at[axis] + kPlayerMaxs[axis] < lift->zone_min[axis] ||
        at[axis] + kPlayerMins[axis] > lift->zone_max[axis])
      return;
  }
  if (fabsf(at[2] + kPlayerMins[2] - lift->zone_min[2]) > 2 * STEP) return;
  const vec3_t top = {at[0], at[1], lift->zone_min[2] - kPlayerMins[2] + lift->raised[2] - lift->rest[2]};
  find_exits(top, point->exits + DIRECTIONS);
}

void waypoints_build(void) {
  graph = gi.TagMalloc(sizeof(Graph), TAG_LEVEL);
  const Mover* lifts[MAX_EDICTS];
  int lift_count = 0;
  for (edict_t* ent = entity_after(NULL); ent; ent = entity_after(ent)) {
    const vec3_t from = {ent->s.origin[0], ent->s.origin[1], ent->s.origin[2] + 9};
    if (ent->is_start) walk(from, roundf(from[0] / SPACING) * SPACING, roundf(from[1] / SPACING) * SPACING);
    if (ent->mover.is_lift) lifts[lift_count++] = &ent->mover;
  }
  for (int i = 1; i <= graph->count; ++i) {
    find_exits(graph->points[i].origin, graph->points[i].exits);
    for (int lift = 0; lift < lift_count; ++lift) find_lift_exits(&graph->points[i], lifts[lift]);
  }
}

// Of the waypoints around a place, the nearest that is not out of reach above it.
static short nearest(const vec3_t place) {
  short best = 0;
  float best_distance = MAX_DROP;
  for (int x = -SPACING; x <= SPACING; x += SPACING) {
    for (int y = -SPACING; y <= SPACING; y += SPACING) {
      for (short at = *column_at(place[0] + (float)x, place[1] + (float)y); at;
           at = graph->points[at].next_in_column) {
        const float distance = vec_distance(place, waypoint_origin(at));
        if (distance >= best_distance || waypoint_origin(at)[2] > place[2] + 2 * STEP) continue;
        best = at;
        best_distance = distance;
      }
    }
  }
  return best;
}

// Breadth first. Afterwards, came_from leads from the goal back to the start, if there is a way.
static void search(short start, short goal) {
  memset(graph->came_from, 0, ((size_t)graph->count + 1) * sizeof(short));
  graph->came_from[start] = graph->queue[0] = start;
  for (int head = 0, tail = 1; head < tail && !graph->came_from[goal]; ++head) {
    const Waypoint* point = &graph->points[graph->queue[head]];
    for (int i = 0; i < COUNT_OF(point->exits); ++i) {
      if (!point->exits[i] || graph->came_from[point->exits[i]]) continue;
      graph->came_from[point->exits[i]] = graph->queue[head];
      graph->queue[tail++] = point->exits[i];
    }
  }
}

// A route that is too long is cut short.
int waypoints_route(const vec3_t from, const vec3_t to, int route[MAX_ROUTE]) {
  const short start = nearest(from), goal = nearest(to);
  if (!start || !goal) return 0;
  search(start, goal);
  if (!graph->came_from[goal]) return 0;
  int length = 1;
  for (short at = goal; at != start; at = graph->came_from[at]) ++length;
  for (int i = length - 1, at = goal; i >= 0; --i, at = graph->came_from[at]) {
    if (i < MAX_ROUTE) route[i] = at;
  }
  return length < MAX_ROUTE ? length : MAX_ROUTE;
}
