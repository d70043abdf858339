#include "shared/protocol/stuff_filter.h"

#include <string>

namespace bulkhead {

bool goes_for_rcon(std::string_view stuffed) {
  // Some clients drop a byte's top bit, quotes and line continuations before they read a word.
  std::string text;
  for (std::size_t i = 0; i < stuffed.size(); i++) {
    const char c = static_cast<char>(stuffed[i] & 0x7f);
    if (stuffed.substr(i).starts_with("\\\n")) {
      i++;
    } else if (c != '"') {
      text += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
  }

  constexpr std::string_view kWord = "rcon";
  if (text.find("rcon_") != std::string::npos) return true;
  for (std::size_t at = text.find('r'); at != std::string::npos; at = text.find('r', at + 1)) {
    const bool starts_word = at == 0 || text[at - 1] < 'a' || text[at - 1] > 'z';
    if (starts_word && kWord.starts_with(std::string_view(text).substr(at, kWord.size()))) return true;
  }
  return false;
}

}  // namespace bulkhead
