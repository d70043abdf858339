// Pictures, letters and fills.
#include "gameproc/csqc/builtins.h"
#include "gameproc/csqc/picture_size.h"

namespace bulkhead::csqc {
namespace {

using Flat = Drawing::Flat;

std::uint32_t byte_of(float share) {
  return static_cast<std::uint32_t>(std::lround(std::clamp(tamed(share), 0.F, 1.F) * 255));
}

// The place is the first argument. The size, the colour and the alpha are those from `size_at` on.
bool add_flat(Module& module, Call call, int size_at, Flat::Kind kind, std::uint32_t first = 0,
              std::size_t count = 0) {
  std::vector<Flat>& flats = module.report.outcome.drawing.flats;
  if (flats.size() == Drawing::kMostFlats) return false;
  const Vec3 place = call.vector(0), size = call.vector(size_at), colour = call.vector(size_at + 1);
  flats.push_back({kind, tamed(place[0]), tamed(place[1]), tamed(size[0]), tamed(size[1]),
                   byte_of(colour[0]) | byte_of(colour[1]) << 8 | byte_of(colour[2]) << 16 |
                       byte_of(call.number(size_at + 2)) << 24,
                   first, static_cast<std::uint16_t>(count)});
  return true;
}

void draw_letters(Module& module, Call call, std::string_view text) {
  std::string& letters = module.report.outcome.drawing.letters;
  text = text.substr(0, Drawing::kMostLetters - letters.size());
  if (add_flat(module, call, 2, Flat::Kind::kText, letters.size(), text.size())) letters += text;
}

void draw_character(Module& module, Call call) {
  const auto letter = static_cast<char>(call.whole(1));
  draw_letters(module, call, {&letter, 1});
}

void draw_picture(Module& module, Call call) {
  if (!call.text(1).empty())
    add_flat(module, call, 2, Flat::Kind::kPicture, module.assets.picture(call.text(1)).number);
}

void is_picture_cached(Module& module, Call call) {
  const Assets::Picture* const picture = module.assets.known_picture(call.text(0));
  call.give(picture != nullptr && picture->is_cached);
}

void free_picture(Module& module, Call call) {
  if (Assets::Picture* const picture = module.assets.known_picture(call.text(0))) picture->is_cached = false;
}

void size_of_picture(Module& module, Call call) {
  if (call.text(0).empty()) return call.give(Vec3());
  Assets::Picture& picture = module.assets.picture(call.text(0));
  if (!picture.size) picture.size = picture_size(picture.file);
  call.give(*picture.size);
}

constexpr Builtin kFlatBuiltins[] = {
    {316, "iscachedpic", "f:s", is_picture_cached},
    {317, "precache_pic", "-:s",
     [](Module& m, Call c) {
       if (!c.text(0).empty()) m.assets.picture(c.text(0));
     }},
    {318, "drawgetimagesize", "v:s", size_of_picture},
    {319, "freepic", "-:s", free_picture},
    {320, "drawcharacter", "-:vfvvf", draw_character},
    {321, "drawstring", "-:vsvvf", [](Module& m, Call c) { draw_letters(m, c, c.text(1)); }},
    {322, "drawpic", "-:vsvvf", draw_picture},
    {323, "drawfill", "-:vvvf", [](Module& m, Call c) { add_flat(m, c, 1, Flat::Kind::kFill); }},
};

}  // namespace

Builtins flat_builtins() { return kFlatBuiltins; }

}  // namespace bulkhead::csqc
