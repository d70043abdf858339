// Between the schema's types and the engine's, for those that cross in both directions.
#pragma once

#include <string>
#include <string_view>

#include "ipc/memory/board.h"
#include "ipc/rpc/game.capnp.h"
#include "shared/console/cvar.h"
#include "shared/console/tokens.h"
#include "shared/protocol/extension_messages.h"

namespace bulkhead {

inline capnp::Text::Reader to_rpc(const std::string& text) { return {text.c_str(), text.size()}; }

// Up to the first NUL, which is as far as C would read.
inline std::string_view from_rpc(capnp::Text::Reader text) { return text.cStr(); }

inline void to_rpc(const Cvar& cvar, rpc::Cvar::Builder out) {
  out.setName(to_rpc(cvar.name));
  out.setValue(to_rpc(cvar.value));
  if (cvar.latched) out.setLatched(to_rpc(*cvar.latched));
  out.setFlags(cvar.flags & kCvarFlags);
  out.setWithheld(cvar.withheld);
}

inline Cvar from_rpc(rpc::Cvar::Reader in) {
  Cvar cvar{in.getName().cStr(), in.getValue().cStr(), std::nullopt, in.getFlags() & kCvarFlags,
            in.getWithheld()};
  if (in.hasLatched()) cvar.latched = from_rpc(in.getLatched());
  return cvar;
}

inline Words from_rpc(rpc::Words::Reader in) {
  Words words{{}, in.getArgs().cStr()};
  for (const capnp::Text::Reader word : in.getArgv()) words.list.emplace_back(from_rpc(word));
  return words;
}

inline UserCmd from_rpc(rpc::Input::Move::Reader in) {
  return {in.getMsec(),    in.getButtons(),   {in.getPitch(), in.getYaw(), in.getRoll()},
          in.getForward(), in.getSide(),      in.getUp(),
          in.getImpulse(), in.getLightLevel()};
}

inline void to_rpc(const UserCmd& move, rpc::Input::Move::Builder out) {
  out.setMsec(move.msec);
  out.setButtons(move.buttons);
  out.setPitch(move.angles[0]);
  out.setYaw(move.angles[1]);
  out.setRoll(move.angles[2]);
  out.setForward(move.forward);
  out.setSide(move.side);
  out.setUp(move.up);
  out.setImpulse(move.impulse);
  out.setLightLevel(move.lightlevel);
}

inline void to_rpc(const std::vector<svc::CustomValue>& values, capnp::List<rpc::CustomValue>::Builder out) {
  for (std::size_t i = 0; i < values.size(); i++) {
    out[i].setIndex(values[i].index);
    out[i].setBits(values[i].bits);
  }
}

inline ClockReading from_rpc(rpc::Step::ClockReading::Reader in) {
  return {in.getNanoseconds(), in.getClock(), in.getRepeats()};
}

}  // namespace bulkhead
