#pragma once

#include <set>

#include "child.h"
#include "shared/console/tokens.h"
#include "shared/media/picture_files.h"
#include "tests/support/scratch.h"

namespace bulkhead::testing {

// An X server of the test's own, and a folder that holds home/.
class Desktop {
 public:
  const Scratch& folder() const { return folder_; }

  Child::Strings environment() const {
    // Mesa leaks what it has when it is unloaded.
    return {"DISPLAY=" + display_, "HOME=" + folder_.path().string(), "SDL_AUDIODRIVER=dummy",
            "DBUS_SESSION_BUS_ADDRESS=disabled:", "ASAN_OPTIONS=detect_leaks=0"};
  }

  void xdotool(const std::string& arguments) const {
    Child tool(split_words("xdotool " + arguments).list, environment());
    if (tool.wait_for_exit() != 0) throw std::runtime_error("xdotool " + arguments + ": " + tool.output());
  }

 private:
  Scratch folder_;
  Child server_{
      {"sh", "-c", "exec Xvfb -displayfd 3 -screen 0 640x480x24 -nolisten tcp -noreset 3>&1 >/dev/null 2>&1"},
      {"PATH=/usr/local/bin:/usr/bin:/bin"}};
  std::string display_ = ":" + server_.wait_for("");
};

// The real program, in the smallest window.
class RunningClient : public Child {
 public:
  static constexpr Size kWindow{320, 240};

  explicit RunningClient(const Desktop& desktop, const std::string& arguments = "")
      : RunningClient(desktop.folder(), desktop.environment(), arguments) {}
  RunningClient(const Scratch& folder, Strings environment, const std::string& arguments = "")
      : Child(command_line(arguments), std::move(environment), folder.path()), folder_(folder) {}

  // Types the line, and returns all that was printed until it had finished.
  std::string run(const std::string& line) {
    const std::size_t start = output().size();
    const std::string mark = fmt::format("mark-{}.", ++marks_);
    type(line + "; echo " + mark);
    until([&] { return has_printed(mark); });
    return output().substr(start, output().find(mark) - start);
  }

  Image picture() {
    type("screenshot now");
    return *decode_true_colour(as_bytes(read_file(folder_.path() / wait_for("Wrote "))));
  }

 private:
  static Strings command_line(const std::string& arguments) {
    // The watchdog is patient, since a test machine may stall.
    Strings line = split_words(fmt::format("+set homedir home +set vid_width {} +set vid_height {} "
                                           "+set cl_maxfps 30 +set sv_game_timeout 20000 {}",
                                           kWindow.width, kWindow.height, arguments))
                       .list;
    line.insert(line.begin(), BULKHEAD_CLIENT_PROGRAM);
    return line;
  }

  const Scratch& folder_;
  int marks_ = 0;
};

inline std::size_t colours_in(const Image& image) {
  std::set<int> colours;
  for (const Rgba pixel : image.pixels) colours.insert(pixel.r << 16 | pixel.g << 8 | pixel.b);
  return colours.size();
}

inline Image part_of(const Image& image, int left, int top, Size size) {
  Image part{size, {}};
  for (int y = top; y < top + size.height; y++) {
    for (int x = left; x < left + size.width; x++)
      part.pixels.push_back(image.pixels.at(y * image.size.width + x));
  }
  return part;
}

// The share of the pixels in which an eye could tell them apart.
inline double unlikeness(const Image& a, const Image& b) {
  int differing = 0;
  for (std::size_t i = 0; i < a.pixels.size(); i++) {
    const Rgba p = a.pixels[i], q = b.pixels.at(i);
    if (std::abs(p.r - q.r) + std::abs(p.g - q.g) + std::abs(p.b - q.b) > 12) differing++;
  }
  return differing / static_cast<double>(a.pixels.size());
}

}  // namespace bulkhead::testing
