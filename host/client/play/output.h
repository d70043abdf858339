#pragma once

#include <string>
#include <utility>
#include <vector>

#include "host/core/log.h"

namespace bulkhead {

// What the client prints. It goes to the log at once, and to the console's screen when that next takes it.
class Output {
 public:
  struct Text {
    std::string letters;
    bool coloured;

    template <typename Io>
    friend void on_tape(Io& io, Text& text) {
      io(text.letters, text.coloured);
    }
  };

  explicit Output(Log& log) : log_(log) {}

  void write(std::string_view text) {
    log_.write(text);
    keep(text, false);
  }
  // For what a server can send any amount of.
  void write_for_server(std::string_view text, Time now, bool coloured = false) {
    log_.write_for_mod(text, now);
    keep(text, coloured);
  }
  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    write(fmt::format(format, std::forward<Args>(args)...) + "\n");
  }

  std::vector<Text> take_unshown() { return std::exchange(unshown_, {}); }

 private:
  static constexpr std::size_t kMostUnshown = 4096;

  void keep(std::string_view text, bool coloured) {
    if (unshown_.size() < kMostUnshown && !text.empty()) unshown_.push_back({std::string(text), coloured});
  }

  Log& log_;
  std::vector<Text> unshown_;
};

}  // namespace bulkhead
