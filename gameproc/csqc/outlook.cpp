#include "gameproc/csqc/outlook.h"

#include "ipc/rpc/convert.h"
#include "ipc/rpc/outcome.h"

namespace bulkhead::csqc {

Outlook::Outlook(rpc::Turn::Start::Reader start)
    : slot(start.getSlot()),
      move_style{start.getMoveStyle()},
      is_demo(start.getIsDemo()),
      is_local(start.getIsLocal()) {}

bool Outlook::update(rpc::Turn::Reader turn) {
  for (const auto cvar : turn.getCvars()) cvars[cvar.getName().cStr()] = from_rpc(cvar.getValue());
  for (const auto string : turn.getConfigstrings())
    configstrings.set(string.getIndex(), from_rpc(string.getText()));
  if (turn.hasKeys()) keys.clear();
  for (const auto key : turn.getKeys())
    keys.push_back({key.getCode(), key.getName().cStr(), key.getBinding().cStr()});
  for (const auto value : turn.getValues()) values.at(value.getIndex()) = value.getBits();
  if (!turn.hasNow()) return false;

  newest_move = settled_move = turn.getSettledMove();
  for (const auto made : turn.getMoves()) {
    newest_move++;
    moves[newest_move % moves.size()] = {newest_move, from_rpc(made)};
  }

  const auto now = turn.getNow();
  time = now.getTime();
  server_time = now.getServerTime();
  real_seconds = now.getRealSeconds();
  time_scale = now.getTimeScale();
  eye = from_rpc(now.getEye());
  angles = from_rpc(now.getAngles());
  fov_y = now.getFovY();
  width = now.getWidth();
  height = now.getHeight();

  if (!turn.hasFrame()) return false;
  Reader in({turn.getFrame().begin(), turn.getFrame().size()});
  frame = read_frame(
      in, [](int) { return nullptr; }, kNoBaselines);
  return true;
}

std::string Outlook::cvar(std::string_view name) const {
  if (name == "timescale" || name == "host_timescale") return fmt::format("{}", time_scale);
  const auto found = cvars.find(name);
  return found != cvars.end() ? found->second : "";
}

const UserCmd* Outlook::move(std::uint32_t number) const {
  const Move& kept = moves[number % moves.size()];
  return number != 0 && kept.number == number && number <= newest_move ? &kept.command : nullptr;
}

}  // namespace bulkhead::csqc
