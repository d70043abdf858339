#include "shared/console/script_commands.h"

#include <algorithm>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

// A cvar as one command sees it.
struct Operand {
  std::string name;
  std::string value;  // The latched one, if there is one.
  Rights rights;      // Of the command, or of the value's author if those are fewer.
};

Result<Operand> operand_of(const CvarTable& cvars, const Invocation& call) {
  const CvarTable::Entry* entry = cvars.find_typed(call.words[1]);
  if (entry == nullptr) return fail("there is no cvar {}", call.words[1]);
  const Cvar& cvar = entry->cvar;
  if (entry->spec && entry->spec->mod == ModAccess::kNone)
    return fail("{} is a secret, which {} does not read", cvar.name, call.words[0]);
  return Operand{cvar.name, cvar.latched.value_or(cvar.value), std::min(call.rights, entry->author)};
}

// As a statement, so that it is checked and answered like any other `set`.
Status set_next(const Invocation& call, const std::string& name, const std::string& value, Rights rights) {
  return insert_script(call.buffer, {requoted({{"set", name, value}, ""}), rights, "", true}, call.words[0]);
}

Status toggle(const CvarTable& cvars, const Invocation& call) {
  const Result<Operand> cvar = operand_of(cvars, call);
  if (!cvar) return cvar.error();
  std::vector<std::string> values(call.words.list.begin() + 2, call.words.list.end());
  if (values.empty()) values = {"0", "1"};
  const auto now = std::ranges::find_if(
      values, [&](const std::string& it) { return equal_ignoring_case(it, cvar->value); });
  if (now == values.end())
    return fail(R"({} is "{}", which is not among the values to go through)", cvar->name, cvar->value);
  return set_next(call, cvar->name, now + 1 == values.end() ? values.front() : now[1], call.rights);
}

Status add_to_cvar(const CvarTable& cvars, const Invocation& call, double sign) {
  const Result<Operand> cvar = operand_of(cvars, call);
  if (!cvar) return cvar.error();
  const std::optional<double> value = parse_number<double>(trim(cvar->value));
  const std::optional<double> step = call.words.size() > 2 ? parse_number<double>(call.words[2]) : 1;
  if (!value) return fail(R"({} is "{}", which is no number)", cvar->name, cvar->value);
  if (!step) return fail(R"({} takes a number, not "{}")", call.words[0], call.words[2]);
  return set_next(call, cvar->name, fmt::format("{:.12g}", *value + sign * *step), cvar->rights);
}

Status reset_cvar(const CvarTable& cvars, const Invocation& call) {
  const CvarTable::Entry* entry = cvars.find_typed(call.words[1]);
  if (entry == nullptr || !entry->spec)
    return fail("{} is no cvar of the engine's, so its default is not known", call.words[1]);
  return set_next(call, entry->cvar.name, entry->spec->initial, call.rights);
}

Status run_cvar(const CvarTable& cvars, const Invocation& call) {
  const Result<Operand> cvar = operand_of(cvars, call);
  return cvar ? insert_script(call.buffer, {cvar->value, cvar->rights}, cvar->name) : cvar.error();
}

Result<bool> compare(std::string_view left, const std::string& test, std::string_view right) {
  const std::optional<double> a = parse_number<double>(left), b = parse_number<double>(right);
  const bool numbers = a && b;
  const bool same = numbers ? *a == *b : left == right;
  const bool within = right.find(left) != right.npos;
  const bool within_any_case = to_lower(right).find(to_lower(left)) != std::string::npos;
  const struct {
    std::string_view name;
    bool applies, holds;
  } tests[] = {
      {"==", true, same},
      {"!=", true, !same},
      {"<>", true, !same},
      {"<", numbers, a < b},
      {"<=", numbers, a <= b},
      {">", numbers, a > b},
      {">=", numbers, a >= b},
      {"eq", true, equal_ignoring_case(left, right)},
      {"ne", true, !equal_ignoring_case(left, right)},
      {"isin", true, within},
      {"!isin", true, !within},
      {"isini", true, within_any_case},
      {"!isini", true, !within_any_case},
  };
  for (const auto& each : tests) {
    if (each.name != test) continue;
    if (!each.applies) return fail(R"({} compares numbers, not "{}" and "{}")", test, left, right);
    return each.holds;
  }
  return fail("if has no test {}; `help if` lists them", test);
}

Status branch(const Invocation& call) {
  const Result<bool> holds = compare(call.words[1], to_lower(call.words[2]), call.words[3]);
  if (!holds) return holds.error();
  const std::vector<std::string>& all = call.words.list;
  const auto first = all.begin() + (equal_ignoring_case(all[4], "then") ? 5 : 4);
  const auto otherwise =
      std::find_if(first, all.end(), [](const std::string& it) { return equal_ignoring_case(it, "else"); });
  Words chosen;
  if (*holds) chosen.list.assign(first, otherwise);
  if (!*holds && otherwise != all.end()) chosen.list.assign(otherwise + 1, all.end());
  // One word is a script in quotes.
  return insert_script(call.buffer, {chosen.size() == 1 ? chosen.list[0] : requoted(chosen), call.rights},
                       "if");
}

}  // namespace

void declare_script_commands(Console& console) {
  const CvarTable& cvars = console.cvars();
  console.declare({.name = "toggle",
                   .arguments = "CVAR [VALUE]...",
                   .help = "Switches a cvar between 0 and 1, or to the next of the values.",
                   .gives_way = true,
                   .run = [&](const Invocation& call) { return toggle(cvars, call); }});
  console.declare({.name = "inc",
                   .arguments = "CVAR [AMOUNT]",
                   .help = "Adds 1 to a cvar, or the amount.",
                   .gives_way = true,
                   .run = [&](const Invocation& call) { return add_to_cvar(cvars, call, 1); }});
  console.declare({.name = "dec",
                   .arguments = "CVAR [AMOUNT]",
                   .help = "Takes 1 from a cvar, or the amount.",
                   .gives_way = true,
                   .run = [&](const Invocation& call) { return add_to_cvar(cvars, call, -1); }});
  console.declare({.name = "reset",
                   .arguments = "CVAR",
                   .help = "Gives one of the engine's cvars its default.",
                   .gives_way = true,
                   .run = [&](const Invocation& call) { return reset_cvar(cvars, call); }});
  console.declare({.name = "vstr",
                   .arguments = "CVAR",
                   .help = "Runs the commands that a cvar holds.",
                   .gives_way = true,
                   .run = [&](const Invocation& call) { return run_cvar(cvars, call); }});
  console.declare({.name = "if",
                   .arguments = "A TEST B COMMAND [else COMMAND]",
                   .help = "Runs a command, which may follow `then`, if the test holds: ==, !=, <, <=, > or "
                           ">=; eq or ne, which "
                           "ignore case; isin or !isin, for A within B; isini or !isini, which ignore case.",
                   .gives_way = true,
                   .run = branch});
}

}  // namespace bulkhead
