#include "host/client/app/screen.h"

#include "host/core/files/disk.h"
#include "host/core/files/whole_file.h"
#include "shared/media/png.h"

namespace bulkhead {
namespace {

// It stands for the picture, which would be slow to read back.
void check_view(const Scene& scene, Tape& tape) {
  TapePacker view;
  const auto add = [&](const Vec3& origin, const Vec3& angles) {
    view(origin[0], origin[1], origin[2], angles[0], angles[1], angles[2]);
  };
  add(scene.origin, scene.angles);
  for (const SceneEntity& entity : scene.entities) add(entity.origin, entity.angles);
  view(scene.time, scene.particles.size());
  tape.check(Tape::Subject::kView, view.view());
}

}  // namespace

void Screen::draw() {
  Renderer& renderer = video_.renderer();
  Hud& hud = facilities_.hud;
  const FrameOptions options = video_.frame_options();
  const Rect window{0, 0, static_cast<float>(options.size.width), static_cast<float>(options.size.height)};
  const HudTarget surface{canvas_, renderer, window, facilities_.now};
  renderer.begin_frame(options);

  Session* const session = navigator_.session();
  const bool starting = navigator_.awaits_local_game() && !navigator_.is_local();
  const bool shows_world = !starting && session != nullptr && session->playing();
  if (starting) {
    hud.draw_loading(surface, {"Starting the game", "Loading the mod in its sandbox"});
  } else if (shows_world) {
    draw_game(*session, window);
  } else if (session != nullptr && !session->draw_interlude(canvas_, options.size)) {
    hud.draw_loading(surface, session->loading_screen());
  }
  if (!shows_world)
    facilities_.audio.update({}, {}, [](int) { return Vec3{}; });  // A view does it otherwise.
  flush();
  menu_.draw(renderer, options.size, facilities_.now);
  hud.draw_overlays(surface, session == nullptr && hud.console().is_open());
  flush();

  const FrameCounts counts = renderer.end_frame();
  const ServerSession* const visit = navigator_.visit();
  hud.graphs().set_caption(fmt::format("{} draws, {} triangles, {} misses", counts.draw_calls,
                                       counts.triangles, visit != nullptr ? visit->prediction_misses() : 0));
  if (const std::optional<Order> order = std::exchange(screenshot_, std::nullopt))
    save_screenshot(order->path);
  video_.window().present();
}

void Screen::draw_game(Session& session, const Rect& window) {
  const VideoSettings& settings = video_.settings();
  const int eyes = settings.stereo.is_on() ? 2 : 1;
  const float width = std::floor(window.width / static_cast<float>(eyes));
  HudTarget target{canvas_, video_.renderer(), {0, 0, width, window.height}, facilities_.now};
  module_.take_turn({session, navigator_.visit(), navigator_.is_local(), navigator_.tick()}, target);
  Scene& scene = session.compose(target.area, module_.overrides());
  if (facilities_.tape.is_on()) check_view(scene, facilities_.tape);
  for (int eye = 0; eye < eyes; eye++) {
    scene.viewport.x = static_cast<float>(eye) * width;
    scene.eye_offset = eyes == 1 ? 0 : (static_cast<float>(eye) - 0.5F) * settings.separation.number();
    if (eye == 1) scene.viewport.width = window.width - width;
    target.area = scene.viewport;
    if (!module_.paint(session, scene, target)) {
      video_.renderer().draw(scene);
      facilities_.hud.draw_status(target, session.level(), {});
    }
    facilities_.hud.draw_messages(target, session.signs());
  }
}

void Screen::flush() {
  video_.renderer().draw(canvas_);
  canvas_.clear();
}

Status Screen::order_screenshot(std::string_view name, CommandBuffer::Hold hold) {
  const auto place = [&](std::string_view stem) {
    return facilities_.files.place_for(
        fmt::format("screenshots/{}{}", stem, has_extension(stem, ".png") ? "" : ".png"));
  };
  std::error_code failure;
  Result<std::filesystem::path> path = place(name.empty() ? "0001" : name);
  for (int number = 2; name.empty() && path && std::filesystem::exists(*path, failure); number++) {
    path = place(fmt::format("{:04}", number));
  }
  if (!path) return path.error();
  screenshot_ = {*path, std::move(hold)};
  return kOk;
}

void Screen::save_screenshot(const std::filesystem::path& path) {
  const Bytes picture = encode_png(video_.renderer().screenshot());
  facilities_.tape.check(Tape::Subject::kScreenshot, picture);
  const Status saved = write_atomically(path, picture);
  facilities_.output.line("{}", saved ? "Wrote " + path.string() : saved.error().message);
}

}  // namespace bulkhead
