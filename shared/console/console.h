#pragma once

#include <functional>
#include <map>
#include <string>

#include <span>
#include "shared/console/command_buffer.h"
#include "shared/console/cvar_table.h"
#include "shared/console/tokens.h"

namespace bulkhead {

// One run of a command.
struct Invocation {
  static constexpr std::size_t kBytesPerCharge =
      256;  // A mod chooses how long its lists are, and pays for it.

  const Words& words;
  Rights rights;
  CommandBuffer& buffer;

  template <typename... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) const {
    const std::string text = fmt::format(format, std::forward<Args>(args)...);
    if (rights == Rights::kMod) buffer.charge(static_cast<int>(text.size() / kBytesPerCharge));
    buffer.print(text);
  }
};

struct CommandSpec {
  std::string name;
  std::string arguments{};  // As "NAME [VALUE]". Those without brackets must be given.
  std::string help;
  bool for_mods = true;  // Without a grant.
  // It reads files or prints a long list, which costs a mod as much as hundreds of others.
  bool slow = false;
  // An alias may take its name. Every command that is added must allow that, since configs have such aliases.
  bool gives_way = false;
  std::function<Status(const Invocation&)> run;
};

// Commands, aliases and cvars, and the running of statements. The names of commands and aliases ignore case.
class Console {
 public:
  static constexpr std::size_t kMaxAliases = 4096;
  static constexpr std::size_t kAliasesKeptForAdmin = 512;

  // Declares the commands that need nothing but the console: set, alias, echo, wait, help and the lists.
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  CvarTable& cvars() { return cvars_; }
  const CvarTable& cvars() const { return cvars_; }
  void declare(CommandSpec command);

  bool has_command(std::string_view name) const;
  bool gives_way(std::string_view command) const;
  // Of commands, aliases and cvars. The list is sorted.
  bool knows(std::string_view name) const;
  std::vector<std::string> names() const;
  // By their names.
  const std::map<std::string, CommandSpec, std::less<>>& commands() const { return commands_; }

  // Is offered each statement first. One for which it returns nothing is run as usual.
  using Router = std::function<std::optional<Status>(const Invocation&)>;
  void set_router(Router router) { router_ = std::move(router); }

  // From now on, Rights::kMod may run only these of the commands that have been declared.
  void limit_mods_to(std::span<const std::string_view> commands);
  void remove_aliases_of(Rights author);
  // None if there is no such alias.
  std::optional<Rights> author_of_alias(std::string_view name) const;

  // Runs statements until the buffer has none to give. Errors are printed to it, with their file and line.
  void run(CommandBuffer& buffer);

 private:
  struct Alias {
    std::string text;
    Rights rights;
  };

  Status execute(const Statement& statement, CommandBuffer& buffer);

  void declare_builtins();
  Status show_cvar(const CvarTable::Entry& entry, const Invocation& call) const;
  Status set_cvar(const Invocation& call, std::string_view name, std::string_view value, int flags);
  Status set(const Invocation& call, int flags);
  Status check_alias_owner(const std::string& name, Rights rights) const;
  Status alias(const Invocation& call);
  Status unalias(const Invocation& call);
  Status help(const Invocation& call) const;
  Status list_commands(const Invocation& call) const;
  Status list_cvars(const Invocation& call) const;

  CvarTable cvars_;
  std::map<std::string, CommandSpec, std::less<>> commands_;
  std::map<std::string, Alias, std::less<>> aliases_;
  Router router_;
};

// Has `script` run before the rest of the buffer. `name` is for the error, should it never end.
Status insert_script(CommandBuffer& buffer, Script script, std::string_view name);

}  // namespace bulkhead
