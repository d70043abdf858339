#pragma once

#include <kj/io.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace bulkhead::testing {

// A pseudo-terminal with an interactive sh in it, and as much of a screen as the server's prompt needs.
// Waiting for something that does not come throws, with the screen.
class TestTerminal {
 public:
  explicit TestTerminal(const std::filesystem::path& folder);
  ~TestTerminal() noexcept;

  void press(std::string_view keys) const;
  void resize(int columns) const;
  void hang_up() { master_ = nullptr; }

  void until(const std::function<bool()>& condition);
  // Searches on from the last match, and returns the rest of the row.
  std::string wait_for_row(const std::string& start);
  // Until the row with the cursor is exactly this.
  void wait_for_last(const std::string& row);
  bool has_row(const std::string& row) const;
  // Whether the terminal echoes and collects lines, as a shell's commands expect.
  bool is_cooked() const;

 private:
  void draw();

  kj::AutoCloseFd master_;
  int shell_ = -1;
  std::string undrawn_;
  std::vector<std::string> rows_{""};
  std::size_t column_ = 0, searched_ = 0;
};

}  // namespace bulkhead::testing
