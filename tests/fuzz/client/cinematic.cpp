// A film is shown to its end. Its table of counts takes 64 KiB, which would swamp the fuzzer, so an input
// holds only the rows for the first few colours, and the rest are zero.
#include "host/client/cinematic/cinematic.h"

#include "tests/client/fakes/fakes.h"
#include "tests/client/sound/encoders/encoders.h"
#include "tests/fuzz/rig/target.h"

namespace bulkhead::fuzz {
namespace {

constexpr std::ptrdiff_t kHeader = 20, kTable = 256 * 256, kRowsGiven = 4 * 256;
constexpr int kMaxFrames = 8;

Bytes shortened(Bytes film) {
  film.erase(film.begin() + kHeader + kRowsGiven, film.begin() + kHeader + kTable);
  return film;
}

Bytes lengthened(ByteView input) {
  if (std::ssize(input) < kHeader + kRowsGiven) return {input.begin(), input.end()};
  Bytes film(input.begin(), input.end());
  film.insert(film.begin() + kHeader + kRowsGiven, kTable - kRowsGiven, 0);
  return film;
}

}  // namespace

std::vector<Bytes> seeds() {
  using namespace testing;
  const std::vector<FilmFrame> frames{{{0, 1, 2, 3, 3, 1}, std::array<Rgba, 256>{}}, {{2, 2, 2, 0, 3, 1}}};
  return {shortened(encode_cin({3, 2}, frames)),
          shortened(encode_cin({2, 3}, frames, tone({1000, 1}, 50, 1), 1)),
          shortened(encode_cin({6, 1}, frames, tone({1100, 2}, 50, 1), 2))};
}

void run(ByteView input) {
  testing::FakeAssets assets;
  testing::FakeRenderer renderer;
  testing::FakeAudio audio;
  assets.files["video/a.cin"] = lengthened(input);

  Cinematic cinematic(assets, renderer, audio);
  if (!cinematic.open("a.cin")) return;
  Canvas canvas;
  for (int frame = 0; frame < kMaxFrames && !cinematic.finished(); frame++) {
    cinematic.advance(Time(std::chrono::seconds(frame)));
    cinematic.draw(canvas, {640, 480});
  }
  for (const Image& image : renderer.uploads)
    expect(std::ssize(image.pixels) == image.size.width * image.size.height,
           "a frame is not of its stated size");
}

}  // namespace bulkhead::fuzz
