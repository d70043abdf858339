@0xc4a7d1e90b53f268;
# The boundary between the client and the process of its client module.
#
# For each picture the client sends a turn: what has changed, and what has happened, since the last. The module
# answers with its outcome. Traces, player physics, cvars, stats and the sizes of pictures are answered inside.
#
# A process serves one level. Event journals hold outcomes, so no field of those may change meaning.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("bulkhead::rpc");

using Game = import "game.capnp";

interface ClientModule {
  turn @0 (turn :Turn) -> (outcome :Outcome);
  # One turn is in flight at a time, and the process never calls the client.
}

struct Turn {
  # The fields are in the order in which they take effect. CSQC_Init comes before the entities of the first turn.

  start @0 :Start;  # Null after the first.
  cvars @1 :List(Game.Cvar);
  configstrings @2 :List(Game.Configstring);
  keys @3 :List(Key);  # All of them, or null if no binding has changed.
  values @4 :List(Game.CustomValue);
  frame @5 :Data;      # A whole one in protocol 34, with only its solid entities. Null unless it is new.
  settledMove @6 :UInt32;           # The number of the last that the frame shows.
  moves @7 :List(Game.Input.Move);  # Those after it. The last is still being made.
  now @8 :Now;
  entities @9 :List(Entity);
  events @10 :List(Event);
  isLast @11 :Bool;    # CSQC_Shutdown is called, in the place of CSQC_UpdateView.

  struct Start {
    union {
      bytecode @0 :Data;
      library @1 :Text;
    }
    bsp @2 :Data;
    slot @3 :Int16;  # -1 for none.
    moveStyle @4 :UInt8;
    isDemo @5 :Bool;
    isLocal @6 :Bool;
    seed @7 :UInt32;
  }

  struct Key {
    code @0 :UInt16;  # As DarkPlaces numbers them.
    name @1 :Text;
    binding @2 :Text;
  }

  struct Now {
    time @0 :Float64;        # The game time that is drawn, in seconds.
    serverTime @1 :Float64;  # That of the newest frame.
    realSeconds @2 :Float32;  # Since the last turn.
    timeScale @3 :Float32;
    eye @4 :Vector;  # The engine's own view, predicted.
    angles @5 :Vector;
    fovY @6 :Float32;
    width @7 :Float32;  # vid_conwidth
    height @8 :Float32;
  }

  struct Entity {
    number @0 :UInt16;
    time @1 :Float64;  # Of the frame that brought it.
    union {
      gone @2 :Void;
      data @3 :Data;
    }
  }

  struct Event {
    union {
      keyDown @0 :UInt16;
      keyUp @1 :UInt16;
      mouse :group {
        x @2 :Float32;
        y @3 :Float32;
      }
      command @4 :Text;
      stuffed @5 :Text;
      centerPrint @6 :Text;
      print @7 :Text;  # A whole line.
    }
  }
}

struct Vector {
  x @0 :Float32;
  y @1 :Float32;
  z @2 :Float32;
}

struct Outcome {
  # ipc/rpc/outcome.h describes the fields, and has their limits.

  error @0 :Text;
  deeds @1 :List(Deed);
  taken @2 :List(Bool);
  entries @3 :UInt16;
  sensitivity @4 :Float32;
  listener @5 :Listener;

  flats @6 :List(Flat);
  letters @7 :Data;
  views @8 :List(View);
  models @9 :List(Model);
  lights @10 :List(Light);

  struct Listener {
    origin @0 :Vector;
    right @1 :Vector;
  }

  struct Deed {
    union {
      print @0 :Text;
      centerPrint @1 :Text;
      command @2 :Text;
      setCvar :group {
        name @3 :Text;
        value @4 :Text;
      }
      addCommand @5 :Text;
      addModel @6 :Text;
      addPicture @7 :Text;
      loadSound @8 :Text;
      sound @9 :Sound;
      particles @10 :Particles;
      lightStyle :group {
        number @11 :UInt8;
        letters @12 :Text;
      }
    }
  }

  struct Sound {
    name @0 :Text;
    origin @1 :Vector;
    entity @2 :UInt16;
    channel @3 :UInt8;
    volume @4 :Float32;
    attenuation @5 :Float32;
    loops @6 :Bool;
  }

  struct Particles {
    effect @0 :UInt8;
    origin @1 :Vector;
    toward @2 :Vector;
    amount @3 :Float32;
    colour @4 :UInt8;
    isTrail @5 :Bool;
  }

  struct Flat {
    kind @0 :UInt8;
    x @1 :Float32;
    y @2 :Float32;
    width @3 :Float32;
    height @4 :Float32;
    colour @5 :UInt32;
    first @6 :UInt32;
    count @7 :UInt16;
  }

  struct View {
    x @0 :Float32;
    y @1 :Float32;
    width @2 :Float32;
    height @3 :Float32;
    origin @4 :Vector;
    angles @5 :Vector;
    fovX @6 :Float32;
    fovY @7 :Float32;
    parts @8 :UInt8;
    flatsBefore @9 :UInt32;
    modelCount @10 :UInt32;
    lightCount @11 :UInt32;
  }

  struct Model {
    index @0 :Int16;
    player @1 :Int16;
    skin @2 :UInt16;
    frame @3 :UInt16;
    oldFrame @4 :UInt16;
    flags @5 :UInt16;
    oldShare @6 :Float32;
    alpha @7 :Float32;
    x @8 :Float32;
    y @9 :Float32;
    z @10 :Float32;
    pitch @11 :Float32;
    yaw @12 :Float32;
    roll @13 :Float32;
  }

  struct Light {
    origin @0 :Vector;
    colour @1 :Vector;
    radius @2 :Float32;
  }
}
