#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "host/client/input/keys.h"
#include "shared/console/command_buffer.h"

namespace bulkhead {

class Console;

// The commands that keys stand for. Each keeps the rights of whoever bound it.
class Bindings {
 public:
  // bind, unbind, unbindall and bindlist.
  void declare_commands(Console& console);

  // Empty text unbinds.
  void bind(Key key, std::string text, Rights rights = Rights::kLocal);
  const std::string& text_of(Key key) const { return scripts_[static_cast<int>(key)].text; }
  std::vector<Key> keys_for(std::string_view text) const;

  // What is to be run, if anything. A binding that starts with + gets the key's number, and its release runs
  // the same with -, whatever the key is bound to by then.
  std::optional<Script> press(Key key);
  std::optional<Script> release(Key key);

  // As commands for a config. What ran unasked is left out: saving it would raise its rights.
  std::string to_config() const;

 private:
  std::array<Script, kKeyCount> scripts_;
  std::array<std::string, kKeyCount> chosen_;  // By the player, whatever has been bound since without asking.
  std::array<std::optional<Script>, kKeyCount> releases_;
};

}  // namespace bulkhead
