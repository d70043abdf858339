@0xf31bd853bc6ed58f;
# The boundary between the host and the game process.
#
# The host sends a step: the calls of game_export_t that have queued up, in order. The game process makes them and
# answers with their effects: the calls of game_import_t that concern the host. Imports that must answer at once
# (traces, linking, Pmove, visibility, memory, arguments) never cross. Edicts and player states are not sent either;
# they are in shared memory, laid out as shared_region.h says.
#
# Nothing here is a pointer or depends on the size of one. Text is Quake II's bytes, not UTF-8.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("bulkhead::rpc");

interface Game {
  step @0 (step :Step, leaveStandby :Bool) -> (answer :Answer);
  # One step is in flight at a time, and the game process never calls the host. With `leaveStandby`, it makes a
  # frozen copy of itself once it has answered, as ipc/launch/stand_by.h describes.
}

struct Step {
  # All that decides what the mod does, besides its files. Journals hold these too, so no field may change meaning.

  cvars @0 :List(Cvar);  # Those that changed in the host since the last step; in the first, all of them.
  inputs @1 :List(Input);
  clock @2 :List(ClockReading);  # If the step has run before, the times that the mod read then.

  struct ClockReading {
    clock @0 :Int32;
    nanoseconds @1 :Int64;
    repeats @2 :UInt32;
  }
}

struct Cvar {
  name @0 :Text;
  value @1 :Text;
  latched @2 :Text;  # Null unless a value waits for the next `map`.
  flags @3 :UInt8;
  withheld @4 :Bool;  # The true value is a secret. The cvar is sent back when the mod asks for it, so the admin hears.
}

struct Configstring {
  index @0 :UInt16;
  text @1 :Text;
}

struct CustomValue {
  # A stat from 32 on, or a score, as shared/protocol/extension_messages.h numbers them.
  index @0 :UInt16;
  bits @1 :UInt32;
}

struct Words {
  argv @0 :List(Text);
  args @1 :Text;
}

struct Input {
  client @0 :UInt8;  # The slot, for the inputs whose names start with "client".

  union {
    load :group {
      # Seeds rand(), opens the library and calls GetGameAPI.
      library @1 :Text;
      seed @2 :UInt32;
      hashing @21 :Hashing;
      placement @33 :UInt64;  # The same number puts it at the same address. With 0, the kernel chooses.
    }
    init :group {
      maxClients @3 :UInt16;
    }
    shutdown @4 :Void;

    spawnEntities @5 :Level;
    markBaselines @6 :Void;  # No export: the engine's own writes to edicts, once a level has settled.
    runFrame @7 :List(Ping);

    writeGame :group {
      # Here and for levels, a file that could not be written whole is left empty.
      path @8 :Text;
      autosave @9 :Bool;
    }
    readGame @10 :Text;
    writeLevel @11 :Text;  # Clients' edicts are marked unused for the call.
    writeLevelWithClients @30 :Text;
    readLevel @12 :SavedLevel;

    clientConnect :group {
      # If the mod accepts, ClientUserinfoChanged follows. Has one `reply` effect.
      userinfo @13 :Text;
      extra @14 :Text;  # Goes after the userinfo's NUL.
    }
    clientUserinfoChanged @15 :Text;  # Has one `reply` effect.
    clientBegin @16 :Void;
    clientCommand @17 :Words;
    clientThink @18 :Move;
    clientDisconnect @19 :Void;
    serverCommand @20 :Words;

    # The rest call no export.
    flushFiles @22 :Void;  # Before a standby is made, which would write the C library's buffers a second time.
    removeEntity :group {
      number @23 :UInt16;
      wipe @24 :Bool;  # Also clears the mod's own fields, as the mod would on freeing it.
    }
    restate @25 :List(Text);  # Makes an effect of every configstring and portal, and of these cvars.
    describeCode :group {
      # In a process that has loaded no mod. Has one `consolePrint`: a line for each function at that place.
      file @26 :Text;
      offset @27 :UInt64;
    }
    reload :group {
      # Opens this library beside the running one, calls its GetGameAPI and Init, and moves the state over to it.
      # Has one `reloaded` effect.
      library @28 :Text;
      placement @34 :UInt64;
    }
    inspect @29 :UInt16;  # Prints that edict.
    putFile :group {
      # Writes one of a savegame's files, as the mod would.
      path @31 :Text;
      content @32 :Data;
    }
  }

  enum Hashing {
    none @0;
    world @1;
    everything @2;
  }

  struct Level {
    name @0 :Text;
    bsp @1 :Data;
    entities @2 :Text;
    spawnPoint @3 :Text;
    configstrings @4 :List(Configstring);  # Those that the engine fills in.
    airAccelerate @5 :Float32;
    frameDivisor @6 :UInt8 = 1;  # Frames in a tenth of a second. Events last until a frame that begins one.
  }

  struct SavedLevel {
    path @0 :Text;
    configstrings @1 :List(Configstring);
    openPortals @2 :List(UInt32);
  }

  struct Ping {
    client @0 :UInt8;
    milliseconds @1 :UInt16;
    viewing @2 :UInt32;  # 0 unless it runs a client module. With a new number, all of its `custom` is sent afresh.
  }

  struct Move {
    msec @0 :UInt8;
    buttons @1 :UInt8;
    pitch @2 :Int16;
    yaw @3 :Int16;
    roll @4 :Int16;
    forward @5 :Int16;
    side @6 :Int16;
    up @7 :Int16;
    impulse @8 :UInt8;
    lightLevel @9 :UInt8;
    style @10 :UInt8;  # A MoveStyle, for the Pmove that this leads to.
  }
}

struct Answer {
  union {
    completed :group {
      effects @0 :List(Effect);
      edicts @1 :EdictLayout;
      hash @4 :WorldHash;
      cpuMicroseconds @5 :UInt32;  # What it would take to run the step again.
      graph @7 :List(GraphValue);  # What the mod gave DebugGraph. Null on a dedicated server.
    }
    error @2 :Text;    # gi.error. None of the step's effects count, and the process takes no further step.
    refusal @3 :Text;  # The same, but the library is no mod that this engine can run.
    misfit @6 :Text;   # The same, but for a reload: the library will do, and the state cannot be moved to it.
  }
}

struct GraphValue {
  value @0 :Float32;  # Finite.
  colour @1 :UInt8;
}

struct WorldHash {
  # After the step, with pointers normalised.
  shown @0 :UInt64;   # Entity states and player states, which any build of a mod lays out alike.
  edicts @1 :UInt64;  # The edicts whole.
  rest @2 :UInt64;    # The clients whole, or with Hashing.everything, all of the mod's variables and blocks.
}

struct EdictLayout {
  # Where the edicts are in the shared region, in bytes. The last three are from the start of an edict.
  offset @0 :UInt32;
  stride @1 :UInt32;
  count @2 :Int32;  # num_edicts, as the mod gives it.
  inuseOffset @3 :UInt16;
  placementOffset @4 :UInt16;
  svflagsOffset @5 :UInt16;
}

struct Effect {
  # An effect holds all that it needs as of the moment of the call, since its entity may be gone by the end of the
  # step.

  input @0 :UInt32;  # The place in the step of the input that caused it.

  union {
    consolePrint @1 :Text;  # dprintf, and cprintf to no one.
    broadcastPrint @2 :Print;
    clientPrint @3 :Print;
    centerPrint @4 :Print;
    sound @5 :Sound;      # sound and positioned_sound.
    message @6 :Message;  # unicast and multicast, with what the Write functions built.
    configstring @7 :Configstring;  # Also a new model, sound or image index.
    cvar @8 :Cvar;        # What cvar, cvar_set or cvar_forceset made of one.
    command @9 :Text;     # AddCommandString.
    areaPortal :group {
      number @10 :UInt32;
      open @11 :Bool;
    }
    reply :group {
      accepted @12 :Bool;
      userinfo @13 :Text;  # As the mod left it.
    }
    reloaded :group {
      variables @14 :UInt32;
      pointers @15 :UInt32;
      changedTypes @16 :List(Text);
    }
    custom @17 :Custom;
  }

  struct Custom {
    # What has changed in a frame for one client's module.
    client @0 :UInt8;
    viewing @1 :UInt32;  # As in the frame's Ping.
    entities @2 :List(Entity);
    values @3 :List(CustomValue);

    struct Entity {
      number @0 :UInt16;
      union {
        gone @1 :Void;
        hidden @2 :Void;  # SendEntity has refused, so the ordinary entity is not sent either.
        shown @3 :Data;
      }
    }
  }

  struct Print {
    client @0 :UInt8;
    level @1 :UInt8;
    text @2 :Text;
  }

  struct Delivery {
    clients @0 :Data;  # A slot in each byte.
    reliable @1 :Bool;
    multicast @2 :Bool;  # It is for no one client, so a demo keeps it even if nobody is in reach.
  }

  struct Sound {
    delivery @0 :Delivery;
    index @1 :UInt8;
    entity @2 :UInt16;
    channel @3 :UInt8;
    volume @4 :UInt8;       # In 255ths.
    attenuation @5 :UInt8;  # In 64ths.
    delayMs @6 :UInt8;
    x @7 :Int16;            # In eighths of a unit.
    y @8 :Int16;
    z @9 :Int16;
    positioned @10 :Bool;   # A client cannot work the origin out from the entity.
  }

  struct Message {
    delivery @0 :Delivery;
    bytes @1 :Data;
  }
}
