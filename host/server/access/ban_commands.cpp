#include "host/server/access/ban_commands.h"

#include "host/server/clients/find_player.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kKickbanV6Bits = 64;

// A mod that has been granted the command acts for the admin.
Rights rights_over_bans(const Invocation& call, Console& console) {
  const bool granted = call.rights == Rights::kMod &&
                       console.cvars().policy().grants().commands.contains(to_lower(call.words[0]));
  return granted ? Rights::kConfig : call.rights;
}

Status add_ban(const Invocation& call, Bans& bans, Ban::Kind kind, Rights rights) {
  const Result<AddressRange> range = AddressRange::parse(call.words[1]);
  if (!range) return range.error();
  if (call.words[2].starts_with('/')) return fail("a mask follows its address without a space");
  return bans.add({kind, *range, call.words.join(2)}, rights);
}

Status delete_bans(const Invocation& call, Bans& bans, Ban::Kind kind, Rights rights) {
  const std::string_view which = call.words[1];
  std::vector<Bans::Entry> list = bans.list(kind);
  if (equal_ignoring_case(which, "all")) {
    std::erase_if(list, [&](const Bans::Entry& entry) { return !Bans::may_remove(entry, rights); });
    return bans.remove(list, rights);
  }

  const std::optional<std::size_t> id = parse_number<std::size_t>(which);
  const Result<AddressRange> range = AddressRange::parse(which);
  if (!id && !range) return range.error();
  for (std::size_t i = 0; i < list.size(); i++) {
    if (id ? *id != i + 1 : *range != list[i].ban.range) continue;
    Status removed = bans.remove({list[i]}, rights);
    if (removed) call.print("Removed the {} of {}\n", name_of(kind), list[i].ban.range.text());
    return removed;
  }
  return fail("there is no {0} {1}; `list{0}s` shows what there is", name_of(kind),
              id ? which : range->text());
}

std::string_view origin_of(const Bans::Entry& entry) {
  if (entry.is_stored) return "stored";
  return entry.author == Rights::kMod ? "mod" : entry.author == Rights::kAutoexec ? "autoexec" : "unsaved";
}

Status list_bans(const Invocation& call, Bans& bans, Ban::Kind kind) {
  const std::vector<Bans::Entry> list = bans.list(kind);
  if (list.empty()) {
    call.print("There are no {}s.\n", name_of(kind));
    return kOk;
  }
  std::string table =
      "id address/mask       hits origin   comment\n"
      "-- ------------------ ---- -------- -------\n";
  int id = 0;
  for (const Bans::Entry& entry : list) {
    table += fmt::format("{:<2} {:<18} {:<4} {:<8} {}\n", ++id, entry.ban.range.text(), entry.hits,
                         origin_of(entry), entry.ban.comment);
  }
  call.print("{}", table);
  return kOk;
}

Status kick_and_ban(const Invocation& call, Bans& bans, Roster& roster, Rights rights) {
  const Result<Client*> found = find_player(roster, call.words.join(1));
  if (!found) return found.error();
  Client& client = **found;
  if (client.is_local()) return fail("{} is this program's own player, who cannot be banned", client.name);
  roster.drop(client, "was kicked and banned");
  return bans.add({Ban::Kind::kBan, AddressRange::around(client.address, kKickbanV6Bits),
                   "Banned from this server as " + client.name},
                  rights);
}

void declare_commands_for(Ban::Kind kind, std::string_view effect, Console& console, Bans& bans) {
  const std::string_view name = name_of(kind);
  console.declare(
      {.name = fmt::format("add{}", name),
       .arguments = "ADDRESS [COMMENT]",
       .help = fmt::format("{} It is stored in bans.txt in homedir, unless it comes from the mod or "
                           "an autoexec.cfg.",
                           effect),
       .slow = true,
       .gives_way = true,
       .run = [&, kind](const Invocation& call) {
         return add_ban(call, bans, kind, rights_over_bans(call, console));
       }});
  console.declare(
      {.name = fmt::format("del{}", name),
       .arguments = "ADDRESS|NUMBER|all",
       .help = fmt::format("Removes a {0}, by its address and mask or by its number in list{0}s, or "
                           "all of them. The mod and an autoexec.cfg cannot remove the admin's.",
                           name),
       .slow = true,
       .gives_way = true,
       .run = [&, kind](const Invocation& call) {
         return delete_bans(call, bans, kind, rights_over_bans(call, console));
       }});
  console.declare({.name = fmt::format("list{}s", name),
                   .help = fmt::format("Shows the {}s, and how often each has applied in this run.", name),
                   .slow = true,
                   .gives_way = true,
                   .run = [&, kind](const Invocation& call) { return list_bans(call, bans, kind); }});
}

}  // namespace

void declare_ban_commands(Console& console, Bans& bans, Roster& roster) {
  declare_commands_for(
      Ban::Kind::kBan,
      "Refuses players from an address, or from a range as ADDRESS/MASK, and shows them the comment.",
      console, bans);
  declare_commands_for(Ban::Kind::kBlackhole,
                       "Ignores queries, connects and rcon from an address, or from a range as ADDRESS/MASK.",
                       console, bans);
  console.declare(
      {.name = "kickban",
       .arguments = "PLAYER",
       .help = "Disconnects a player, by number or by name, and bans their address or IPv6 network.",
       .slow = true,
       .gives_way = true,
       .run = [&](const Invocation& call) {
         return kick_and_ban(call, bans, roster, rights_over_bans(call, console));
       }});
}

}  // namespace bulkhead
