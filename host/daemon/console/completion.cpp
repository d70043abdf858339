#include "host/daemon/console/completion.h"

#include <algorithm>

#include "host/core/files/disk.h"
#include "host/server/saves/save_folder.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

using Names = std::vector<std::string>;

struct Question {
  const Console& console;
  const Overview& server;
  Words before;      // Of the same statement.
  std::string word;  // As far as it has been typed, without its quote.
};

std::shared_ptr<const SearchPath> files_of(const Overview& server) {
  const std::shared_ptr<const Mod>& mod = server.match.plan.mod;
  return mod ? mod->files : server.match.index_next_files();
}

Names all_names(const Question& question) { return question.console.names(); }

Names cvar_names(const Question& question) {
  Names names;
  for (const CvarTable::Entry* entry : question.console.cvars().sorted()) names.push_back(entry->cvar.name);
  return names;
}

Names alias_names(const Question& question) {
  Names names = question.console.names();
  std::erase_if(names, [&](const std::string& name) { return !question.console.author_of_alias(name); });
  return names;
}

Names map_names(const Question& question) {
  constexpr std::string_view kEnding = ".bsp";
  Names names = files_of(question.server)->list("maps", kEnding);
  for (std::string& name : names) name.resize(name.size() - kEnding.size());
  return names;
}

// One folder at a time, since a game may have a hundred thousand files.
Names config_names(const Question& question) {
  const GameFolders folders = files_of(question.server)->folders();
  const std::string inner = question.word.substr(0, question.word.rfind('/') + 1);
  Names names;
  if (inner.starts_with('/') || inner.find("..") != inner.npos) return names;
  for (const std::string_view game : {std::string_view(folders.game), kBaseGame}) {
    for (const std::filesystem::path& folder : folders.installed(game)) {
      for (const std::string& name : names_in(folder / inner)) {
        std::error_code missing;
        if (has_extension(name, ".cfg")) {
          names.push_back(inner + name);
        } else if (name.find('.') == name.npos &&
                   std::filesystem::is_directory(folder / inner / name, missing)) {
          names.push_back(inner + name + "/");
        }
      }
    }
  }
  return names;
}

Names save_names(const Question& question) {
  Names names;
  for (const SaveFolder::Entry& save : SaveFolder(files_of(question.server)->folders()).list())
    names.push_back(save.name);
  return names;
}

Names player_names(const Question& question) {
  Names names;
  for (const Client* client : question.server.roster.players()) {
    if (!parse_number<int>(client->name)) names.push_back(client->name);  // That would be taken for a slot.
  }
  return names;
}

// Never a secret, which someone may be reading over the admin's shoulder.
Names value_of(const Question& question, std::string_view cvar) {
  return {std::string(question.console.cvars().value_for(Rights::kConfig, cvar))};
}

struct FirstArgument {
  std::string_view command;
  Names (*names)(const Question&);
};

constexpr FirstArgument kFirstArguments[] = {
    {"alias", alias_names}, {"unalias", alias_names},  {"help", all_names},        {"cvarlist", cvar_names},
    {"set", cvar_names},    {"seta", cvar_names},      {"sets", cvar_names},       {"setu", cvar_names},
    {"toggle", cvar_names}, {"inc", cvar_names},       {"dec", cvar_names},        {"reset", cvar_names},
    {"vstr", cvar_names},   {"map", map_names},        {"gamemap", map_names},     {"exec", config_names},
    {"kick", player_names}, {"kickban", player_names}, {"dumpuser", player_names}, {"stuff", player_names},
    {"save", save_names},   {"load", save_names},      {"delsave", save_names},
};

Names candidates(const Question& question) {
  const Words& before = question.before;
  if (before.size() == 0) return all_names(question);
  const std::string command = to_lower(before[0]);
  if (before.size() == 2 && (command == "set" || command == "seta" || command == "sets"))
    return value_of(question, before[1]);
  if (before.size() > 1) return {};
  const auto* const known = std::ranges::find(kFirstArguments, command, &FirstArgument::command);
  return known != std::end(kFirstArguments) ? known->names(question) : value_of(question, before[0]);
}

std::size_t start_of_last_word(std::string_view statement) {
  std::size_t start = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < statement.size(); i++) {
    if (statement[i] == '"') quoted = !quoted;
    if (statement[i] == ' ' && !quoted) start = i + 1;
  }
  return start;
}

std::string shared_start(const Names& names) {
  std::string_view shared = names.front();
  for (const std::string_view name : names) {
    while (!equal_ignoring_case(name.substr(0, shared.size()), shared)) shared.remove_suffix(1);
  }
  return std::string(shared);
}

}  // namespace

Completion complete(std::string_view typed, const Console& console, const Overview& server) {
  if (typed.starts_with('/')) typed.remove_prefix(1);
  while (statement_length(typed) < typed.size()) typed.remove_prefix(statement_length(typed) + 1);
  const std::size_t start = start_of_last_word(typed);
  Question question{console, server, split_words(typed.substr(0, start)), std::string(typed.substr(start))};
  const bool has_quote = std::erase(question.word, '"') > 0;

  Names names = candidates(question);
  std::erase_if(names, [&](const std::string& name) {
    const bool can_be_typed =
        !name.empty() && name == printable(name) && name.find_first_of("\"\t\n") == name.npos;
    return !can_be_typed ||
           !equal_ignoring_case(std::string_view(name).substr(0, question.word.size()), question.word);
  });
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  if (names.empty()) return {};

  const std::string shared = shared_start(names);
  if (names.size() > 1 && shared.size() == question.word.size()) return {0, "", std::move(names)};
  const bool quoted = has_quote || requoted({{shared}, ""}) != shared;
  const bool whole = names.size() == 1 && !shared.ends_with('/');
  const std::string_view quote = quoted ? "\"" : "";
  return {typed.size() - start,
          whole ? fmt::format("{0}{1}{0} ", quote, shared) : fmt::format("{}{}", quote, shared)};
}

}  // namespace bulkhead
