#include "host/daemon/foreign/foreign_notice.h"

#include <cctype>
#include <utility>

#include "host/daemon/foreign/foreign_names.h"

namespace bulkhead {
namespace {

using Hints = std::map<std::string, std::string_view, std::less<>>;

// A mod may ask for a cvar at any time in the match, but the name is in its library from the start.
void remove_named_in(const LibraryFile& library, Hints& hints) {
  const std::string_view bytes = as_text(library.bytes);
  std::size_t start = 0;
  for (std::size_t i = 0; i < bytes.size() && !hints.empty(); i++) {
    if (std::isalnum(static_cast<unsigned char>(bytes[i])) != 0 || bytes[i] == '_') continue;
    if (bytes[i] == '\0' && i > start) {
      if (const auto found = hints.find(bytes.substr(start, i - start)); found != hints.end())
        hints.erase(found);
    }
    start = i + 1;
  }
}

std::string with_hint(std::string text, std::string_view hint) {
  return hint.empty() ? std::move(text) : fmt::format("{}; {}", text, hint);
}

}  // namespace

ForeignNotice::ForeignNotice(Console& console, Log& log) : console_(console), log_(log) {
  console.set_router([this](const Invocation& call) { return explain(call); });
}

// Not to a mod, which can send thousands of unknown commands in each frame.
std::optional<Status> ForeignNotice::explain(const Invocation& call) const {
  const std::string_view name = call.words[0];
  if (call.rights == Rights::kMod || console_.knows(name)) return std::nullopt;
  if (const auto hint = foreign_command_hint(name))
    return Error{
        with_hint(fmt::format("{} is a command of another engine, and does nothing here", name), *hint)};
  if (const auto hint = foreign_cvar_hint(name))
    return Error{
        with_hint(fmt::format("{} is a cvar of another engine, and does nothing here", name), *hint)};
  return std::nullopt;
}

void ForeignNotice::give_once(const Build* mod) {
  if (std::exchange(given_, true)) return;
  Hints hints;
  for (const CvarTable::Entry* entry : console_.cvars().sorted()) {
    const std::string& name = entry->cvar.name;
    if (entry->spec || entry->author == Rights::kMod) continue;
    if (const auto hint = foreign_cvar_hint(name)) hints[name] = *hint;
  }
  if (mod != nullptr) {
    remove_named_in(*mod->library, hints);
    for (const auto& inner : mod->inner) {
      if (inner.second) remove_named_in(*inner.second, hints);
    }
  }

  std::map<std::string_view, std::string> names_by_hint;
  for (const auto& [name, hint] : hints) {
    std::string& names = names_by_hint[hint];
    names += (names.empty() ? "" : ", ") + name;
  }
  if (!hints.empty()) log_.line("These cvars are for other engines, and do nothing here:");
  for (const auto& [hint, names] : names_by_hint)
    log_.line("  {}{}{}", names, hint.empty() ? "" : ": ", hint);
}

}  // namespace bulkhead
