// The player's view, with a zoom, and a view to the rear in a corner. Start reading at CSQC_UpdateView.
const float ZOOM = 3, ZOOM_SECONDS = 0.15, REAR_FOV = 100;

float wants_zoom;
float zoom_share;  // From 0 to 1.

void() CSQC_Init = {
  registercommand("+zoom");
  registercommand("-zoom");
  registercvar("arena_rearview", "1");
  rocket_trail = particleeffectnum("tr_rocket");
};

float(string command) CSQC_ConsoleCommand = {
  wants_zoom = substring(command, 0, 1) == "+";
  return TRUE;
};

// It takes the same real time under any timescale.
float() magnification = {
  local float step;
  step = org_frametime / ZOOM_SECONDS;
  if (!wants_zoom || !is_playing()) step = 0 - step;
  zoom_share = bound(0, zoom_share + step, 1);
  return pow(ZOOM, zoom_share);
};

void() draw_view_ahead = {
  local float times;
  local vector fov;
  times = magnification();
  setsensitivityscaler(1 / times);
  clearscene();
  fov = getproperty(VF_FOV);
  setproperty(VF_FOVY, fov_y / times);
  setproperty(VF_DRAWCROSSHAIR, TRUE);
  setproperty(VF_DRAWENGINESBAR, !has_readout());
  setproperty(VF_DRAWLAYOUTS, TRUE);
  addentities(MASK_ENGINE | MASK_NORMAL | MASK_WEAPON * (zoom_share == 0));
  renderscene();
};

// Its top right corner is given. Returns how much room it has taken below that.
float(vector corner) draw_view_behind = {
  local vector extent, turn;
  extent_x = max(112, floor(screen_x / 4));
  extent_y = floor(extent_x * 0.4);
  corner_x = corner_x - extent_x;
  drawfill(corner, extent, EDGE, 1);

  clearscene();
  turn = getproperty(VF_ANGLES);
  setproperty(VF_VIEWPORT, corner + '1 1 0', extent - '2 2 0');
  setproperty(VF_ANGLES, '0 1 0' * (turn_y + 180));
  setproperty(VF_FOVX, REAR_FOV);
  addentities(MASK_ENGINE | MASK_NORMAL);
  renderscene();
  return extent_y + 4;
};

void(float width, float height) CSQC_UpdateView = {
  local vector corner;
  screen = at(width, height);
  fly_rockets();
  draw_view_ahead();
  if (!is_playing() || getstati(STAT_LAYOUTS)) return;
  corner = at(width - MARGIN, MARGIN);
  if (cvar("arena_rearview")) corner_y = corner_y + draw_view_behind(corner);
  draw_hud(corner);
};
