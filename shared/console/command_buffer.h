#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "shared/console/rights.h"

namespace bulkhead {

struct Script {
  std::string text;
  Rights rights = Rights::kLocal;
  std::string file{};   // Named in errors; empty for typed text.
  bool single = false;  // One statement, whatever semicolons it holds.
};

struct Statement {
  std::string text;
  Rights rights;
  std::string place;  // "server.cfg:12", or empty.
};

// Whoever reads the output of a buffer's commands.
struct Audience {
  std::function<void(std::string_view)> print;
  bool reads_log = false;  // So what goes to the server's log need not be printed to them as well.
};

// The commands that one party has yet to have run, and where their output goes. The terminal, the mod and
// each rcon request have their own, so that one that waits for the game holds up no other.
class CommandBuffer {
 public:
  // No statement comes out of the buffer while a Hold lives. It is also the way to print a late answer.
  using Hold = std::shared_ptr<const Audience>;

  static constexpr std::size_t kCapacity = 4 << 20;
  // Aliases and configs entered since the buffer last ran dry or waited. More than this is a loop.
  static constexpr int kMaxInsertions = 1000;

  // What a mod's commands may cost in one frame. The rest wait for the next, so a mod cannot keep the host
  // busy. What the last one costs beyond this is taken from the frames that follow.
  static constexpr int kAllowance = 4000;

  explicit CommandBuffer(Audience audience) : audience_(std::move(audience)) {}

  void print(std::string_view text) const { audience_.print(text); }

  // After all that is waiting. The end of a script ends its last statement. False if the buffer is full.
  [[nodiscard]] bool append(Script script);
  // As append(), but it goes on from a line that the last call left open: mods send commands in pieces.
  [[nodiscard]] bool append_text(std::string_view text, Rights rights);
  // Before all that is waiting, as for an alias or a config. If that makes a loop or fills the buffer, the
  // result is false and all inserted scripts are dropped.
  [[nodiscard]] bool insert(Script script);

  // None while the buffer is empty, held or waiting.
  std::optional<Statement> next();

  Hold hold();
  void wait(int frames) { frames_to_wait_ = frames; }
  void charge(int cost) { spent_ += cost; }
  void frame_passed();
  void clear();
  // And ends a wait, if there were any.
  void drop_scripts_of(Rights author);

  bool waiting() const { return frames_to_wait_ > 0 || spent_ >= kAllowance; }
  bool finished() const { return scripts_.empty() && hold_.expired(); }

 private:
  enum class Origin { kAppended, kPieces, kInserted };

  struct Cursor {
    Script script;
    Origin origin;
    std::size_t at = 0;
    int line = 1;
  };

  bool push_back(Script script, Origin origin);
  void drop_first();

  Audience audience_;
  std::deque<Cursor> scripts_;
  std::size_t bytes_ = 0;
  std::weak_ptr<const Audience> hold_;
  int frames_to_wait_ = 0;
  int insertions_ = 0;
  int spent_ = 0;
};

}  // namespace bulkhead
