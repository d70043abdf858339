#pragma once

#include <string_view>

namespace bulkhead {

inline constexpr std::string_view kUsage =
    R"(Usage: bulkhead-server [+set CVAR VALUE]... [+COMMAND [ARGUMENT]...]...
       bulkhead-server --check [OPTION]... [+set CVAR VALUE]... [+COMMAND [ARGUMENT]...]...
       bulkhead-server --replay BUNDLE [--game FILE] [--builds PATH]... [--debug] [+set CVAR VALUE]...

A Quake II dedicated server that runs its mod in a separate, confined process.
With no game, data or map named, it hosts the bundled game.

  bulkhead-server +set basedir /srv/quake2 +set game ctf +exec server.cfg +map q2ctf1

  +set basedir DIR   the folder that holds baseq2/ and the mods (default: the working directory)
  +set homedir DIR   searched first, and where mods' own files go (default: ~/.local/share/bulkhead)
  +set game NAME     the mod's folder
  +set ip ADDRESS    where to listen (default: everywhere, by IPv4 and IPv6)
  +set port NUMBER   the UDP port (default: 27910)
  +set journal 1     records the whole run in HOMEDIR/server.journal, which 2 plays back
  +exec FILE         runs a config
  +map NAME          starts a map
  --help, --version

--check plays a mod with synthetic players, off the network and in a scratch folder, and reports what it
tried, what it was denied and any fault. With no map named, it picks one.

  --frames N         how many to run (default: 600, a minute of game time)
  --players N        how many join (default: 4)
  --seed N           decides what they do (default: 1)
  --seconds N        gives up after this much real time (default: 40)
  --strict           fails on any denial, even one that honest mods provoke
  --verbose          lists everything, and copies the server's console to standard error
  --json             prints the report as JSON

  Its exit status: 0 clean, 1 a fault, 2 a bad command line, 3 incomplete, 4 denials.

--replay runs a mod up to a crash again, from a bundle in HOMEDIR/crashes/.

  --game FILE        with another build of the mod, to see whether the crash is gone
  --builds PATH      a file or folder with the builds that ran before a reload
  --debug            waits for gdb

Commands are also read from standard input. There, `help` explains each command and cvar.
)";

}  // namespace bulkhead
