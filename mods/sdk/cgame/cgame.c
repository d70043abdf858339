// A native client module for any mod: the engine's own view and status bar, and the player's speed beneath
// the crosshair. The command `speedometer` hides it and shows it.
#include <bulkhead/cgame.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

// A vector, and a float where a vector is taken.
#define VECTOR(x, y, z) ((intptr_t)(const float[3]){(x), (y), (z)})
#define ON VECTOR(1, 0, 0)

static cg_syscall_t engine;
static cg_globals_t* globals;
static bool is_shown = true;

static void draw_engines_view(void) {
  engine(CG_CLEARSCENE);
  engine(CG_SETPROPERTY, cg_float(VF_DRAWENGINESBAR), ON, (intptr_t)0);
  engine(CG_SETPROPERTY, cg_float(VF_DRAWCROSSHAIR), ON, (intptr_t)0);
  engine(CG_ADDENTITIES, cg_float(CG_MASK_ENGINE | CG_MASK_WEAPON));
  engine(CG_RENDERSCENE);
}

// The server's word on the player, and then every move that it has yet to run.
static float predicted_speed(void) {
  for (int move = (int)globals->servercommandframe + 1; move <= (int)globals->clientcommandframe; ++move) {
    if (cg_number(engine(CG_GETINPUTSTATE, cg_float((float)move))) != 0) engine(CG_RUNPLAYERPHYSICS);
  }
  return hypotf(globals->pmove_vel[0], globals->pmove_vel[1]);
}

static void draw_speed(float width, float height) {
  char text[16];
  const int letters = snprintf(text, sizeof text, "%.0f", predicted_speed());
  engine(CG_DRAWSTRING, VECTOR(width / 2 - 4 * (float)letters, height / 2 + 32, 0), (intptr_t)text,
         VECTOR(8, 8, 0), VECTOR(0.4f, 1, 0.4f), cg_float(1));
}

void dllEntry(cg_syscall_t system_call) { engine = system_call; }

intptr_t vmMain(int command, intptr_t a, intptr_t b, intptr_t c) {
  (void)c;
  switch (command) {
    case CG_ATTACH:
      globals = (cg_globals_t*)a;
      return 1 << CG_INIT | 1 << CG_UPDATE_VIEW | 1 << CG_CONSOLE_COMMAND;
    case CG_INIT:
      return engine(CG_REGISTERCOMMAND, (intptr_t) "speedometer");
    case CG_CONSOLE_COMMAND:
      is_shown = !is_shown;
      return true;
    case CG_UPDATE_VIEW:
      draw_engines_view();
      if (is_shown) draw_speed(cg_number(a), cg_number(b));
      return 0;
    default:
      return 0;
  }
}
