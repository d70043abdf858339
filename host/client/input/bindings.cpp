#include "host/client/input/bindings.h"

#include <utility>

#include "shared/base/text.h"
#include "shared/console/console.h"

namespace bulkhead {
namespace {

Result<Key> key_in(const Invocation& call) {
  if (const std::optional<Key> key = key_named(call.words[1])) return *key;
  return fail("\"{}\" is not a key; the Keys menu shows the name of any that you press", call.words[1]);
}

}  // namespace

void Bindings::declare_commands(Console& console) {
  console.declare({.name = "bind",
                   .arguments = "KEY [COMMANDS]",
                   .help = "Makes a key run commands, or shows what it runs.",
                   .run = [this](const Invocation& call) -> Status {
                     const Result<Key> key = key_in(call);
                     if (!key) return key.error();
                     if (call.words.size() > 2) {
                       bind(*key, call.words.join(2), call.rights);
                     } else {
                       call.print("{} = \"{}\"\n", name_of(*key), text_of(*key));
                     }
                     return kOk;
                   }});
  console.declare({.name = "unbind",
                   .arguments = "KEY",
                   .help = "Makes a key do nothing.",
                   .run = [this](const Invocation& call) -> Status {
                     const Result<Key> key = key_in(call);
                     if (!key) return key.error();
                     bind(*key, "", call.rights);
                     return kOk;
                   }});
  console.declare({.name = "unbindall",
                   .help = "Makes every key do nothing.",
                   .run = [this](const Invocation& call) -> Status {
                     for (int code = 0; code < kKeyCount; code++)
                       bind(static_cast<Key>(code), "", call.rights);
                     return kOk;
                   }});
  console.declare(
      {.name = "bindlist", .help = "Lists what the keys run.", .run = [this](auto& call) -> Status {
         for (int code = 0; code < kKeyCount; code++) {
           const auto key = static_cast<Key>(code);
           if (!text_of(key).empty()) call.print("{:<14}{}\n", name_of(key), text_of(key));
         }
         return kOk;
       }});
}

void Bindings::bind(Key key, std::string text, Rights rights) {
  std::erase(text, '"');  // No config could hold it.
  if (!runs_unasked(rights)) chosen_[static_cast<int>(key)] = text;
  scripts_[static_cast<int>(key)] = {std::move(text), rights};
}

std::vector<Key> Bindings::keys_for(std::string_view text) const {
  std::vector<Key> keys;
  for (int code = 0; code < kKeyCount; code++) {
    if (equal_ignoring_case(scripts_[code].text, text)) keys.push_back(static_cast<Key>(code));
  }
  return keys;
}

std::optional<Script> Bindings::press(Key key) {
  const int code = static_cast<int>(key);
  const Script& bound = scripts_[code];
  if (bound.text.empty() || releases_[code]) return std::nullopt;
  if (!bound.text.starts_with('+')) return bound;

  const std::size_t length = statement_length(bound.text);
  const std::string button = fmt::format("{} {}", bound.text.substr(1, length - 1), code);
  releases_[code] = {"-" + button, bound.rights};
  return Script{"+" + button + bound.text.substr(length), bound.rights};
}

std::optional<Script> Bindings::release(Key key) {
  return std::exchange(releases_[static_cast<int>(key)], std::nullopt);
}

std::string Bindings::to_config() const {
  std::string config;
  for (int code = 0; code < kKeyCount; code++) {
    const std::string& text = chosen_[code];
    if (!text.empty()) config += fmt::format("bind {} \"{}\"\n", name_of(static_cast<Key>(code)), text);
  }
  return config;
}

}  // namespace bulkhead
