#include "host/server/trust/grants.h"

#include "shared/base/text.h"

namespace bulkhead {
namespace {

bool add_network(Grants& grants, std::string_view what) {
  const std::size_t colon = what.rfind(':');
  if (colon == what.npos) return false;
  const std::optional<std::uint16_t> port = parse_number<std::uint16_t>(what.substr(colon + 1));
  std::string_view host = what.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host.empty() || port.value_or(0) == 0) return false;
  grants.network.push_back({std::string(host), *port});
  return true;
}

bool add(Grants& grants, std::string_view word) {
  const std::size_t colon = word.find(':');
  if (colon == word.npos || colon + 1 == word.size()) return false;
  const std::string kind = to_lower(word.substr(0, colon));
  const std::string_view what = word.substr(colon + 1);

  if (kind == "net") return add_network(grants, what);
  if (kind == "cvar") {
    grants.console.cvars.insert(to_lower(what));
  } else if (kind == "command") {
    grants.console.commands.insert(to_lower(what));
  } else if ((kind == "read" || kind == "write") && what.starts_with('/')) {
    grants.folders.push_back({what, kind == "write"});
  } else {
    return false;
  }
  return true;
}

}  // namespace

Result<Grants> Grants::parse(std::string_view text, std::string_view game) {
  Grants own, others;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    const std::string_view whole = text.substr(0, text.find_first_of(" \t"));
    text.remove_prefix(whole.size());

    const std::size_t equals = whole.substr(0, whole.find(':')).find('=');
    const bool applies = equals == whole.npos || equal_ignoring_case(whole.substr(0, equals), game);
    const std::string_view word = equals == whole.npos ? whole : whole.substr(equals + 1);
    if (!add(applies ? own : others, word)) {
      return fail(
          "must hold words such as net:HOST:PORT, read:/FOLDER, write:/FOLDER, cvar:NAME and command:NAME, "
          "each with MOD= before it or without (the trouble is {})",
          whole);
    }
    if (applies) own.words.emplace_back(word);
  }
  return own;
}

}  // namespace bulkhead
