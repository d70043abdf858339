#pragma once

#include "host/client/input/bindings.h"
#include "host/client/play/facilities.h"
#include "tests/client/fakes/fakes.h"

namespace bulkhead::testing {

// All that a session draws on, with a real disk but neither screen nor speakers.
struct FakeFacilities {
  FakeFacilities(CvarTable& cvars, const GameFiles::Roots& roots, Log::Sink terminal)
      : log(std::move(terminal)),
        settings(cvars),
        view_settings(cvars),
        files(roots, [](std::string_view) {}),
        hud(cvars, files, bindings, {}) {}

  Log log;
  Output output{log};
  PlaySettings settings;
  ViewSettings view_settings;
  GameFiles files;
  Bindings bindings;
  Hud hud;
  FakeAudio audio;
  FakeRenderer renderer;
  Facilities facilities{output, settings, view_settings, files, hud, audio, &renderer, 1};
};

}  // namespace bulkhead::testing
