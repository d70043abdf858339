#include "shared/base/text_file.h"

#include <algorithm>

namespace bulkhead {
namespace {

// Quake II draws nothing beyond the basic plane, so surrogates are passed on one by one.
std::string from_utf16(ByteView units, bool big_endian) {
  std::string text;
  const auto put = [&](unsigned byte) { text += static_cast<char>(byte); };
  for (std::size_t i = 0; i + 1 < units.size(); i += 2) {
    const unsigned code = big_endian ? units[i] << 8 | units[i + 1] : units[i + 1] << 8 | units[i];
    if (code < 0x80) {
      put(code);
      continue;
    }
    if (code < 0x800) {
      put(0xc0 | code >> 6);
    } else {
      put(0xe0 | code >> 12);
      put(0x80 | (code >> 6 & 0x3f));
    }
    put(0x80 | (code & 0x3f));
  }
  return text;
}

std::string without_mark(ByteView file) {
  const std::string_view text = as_text(file);
  if (text.starts_with("\xff\xfe")) return from_utf16(file.subspan(2), false);
  if (text.starts_with("\xfe\xff")) return from_utf16(file.subspan(2), true);
  return std::string(text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0));
}

}  // namespace

Result<std::string> decode_text_file(ByteView file) {
  std::string raw = without_mark(file);
  while (raw.ends_with('\0') || raw.ends_with('\x1a')) raw.pop_back();  // Map tools' and DOS's end marks.

  std::string text;
  text.reserve(raw.size());
  for (std::size_t i = 0; i < raw.size(); i++) {
    if (raw[i] == '\0') {
      return fail("line {} holds a NUL byte, so this is not a text file", std::ranges::count(text, '\n') + 1);
    }
    if (raw[i] == '\r' && raw[i + 1] == '\n') continue;
    text += raw[i] == '\r' ? '\n' : raw[i];
  }
  return text;
}

}  // namespace bulkhead
