#include "gameproc/csqc/variables.h"

namespace bulkhead::csqc {
namespace {

using enum quakec::Type;

// clang-format off
constexpr Declaration kGlobals[] = {
    {"self", kEntity}, {"other", kEntity}, {"world", kEntity}, {"time", kFloat}, {"frametime", kFloat},
    {"org_frametime", kFloat}, {"cpu_frametime", kFloat}, {"servertime", kFloat},
    {"player_localentnum", kFloat}, {"player_localnum", kFloat}, {"maxclients", kFloat},
    {"clientcommandframe", kFloat}, {"servercommandframe", kFloat}, {"mapname", kString},
    {"v_forward", kVector}, {"v_up", kVector}, {"v_right", kVector}, {"trace_allsolid", kFloat},
    {"trace_startsolid", kFloat}, {"trace_fraction", kFloat}, {"trace_endpos", kVector},
    {"trace_plane_normal", kVector}, {"trace_plane_dist", kFloat}, {"trace_ent", kEntity},
    {"trace_inopen", kFloat}, {"trace_inwater", kFloat}, {"trace_networkentity", kFloat},
    {"pmove_org", kVector}, {"pmove_vel", kVector}, {"pmove_mins", kVector}, {"pmove_maxs", kVector},
    {"pmove_type", kFloat}, {"pmove_flags", kFloat}, {"pmove_time", kFloat}, {"pmove_gravity", kFloat},
    {"input_timelength", kFloat}, {"input_angles", kVector}, {"input_movevalues", kVector},
    {"input_buttons", kFloat},
};

constexpr Declaration kFields[] = {
    {"modelindex", kFloat}, {"absmin", kVector}, {"absmax", kVector}, {"entnum", kFloat},
    {"drawmask", kFloat}, {"predraw", kFunction}, {"renderflags", kFloat}, {"movetype", kFloat},
    {"solid", kFloat}, {"origin", kVector}, {"oldorigin", kVector}, {"velocity", kVector},
    {"angles", kVector}, {"avelocity", kVector}, {"classname", kString}, {"model", kString},
    {"frame", kFloat}, {"skin", kFloat}, {"mins", kVector}, {"maxs", kVector}, {"size", kVector},
    {"touch", kFunction}, {"use", kFunction}, {"think", kFunction}, {"blocked", kFunction},
    {"nextthink", kFloat}, {"chain", kEntity}, {"enemy", kEntity}, {"flags", kFloat}, {"colormap", kFloat},
    {"owner", kEntity}, {"alpha", kFloat}, {"frame2", kFloat}, {"lerpfrac", kFloat}, {"ideal_yaw", kFloat},
    {"yaw_speed", kFloat}, {"goalentity", kEntity},
};
// clang-format on

static_assert(std::size(kGlobals) == static_cast<int>(Global::kInputButtons) + 1);
static_assert(std::size(kFields) == static_cast<int>(Field::kGoal) + 1);

// `cells` grows by those that are not named.
Result<std::vector<Cell>> places_of(std::span<const Declaration> wanted,
                                    const quakec::Progs::Definitions& named, Cell& cells) {
  std::vector<Cell> places;
  for (const auto& [name, type] : wanted) {
    const auto found = named.find(name);
    if (found != named.end() && found->second.type != type)
      return fail("it gives {} another type than the SDK's csdefs.qc does", name);
    places.push_back(found != named.end() ? found->second.offset : cells);
    if (found == named.end()) cells += cells_of(type);
  }
  return places;
}

}  // namespace

std::span<const Declaration> global_declarations() { return kGlobals; }
std::span<const Declaration> field_declarations() { return kFields; }

Result<Variables> Variables::of(const quakec::Progs& progs) {
  Cell global_cells = progs.globals.size(), field_cells = progs.field_cells;
  Result<std::vector<Cell>> globals = places_of(kGlobals, progs.named_globals, global_cells);
  if (!globals) return globals.error();
  Result<std::vector<Cell>> fields = places_of(kFields, progs.named_fields, field_cells);
  if (!fields) return fields.error();
  std::vector<Cell> initial = progs.globals;
  initial.resize(global_cells);
  return Variables({std::move(initial), field_cells, progs.strings}, std::move(*globals), std::move(*fields));
}

}  // namespace bulkhead::csqc
