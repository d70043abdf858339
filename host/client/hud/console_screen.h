#pragma once

#include <optional>
#include <string>

#include "host/client/hud/completion.h"
#include "host/client/hud/history.h"
#include "host/client/hud/picture_catalogue.h"
#include "host/client/hud/scrollback.h"

namespace bulkhead {

// The console as the player sees it: what was printed, and a line to type in. It runs nothing itself.
class ConsoleScreen {
 public:
  static constexpr std::size_t kMaxTyped = 1024;

  ConsoleScreen(PictureCatalogue& pictures, Completer completer)
      : pictures_(pictures), completer_(std::move(completer)) {}

  // In Quake II's letters, not UTF-8. Chat is `coloured`.
  void print(std::string_view text, Time now, bool coloured = false) { text_.print(text, now, coloured); }
  void clear() { text_.clear(); }
  History& history() { return history_; }

  // It slides there from wherever it is.
  void set_open(bool open, Time now);
  bool is_open() const { return open_; }

  // Returns a line that was entered, without a leading slash; it has been echoed. The keys that close the
  // console are the caller's, as is the text that they type.
  std::optional<std::string> handle(const InputEvent& event, Time now);

  // As far as it has slid over the game.
  void draw(const Painter& painter);
  // Over everything, open or not, for when there is no game.
  void draw_full(const Painter& painter);
  // The lines of the last `lifetime`, at the top of the view, unless the console is out.
  void draw_recent(const Painter& painter, Duration lifetime) const;
  void hide_recent(Time now) { recent_after_ = now; }

  // The height that recent lines may take.
  static constexpr int recent_height() { return kMargin + kRecentRows * kLineHeight; }

 private:
  static constexpr int kMargin = 4, kRecentRows = 4;

  float openness(Time now) const;
  std::optional<std::string> enter(Time now);
  void complete(Time now);
  void echo(std::string_view typed, Time now);
  void recall(const std::optional<std::string>& line);
  void draw_backdrop(const Painter& painter, int bottom, float opacity);
  void draw_down_to(const Painter& painter, int bottom, float opacity);

  PictureCatalogue& pictures_;
  Completer completer_;
  Scrollback text_;
  LineEditor editor_{kMaxTyped};
  History history_;

  bool open_ = false;
  Time slide_end_ = Time::min();
  Time recent_after_ = Time::min();
  int columns_ = 78, rows_ = 20;  // As last drawn.
};

}  // namespace bulkhead
