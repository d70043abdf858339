#pragma once

#include <array>
#include <string>

#include "shared/console/preference_cvars.h"

namespace bulkhead {

enum class DownloadKind { kMaps, kModels, kPictures, kPlayers, kSounds, kTextures, kOthers };

// The cvars of the client's downloads, each declared here and nowhere else.
class DownloadSettings : PreferenceCvars {
  const Cvar& allow(const std::string& kind, const std::string& what) {
    return number("allow_download" + kind, "1", 0, 1, "Whether " + what + " may be downloaded from servers.");
  }

 public:
  using PreferenceCvars::PreferenceCvars;

  const Cvar& allows(DownloadKind kind) const { return *kinds.at(static_cast<std::size_t>(kind)); }

  const Cvar& anything = allow("", "anything");
  // In the order of DownloadKind.
  const std::array<const Cvar*, 7> kinds = {&allow("_maps", "maps"),
                                            &allow("_models", "models and sprites"),
                                            &allow("_pics", "pictures"),
                                            &allow("_players", "players' models and skins"),
                                            &allow("_sounds", "sounds"),
                                            &allow("_textures", "textures and skies"),
                                            &allow("_others", "music, cinematics and client modules")};

  const Cvar& max_file =
      number("cl_download_max_file", "128", 1, 2048, "The largest file that is downloaded, in MiB.");
  const Cvar& max_total = number("cl_download_max_total", "1024", 1, 65536,
                                 "The most that is downloaded during one visit to a server, in MiB.");
  const Cvar& timeout =
      number("cl_download_timeout", "15", 1, 600, "Seconds of silence after which a download is given up.");

  const Cvar& http =
      number("cl_http_downloads", "1", 0, 1, "Whether a server's web site is used, if it names one.");
  const Cvar& http_lists = number("cl_http_filelists", "1", 0, 1,
                                  "Whether the web site's lists of further files and archives are followed.");
  const Cvar& http_connections =
      number("cl_http_max_connections", "4", 1, 8, "How many files are fetched from the web site at a time.");
  const Cvar& http_proxy = table_.declare({.name = "cl_http_proxy",
                                           .help = "The proxy for downloads from the web; empty for none.",
                                           .flags = kCvarArchive});
};

}  // namespace bulkhead
