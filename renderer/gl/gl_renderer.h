#pragma once

#include <memory>

#include "renderer/api/renderer.h"
#include "shared/media/asset_source.h"

namespace bulkhead {

// Finds one of OpenGL's functions, as SDL_GL_GetProcAddress does.
using GlLookup = void* (*)(const char* name);

// A renderer for the current context, which must outlive it, as must `assets`. It draws to the default
// framebuffer, which needs a depth buffer. Refuses a context older than OpenGL 3.3 core.
Result<std::unique_ptr<Renderer>> make_gl_renderer(GlLookup lookup, const AssetSource& assets);

}  // namespace bulkhead
