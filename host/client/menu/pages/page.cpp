#include "host/client/menu/pages/page.h"

#include <algorithm>

#include "host/client/files/game_files.h"
#include "host/client/menu/pages/dialogs.h"
#include "host/core/net/resolve.h"

namespace bulkhead::menu {

Desk::Desk(MenuContext given)
    : context(std::move(given)),
      book(context.cvars),
      browser(
          context.send, [](std::string_view text) { return resolve_server(text); },
          context.files.search_path().tape()) {}

std::string Desk::value_of(std::string_view cvar) const {
  return std::string(context.cvars.value_for(Rights::kLocal, cvar));
}

void Desk::set(std::string_view cvar, std::string_view value) {
  report(context.cvars.set(Rights::kLocal, cvar, value));
}

void Desk::report(const Status& status) {
  if (!status) wishes.dialog = make_message("Not changed", status.error().message);
}

void Desk::launch(std::string_view commands) {
  context.run(commands);
  wishes.close = true;
}

bool can_be_argument(std::string_view text) {
  return !text.empty() && std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == '"'; });
}

std::string as_argument(std::string_view text) {
  const bool bare =
      std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~' && c != ';' && c != '$'; });
  return bare && text.find("//") == text.npos ? std::string(text) : fmt::format("\"{}\"", text);
}

}  // namespace bulkhead::menu
