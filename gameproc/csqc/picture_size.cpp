#include "gameproc/csqc/picture_size.h"

#include <fstream>

#include "shared/base/bytes.h"

namespace bulkhead::csqc {
namespace {

constexpr std::size_t kLongestHead = 256 << 10;  // A JPEG's may hold a thumbnail.

struct Head {
  ByteView bytes;

  int at(std::size_t place) const { return place < bytes.size() ? bytes[place] : 0; }
  int little(std::size_t place) const { return at(place) | at(place + 1) << 8; }
  int big(std::size_t place) const { return at(place) << 8 | at(place + 1); }
};

Vec3 size_of(int width, int height) { return {static_cast<float>(width), static_cast<float>(height), 0}; }

// Each segment is a marker and a length. Those that start a frame have the size.
Vec3 jpeg_size(const Head& head) {
  for (std::size_t place = 2; head.at(place) == 0xff; place += 2 + head.big(place + 2)) {
    const int marker = head.at(place + 1);
    if (marker >= 0xc0 && marker <= 0xc3) return size_of(head.big(place + 7), head.big(place + 5));
  }
  return {};
}

Vec3 size_in_head(ByteView file) {
  const Head head{file};
  if (as_text(file).starts_with("\x89PNG")) return size_of(head.big(18), head.big(22));
  if (as_text(file).starts_with("\xff\xd8")) return jpeg_size(head);
  if (as_text(file).starts_with("\x0a\x05"))
    return size_of(head.little(8) - head.little(4) + 1, head.little(10) - head.little(6) + 1);
  return size_of(head.little(12), head.little(14));
}

}  // namespace

Vec3 picture_size(const std::string& name) {
  const std::string stem = name.substr(0, name.rfind('.'));
  for (const std::string& path : {name, stem + ".png", stem + ".tga", stem + ".jpg"}) {
    std::ifstream file(path, std::ios::binary);
    if (!file) continue;
    std::string head(kLongestHead, '\0');
    head.resize(file.read(head.data(), kLongestHead).gcount());
    return size_in_head(as_bytes(head));
  }
  return {};
}

}  // namespace bulkhead::csqc
