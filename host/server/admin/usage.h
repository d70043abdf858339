#pragma once

#include <string_view>

namespace bulkhead {

inline constexpr std::string_view kUsage =
    R"(Usage: bulkhead-server [+set CVAR VALUE]... [+COMMAND [ARGUMENT]...]...
       bulkhead-server --replay BUNDLE [--game FILE] [--builds PATH]... [--debug] [+set CVAR VALUE]...

A Quake II dedicated server that runs its mod in a separate, confined process.
With no game, data or map named, it hosts the bundled game.

  bulkhead-server +set basedir /srv/quake2 +set game ctf +exec server.cfg +map q2ctf1

  +set basedir DIR   the folder that holds baseq2/ and the mods (default: the working directory)
  +set homedir DIR   searched first, and where mods' own files go (default: ~/.local/share/bulkhead)
  +set game NAME     the mod's folder
  +set ip ADDRESS    where to listen (default: everywhere, by IPv4 and IPv6)
  +set port NUMBER   the UDP port (default: 27910)
  +exec FILE         runs a config
  +map NAME          starts a map
  --help, --version

--replay runs a mod up to a crash again, from a bundle in HOMEDIR/crashes/.

  --game FILE        with another build of the mod, to see whether the crash is gone
  --builds PATH      a file or folder with the builds that ran before a reload
  --debug            waits for gdb

Commands are also read from standard input. There, `help` explains each command and cvar.
)";

}  // namespace bulkhead
