#include "host/server/settings.h"

#include <algorithm>

namespace bulkhead {
namespace {

Cvar next(Cvar cvar) {
  cvar.value = cvar.latched.value_or(cvar.value);
  return cvar;
}

}  // namespace

GameFolders Settings::next_folders() const {
  const std::string name = next(game).value;
  return {basedir.value, homedir.value, name.empty() ? std::string(kBaseGame) : name};
}

Network::Endpoint Settings::next_endpoint() const {
  return {next(ip).value, static_cast<std::uint16_t>(next(port).integer())};
}

const Cvar& Settings::download_switch(const std::string& kind, const std::string& what) {
  return table_.declare({.name = "allow_download" + kind,
                         .initial = "1",
                         .help = "Whether clients may download " + what + ".",
                         .flags = kCvarArchive});
}

const Cvar& Settings::rule(const char* name, const char* initial, const char* help, int flags) {
  return table_.declare(
      {.name = name, .initial = initial, .help = help, .flags = kInfo | flags, .mod = kOpen});
}

const Cvar& Settings::fact(const char* name, std::string value, const char* help, int flags) {
  return table_.declare({.name = name, .initial = std::move(value), .help = help, .flags = kFixed | flags});
}

Status Settings::check_folder_name(std::string_view name) {
  const bool plain =
      std::ranges::none_of(name, [](unsigned char c) { return c < ' ' || c == '/' || c == ':'; });
  if (plain && name.size() < 64 && !name.starts_with('.')) return kOk;
  return fail("must be the name of a folder in basedir or homedir");
}

}  // namespace bulkhead
