#include "host/daemon/foreign/foreign_names.h"

#include <fnmatch.h>

#include <span>
#include <string>

#include "shared/console/tokens.h"

namespace bulkhead {
namespace {

struct Family {
  std::string_view patterns;  // Parted by spaces.
  std::string_view hint{};
};

constexpr Family kForeignCvars[] = {
    {"libdir sys_forcegamelib", "the mod's library is looked for in its folder, under homedir and basedir"},
    {"cddir", "use basedir and homedir"},
    {"net_ip6 net_enable_ipv6", "ip chooses the address, for IPv6 too"},
    {"hostport ip_hostport", "use port"},
    {"logfile_timestamp*", "use logfile_prefix"},
    {"sv_entfile", "use map_override_path"},
    {"sv_restartmap sv_recycle", "the server recovers from a mod's faults by itself"},
    {"sv_anticheat_*", "there is no anticheat, so no client is checked"},
    {"sv_mvd_* mvd_*", "there is no MVD or GTV"},
    {"lrcon_password", "there is only rcon_password"},
    // Q2PRO.
    {"com_completion_* com_date_format com_debug_break com_fatal_error com_time_format console_prefix "
     "fs_autoexec fs_debug map_visibility_patch net_chantype net_clientport net_dropsim net_ignore_icmp "
     "net_log_* net_maxmsglen sv_allow_map sv_allow_nodelta sv_allow_unconnected_cmds sv_calcpings_method "
     "sv_cinematics sv_debug sv_enhanced_setplayer sv_force_reconnect sv_ghostime sv_lan_force_rate "
     "sv_max_packet_entities sv_max_rate sv_min_rate sv_novis sv_packetdup_hack sv_pad_packets "
     "sv_prioritize_entities sv_qwmod sv_timescale_* sv_trunc_packet_entities "
     "sys_allow_unsafe_savegames sys_console"},
    // R1Q2.
    {"logfile_filterlevel net_ignoreicmp sv_allownodelta sv_badcvarcheck sv_blackhole_mask sv_blackholes "
     "sv_download_drop_* sv_download_refuselimit sv_entity_inuse_hack sv_filter_stringcmds "
     "sv_filter_userinfo sv_format_string_hack sv_fpsflood sv_func_entities_hack sv_gamedebug sv_lag_stats "
     "sv_mapdownload_* sv_max_netdrop sv_max_packetdup sv_nc_* sv_new_entflags sv_no_game_serverinfo "
     "sv_packetentities_hack sv_predict_on_lag sv_randomframe sv_rcon_buffsize sv_rcon_showoutput "
     "sv_strict_userinfo_check sv_validate_playerskins"},
    // Yamagi Quake II.
    {"busywait colorterminal multicast sv_optimize_*_loadtime"},
    // id.
    {"fixedtime flushmap host_speeds log_stats map_noareas noipx nostdout noudp showclamp showdrop "
     "showpackets showtrace sv_reconnect_limit timedemo zombietime"},
};

constexpr Family kForeignCommands[] = {
    {"addhole delhole listholes", "use addblackhole, delblackhole and listblackholes"},
    {"addlrconcmd dellrconcmd listlrconcmds", "there is only rcon_password"},
    {"svac* addac* delac* listac*", "there is no anticheat"},
    {"mvd* addgtv* delgtv* listgtv*", "there is no MVD or GTV"},
    {"record stop", "use serverrecord and serverstop"},
    {"demomap", "the client plays demos"},
    {"recycle", "use game_restart or quit"},
    {"fs_restart net_restart", "the next `map` does that"},
    {"dir fdir whereis", "`path` shows where files are looked for"},
    {"listmaps", "at a terminal, Tab after `map` lists the maps"},
    {"gamemode", "set deathmatch or coop"},
    {"printall", "use say"},
    {"trigger untrigger", "sv_changemapcmd runs commands at each level"},
    {"addcvarban delcvarban listcvarbans checkcvarbans addfiltercmd delfiltercmd listfiltercmds "
     "adduserinfoban deluserinfoban listuserinfobans addcommandban delcommandban addnullcmd delnullcmd "
     "addwhitehole delwhitehole dumpents lasterror link unlink softlink softunlink macrolist net_stats "
     "pickclient stuffcvar resetall setenv showip z_stats"},
};

std::optional<std::string_view> hint_in(std::span<const Family> families, const std::string& name) {
  for (const Family& family : families) {
    for (const std::string& pattern : split_words(family.patterns).list) {
      if (fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0) return family.hint;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string_view> foreign_cvar_hint(std::string_view name) {
  return hint_in(kForeignCvars, std::string(name));
}

std::optional<std::string_view> foreign_command_hint(std::string_view name) {
  return hint_in(kForeignCommands, std::string(name));
}

}  // namespace bulkhead
