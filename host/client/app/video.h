#pragma once

#include "host/client/window/window.h"
#include "host/core/events/tape.h"
#include "renderer/api/renderer.h"
#include "shared/console/preference_cvars.h"
#include "shared/media/asset_source.h"

namespace bulkhead {

class VideoSettings : PreferenceCvars {
 public:
  using PreferenceCvars::PreferenceCvars;

  const Cvar& width = number("vid_width", "1280", 320, 8192, "The window's width.");
  const Cvar& height = number("vid_height", "720", 240, 8192, "The window's height.");
  const Cvar& full_screen = number("vid_fullscreen", "0", 0, 2, "Whether the game fills the screen.");
  const Cvar& vsync =
      number("vid_vsync", "1", 0, 1, "Whether each picture waits for the screen, so that it does not tear.");
  const Cvar& max_fps = number("cl_maxfps", "240", 0, 1000, "The most pictures a second; 0 for no limit.");
  const Cvar& gamma = number("vid_gamma", "1", 0.5, 3, "The brightness of the darker tones.");
  const Cvar& intensity = number("gl_intensity", "1.5", 0.5, 5, "The brightness of the world and of models.");
  const Cvar& smooth =
      number("gl_smooth", "1", 0, 1, "Whether textures are smooth from close by, or show their squares.");
  const Cvar& dynamic = number("gl_dynamic", "1", 0, 1, "Whether moving lights shine on walls.");
  const Cvar& stereo =
      number("cl_stereo", "0", 0, 1, "Whether a picture is drawn for each eye, side by side.");
  const Cvar& separation = number("cl_stereo_separation", "2", -16, 16,
                                  "The distance between the eyes, in units; below 0 swaps them.");
};

// The window and the renderer, which come and go together. In a playback the input and the window's size are
// the journal's.
class Video {
 public:
  Video(CvarTable& cvars, const AssetSource& assets, Tape& tape)
      : cvars_(cvars), settings_(cvars), assets_(assets), tape_(tape) {}

  // Closes what was open first. After an error there is neither.
  Status restart();

  const VideoSettings& settings() const { return settings_; }
  Window& window() { return *window_; }
  Renderer& renderer() { return *renderer_; }

  // The window follows a cvar that has changed, and the cvars follow a window that was dragged.
  void settle_mode();
  FrameOptions frame_options();
  std::vector<InputEvent> take_events();
  void capture_mouse(bool captured) { window_->capture_mouse(captured && !tape_.is_playing()); }

 private:
  Window::Mode wanted_mode() const;

  CvarTable& cvars_;
  VideoSettings settings_;
  const AssetSource& assets_;
  Tape& tape_;
  Window::Mode applied_;
  std::unique_ptr<Window> window_;
  std::unique_ptr<Renderer> renderer_;
};

}  // namespace bulkhead
