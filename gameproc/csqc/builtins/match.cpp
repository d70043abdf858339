// What the server has told: stats, players, configstrings and entities' messages.
#include <functional>

#include "gameproc/csqc/builtins.h"
#include "shared/protocol/player_skin.h"

namespace bulkhead::csqc {
namespace {

int stat_index(Call call, int stats = 1) {
  if (call.whole(0) < 0 || call.whole(0) > kFirstScore - stats)
    trap("reads stat {}, which does not exist", call.number(0));
  return call.whole(0);
}

std::int32_t stat_at(const Outlook& outlook, int index) {
  return index < kMaxStats ? outlook.frame.player.stats[index]
                           : static_cast<std::int32_t>(outlook.values[index]);
}

void float_stat(Module& module, Call call) {
  const int index = stat_index(call);
  const std::int32_t stat = stat_at(module.outlook, index);
  call.give(index < kMaxStats ? static_cast<float>(stat) : std::bit_cast<float>(stat));
}

// With two arguments it is one bit, and with a count of 0 the whole.
void whole_stat(Module& module, Call call) {
  const std::int32_t stat = stat_at(module.outlook, stat_index(call));
  const int count = call.count < 2 ? 0 : call.count == 2 ? 1 : std::clamp(call.whole(2), 0, 32);
  if (count == 0) return call.give(stat);
  const std::uint64_t shifted =
      std::uint64_t{static_cast<std::uint32_t>(stat)} >> std::clamp(call.whole(1), 0, 32);
  call.give(static_cast<double>(shifted & ((std::uint64_t{1} << count) - 1)));
}

std::string_view configstring_at(const Outlook& outlook, int index) {
  return Configstrings::valid(index) ? outlook.configstrings[index] : "";
}

// One of Quake II's own stats names a configstring.
void string_stat(Module& module, Call call) {
  const Outlook& outlook = module.outlook;
  const int index = stat_index(call, kStatsInString);
  call.give_text(index < kMaxStats ? configstring_at(outlook, stat_at(outlook, index))
                                   : std::string_view(reinterpret_cast<const char*>(&outlook.values[index]),
                                                      kStatsInString * sizeof outlook.values[index]));
}

Score score_of(const Outlook& outlook, int slot) { return Score::of(outlook.values[kFirstScore + slot]); }

// The best is -1. Negative if there are not so many.
int slot_ranked(const Outlook& outlook, int rank) {
  std::vector<int> slots;
  for (int slot = 0; slot < kMaxClients; slot++) {
    if (score_of(outlook, slot).ping >= 0) slots.push_back(slot);
  }
  std::ranges::stable_sort(slots, std::greater(), [&](int slot) { return score_of(outlook, slot).frags; });
  return ~rank < std::ssize(slots) ? slots[~rank] : -1;
}

// Only a server with the extension says which slots are taken. Quake II's players have skins, and no colours.
std::string player_key(const Outlook& outlook, int slot, std::string_view key) {
  if (slot < 0 || slot >= kMaxClients) return "";
  const Score score = score_of(outlook, slot);
  const PlayerSkin player = parse_player_skin(outlook.configstrings[kCsPlayerSkins + slot]);
  const bool are_scores_told = outlook.slot >= 0 && score_of(outlook, outlook.slot).ping >= 0;
  if (are_scores_told ? score.ping < 0 : player.name.empty()) return "";
  if (key == "name") return player.name;
  if (key == "skin") return player.model + "/" + player.skin;
  if (key == "frags") return std::to_string(score.frags);
  if (key == "ping") return std::to_string(std::max<int>(score.ping, 0));
  return key == "topcolor" || key == "bottomcolor" ? "0" : "";
}

void get_player_key(Module& module, Call call) {
  const int asked = call.whole(0);
  call.give_text(
      player_key(module.outlook, asked < 0 ? slot_ranked(module.outlook, asked) : asked, call.text(1)));
}

template <typename Read>
auto read_message(Module& module, const Read& read) {
  if (!module.message) trap("reads a message outside CSQC_Ent_Update");
  const auto value = read(*module.message);
  if (!module.message->ok()) trap("reads past the end of what SendEntity wrote");
  return value;
}

// A `Wire` of 1 stands for kNumerator / kDenominator.
template <typename Wire, int kNumerator = 1, int kDenominator = 1>
void read_number(Module& module, Call call) {
  call.give(static_cast<double>(read_message(module, std::mem_fn(&Reader::get<Wire>))) * kNumerator /
            kDenominator);
}

constexpr Builtin kMatchBuiltins[] = {
    {330, "getstatf", "f:f", float_stat},
    {331, "getstati", "f:fff", whole_stat},
    {332, "getstats", "s:f", string_stat},
    {348, "getplayerkey", "s:fs", get_player_key, Builtin::kSlow},
    {349, "isdemo", "f:", [](Module& m, Call c) { c.give(m.outlook.is_demo); }},
    {350, "isserver", "f:", [](Module& m, Call c) { c.give(m.outlook.is_local); }},
    {360, "readbyte", "f:", read_number<std::uint8_t>},
    {361, "readchar", "f:", read_number<std::int8_t>},
    {362, "readshort", "f:", read_number<std::int16_t>},
    {363, "readlong", "f:", read_number<std::int32_t>},
    {364, "readcoord", "f:", read_number<std::int16_t, 1, 8>},
    {365, "readangle", "f:", read_number<std::int8_t, 360, 256>},
    {366, "readstring",
     "s:", [](Module& m, Call c) { c.give_text(read_message(m, std::mem_fn(&Reader::string))); }},
    {367, "readfloat", "f:", read_number<float>},
    {370, "getconfigstring", "s:f",
     [](Module& m, Call c) { c.give_text(configstring_at(m.outlook, c.whole(0))); }},
};

}  // namespace

Builtins match_builtins() { return kMatchBuiltins; }

}  // namespace bulkhead::csqc
