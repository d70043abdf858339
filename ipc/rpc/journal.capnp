@0xc5b1a7e0d3f28a41;
# A bundle is all that it takes to run a mod from its loading to a fault, and an event journal a whole program.
# host/supervisor/journal/container.h has the file around these records. Both are kept, so fields here and in game.capnp's Step may be added but never changed.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("bulkhead::rpc");

using Step = import "game.capnp".Step;

struct Record {
  union {
    header @0 :Header;  # First.
    step :group {
      id @1 :UInt64;
      request @2 :Step;  # Without the library's path and the bytes of maps.
      shownHash @3 :UInt64;
      edictsHash @4 :UInt64;
    }
    map @5 :File;   # Before the step that spawns it.
    file @6 :File;  # As it was when the mod first opened it.
    rollback @7 :UInt64;  # The steps after the one with this id were taken back.
    fault :group {
      # Last.
      request @8 :Step;
      description @9 :Text;
      signature @10 :UInt64;
      timeoutMs @11 :UInt32;
      fromOutside @12 :Bool;
    }
    build :group {
      # Before a step that loads or reloads it.
      library @13 :File;
      inner @14 :List(File);
    }

    # An event journal has these in place of the others. Their data is packed as host/core/events/tape_packing.h says.
    beginning @15 :Data;  # First: the program, its command line and its randomness.
    homeFile @16 :Data;   # As it was then.
    event @17 :Data;
    notes @18 :Data;      # What was observed and produced since the last event, or the beginning.
    libraryCopy @19 :Data;  # Where the run has read several builds from one path, each of them.
    end @20 :Void;
  }

  struct Header {
    engine @0 :Text;
    basedir @1 :Text;
    homedir @2 :Text;
    game @3 :Text;
    library @4 :File;
    memoryMib @5 :UInt32;
  }

  struct File {
    name @0 :Text;
    fingerprint @1 :Text;
  }
}
