// The player's console, cvars and keys, and aids to debugging.
#include "gameproc/csqc/builtins.h"
#include "shared/base/text.h"
#include "shared/console/cvar.h"

namespace bulkhead::csqc {
namespace {

constexpr int kLookUpCost = 40;

float cvar_number(const Module& module, std::string_view name) {
  return std::strtof(module.outlook.cvar(name).c_str(), nullptr);
}

// If the client refuses, it tells the true value with the next turn.
void set_cvar(Module& module, Call call) {
  const std::string name = checked_name(call.text(0)), value(call.text(1).substr(0, Outcome::kLongestText));
  auto& cvars = module.outlook.cvars;
  if (cvars.size() >= kMaxCvars && !cvars.contains(name)) trap("makes more than {} cvars", kMaxCvars);
  cvars[name] = value;
  module.report.add(deed::SetCvar{name, value});
}

// A client empties the cvars that a server or a module has made when it leaves, and removes none.
void register_cvar(Module& module, Call call) {
  const bool is_new = module.outlook.cvar(call.text(0)).empty();
  if (is_new) set_cvar(module, call);
  call.give(is_new);
}

void print_for_developer(Module& module, Call call) {
  if (cvar_number(module, "developer") != 0) module.report.print(call.texts(0));
}

void centre_print(Module& module, Call call) {
  module.report.add(deed::CenterPrint{call.texts(0).substr(0, Outcome::kLongestText)});
}

void check_extension(Module&, Call call) {
  call.give(equal_ignoring_case(call.text(0), "EXT_CSQC") || equal_ignoring_case(call.text(0), "TIMESCALE"));
}

template <typename Test>
const Outlook::Key& key_where(const Module& module, const Test& test) {
  static const Outlook::Key kNone{-1, "", ""};
  const auto found = std::ranges::find_if(module.outlook.keys, test);
  return found != module.outlook.keys.end() ? *found : kNone;
}

const Outlook::Key& key_in(const Module& module, Call call) {
  return key_where(module, [&](const Outlook::Key& key) { return key.code == call.whole(0); });
}

void number_of_key(Module& module, Call call) {
  call.give(key_where(module, [&](const Outlook::Key& key) {
              return equal_ignoring_case(key.name, call.text(0));
            }).code);
}

void scale_sensitivity(Module& module, Call call) {
  module.report.outcome.sensitivity = std::clamp(tamed(call.number(0)), 0.F, Outcome::kMostSensitivity);
}

constexpr Builtin kConsoleBuiltins[] = {
    {6, "breakpoint", "-:", [](Module& m, Call) { m.report.print("breakpoint\n" + m.program->stack()); },
     Builtin::kSlow},
    {10, "error", "-:s", [](Module&, Call c) { trap("has raised an error: {:.512}", trim(c.texts(0))); }},
    {25, "dprint", "-:s", print_for_developer, kLookUpCost},
    {29, "traceon", "-:", [](Module& m, Call) { m.program->set_tracing(true); }},
    {30, "traceoff", "-:", [](Module& m, Call) { m.program->set_tracing(false); }},
    {45, "cvar", "f:s", [](Module& m, Call c) { c.give(cvar_number(m, c.text(0))); }, kLookUpCost},
    {46, "localcmd", "-:s", [](Module& m, Call c) { m.report.command(c.texts(0)); }, kLookUpCost},
    {72, "cvar_set", "-:ss", set_cvar, kLookUpCost},
    {73, "centerprint", "-:s", centre_print, kLookUpCost},
    {93, "registercvar", "f:ss", register_cvar, kLookUpCost},
    {99, "checkextension", "f:s", check_extension},
    {338, "cprint", "-:s", centre_print, kLookUpCost},
    {339, "print", "-:s", [](Module& m, Call c) { m.report.print(c.texts(0)); }, kLookUpCost},
    {340, "keynumtostring", "s:f", [](Module& m, Call c) { c.give_text(key_in(m, c).name); }, kLookUpCost},
    {341, "stringtokeynum", "f:s", number_of_key, Builtin::kSlow},
    {342, "getkeybind", "s:f", [](Module& m, Call c) { c.give_text(key_in(m, c).binding); }, kLookUpCost},
    {343, "setwantskeys", "-:f", [](Module& m, Call c) { m.wants_keys = c.number(0) != 0; }},
    {344, "getmousepos", "v:", [](Module& m, Call c) { c.give(m.pointer); }},
    {346, "setsensitivityscaler", "-:f", scale_sensitivity},
    {352, "registercommand", "-:s",
     [](Module& m, Call c) { m.report.add(deed::AddCommand{checked_name(c.text(0))}); }},
    {448, "cvar_string", "s:s", [](Module& m, Call c) { c.give_text(m.outlook.cvar(c.text(0))); },
     kLookUpCost},
};

}  // namespace

Builtins console_builtins() { return kConsoleBuiltins; }

}  // namespace bulkhead::csqc
