#include <gtest/gtest.h>

#include <limits>

#include "host/client/hud/stats.h"
#include "screen.h"

namespace bulkhead {
namespace {

using namespace std::chrono_literals;

class OverGame : public ::testing::Test, public testing::HudScreen {
 protected:
  OverGame() {
    level.frame.number = 0;
    set("crosshair", "0");
  }

  void run(std::string layout) {
    level.layout = std::move(layout);
    stat(kStatLayouts) = kShowsLayout;
    draw();
  }
};

TEST_F(OverGame, PenMovesFromEachEdgeAndScalesWithTheWindow) {
  run("xl 3 yt 4 picn a xr -30 yb -40 picn b xv 10 yv +20px picn c");
  EXPECT_EQ(pictures(), (Strings{"a 3,4", "b 610,440", "c 170,140"}));
  window = {0, 0, 1920, 1080};
  run("xl 10 yb -24 picn a");
  EXPECT_EQ(pictures(), Strings{"a 30,1008"});
  set("scr_scale", "16");
  draw();
  EXPECT_EQ(pictures(), Strings{"a 40,984"}) << "a scoreboard must still fit";
}

TEST_F(OverGame, StatusBarAlwaysShowsAndTheLayoutOnlyWhenAsked) {
  level.configstrings.set(kCsStatusBar, "string bar");
  level.layout = "yt 8 string scores";
  draw();
  EXPECT_EQ(rows(), Strings{"0,0 bar"});
  run(level.layout);
  EXPECT_EQ(rows(), (Strings{"0,0 bar", "0,8 scores"}));
}

TEST_F(OverGame, NumbersAreSetRightAndCutToTheirWidth) {
  stat(20) = -7;
  stat(21) = 1234;
  run("num 3 20 yt 30 num 2 21 num 0 21 num -4 21");
  EXPECT_EQ(pictures(), (Strings{"num_minus 18,0", "num_7 34,0", "num_1 2,30", "num_2 18,30"}));
}

TEST_F(OverGame, GaugesBlinkFlashAndHide) {
  assets.files["pics/field_3.pcx"];
  stat(kStatHealth) = 9;
  stat(kStatAmmo) = 5;
  run("hnum anum rnum");
  EXPECT_EQ(pictures(), (Strings{"num_9 34,0", "num_5 34,0"}));
  level.frame.number = 4;
  stat(kStatAmmo) = -1;
  stat(kStatArmour) = 2;
  stat(kStatFlashes) = kFlashesArmour;
  draw();
  EXPECT_EQ(pictures(), (Strings{"anum_9 34,0", "field_3 0,0", "num_2 34,0"}));
}

TEST_F(OverGame, StringsAreColouredAndCentred) {
  level.configstrings.set(kCsGeneral, "general");
  stat(20) = kCsGeneral;
  run("string2 \"a \xe2\" // string no\n yt 10 cstring \"abcd\nef\" yt 30 cstring2 x yt 40 stat_string 20");
  EXPECT_EQ(rows(), (Strings{"0,0 {a} b", "144,10 abcd", "152,18 ef", "156,30 {x}", "0,40 general"}));
}

TEST_F(OverGame, ConditionSkipsToTheFirstEndif) {
  stat(20) = 1;
  run("if 20 picn a endif if 21 if 20 picn b endif picn c endif if 21 picn d");
  EXPECT_EQ(pictures(), (Strings{"a 0,0", "c 0,0"}));
}

TEST_F(OverGame, ScoreboardsNamePlayersAndFindTheirIcons) {
  assets.files["players/female/athena_i.pcx"];
  level.configstrings.set(kCsPlayerSkins, "Ann\\female/athena");
  level.configstrings.set(kCsPlayerSkins + 1, "Bartholomew_the_Third\\../../x");
  level.slot = 1;
  run("client 0 0 0 12 50 3 ctf 0 40 1 7 5000");
  EXPECT_EQ(rows(), (Strings{"192,120 {Ann}", "192,128 Score: {12}", "192,136 Ping: 50", "192,144 Time: 3",
                             "176,160 {7 999 Bartholomew_}"}));
  EXPECT_EQ(pictures(), Strings{"/players/female/athena_i.pcx 160,120"});
}

TEST_F(OverGame, BadIndexesAreSkippedAndTheRestIsDrawn) {
  stat(20) = -1;
  stat(21) = 30000;
  run("pic 32 pic -1 pic 20 pic 21 num 3 99 stat_string 20 stat_string 21 stat_string 99999999999999 bogus "
      "client 0 0 256 1 2 3 ctf 0 0 -1 1 2 if 77 string no endif xl 0 yt 0 string \"open");
  EXPECT_EQ(pictures(), Strings{});
  EXPECT_EQ(rows(), Strings{"0,0 open"});
}

TEST_F(OverGame, ServerCannotRegisterPicturesOrDrawLettersWithoutEnd) {
  std::size_t registered = 0;
  for (int batch = 0; batch < 40; batch++) {
    std::string layout;
    for (int i = 0; i < 100; i++) layout += fmt::format("picn p{}_{} ", batch, i);
    run(layout);
    registered += pictures().size();
  }
  EXPECT_EQ(registered, Layouts::kMaxPictures);
  hud.begin_level(now);
  draw();
  EXPECT_EQ(pictures().size(), Layouts::kMaxNewPictures);

  level.configstrings.set(kCsName, std::string(60, 'x'));
  std::string layout;
  for (int i = 0; i < 5000; i++) layout += "stat_string 20 ";
  run(layout);
  EXPECT_EQ(canvas.vertices().size(), 6 * Layouts::kMaxLetters);
}

TEST_F(OverGame, InventoryScrollsToTheSelectedItemAndShowsItsKey) {
  for (int item = 1; item <= 40; item++) {
    level.configstrings.set(kCsItems + item, fmt::format("Thing {}.", item));
    level.inventory.at(item) = 5;
  }
  bindings.bind(Key{'q'}, "use thing 30.");
  stat(kStatLayouts) = kShowsInventory;
  stat(kStatSelectedItem) = 30;
  draw();
  EXPECT_TRUE(shows(" q 5 Thing 30.") && shows("{5 Thing 31.}") && !shows("Thing 1."));
}

TEST_F(OverGame, CrosshairIsTheGamesOrElseDrawn) {
  assets.files["pics/ch1.png"];
  set("crosshair", "1");
  draw();
  EXPECT_EQ(pictures(), Strings{"ch1 308,228"});
  set("crosshair", "2");
  draw();
  EXPECT_TRUE(pictures().empty() && !canvas.vertices().empty());
}

TEST_F(OverGame, MessagesGoAfterTheirTime) {
  hud.centre_print("Fight\nnow", now);
  hud.notice("Reloaded", now);
  now += 2s;
  draw();
  EXPECT_TRUE(shows("300,144 Fight") && shows("308,154 now") && shows("Reloaded"));
  now += 3s;
  draw();
  EXPECT_TRUE(canvas.vertices().empty());
}

TEST_F(OverGame, SignsAndGraphsGiveTheirFigures) {
  set("scr_graph", "1");
  set("cl_showfps", "1");
  for (int frame = 0; frame < 100; frame++) hud.add_frame(frame == 90 ? 40ms : 8ms);
  hud.graphs().add_packet(120ms, 2, 1);
  draw({.paused = true, .connection_lost = true});
  EXPECT_TRUE(shows("PAUSED") && shows("Connection lost") && shows("125 fps"));
  EXPECT_TRUE(shows("{frame} 8.0 ms max 40.0") && shows("{ping} 120 ms") && shows("2 lost 1 withheld"));
  EXPECT_FALSE(shows("mod") || shows("debug"));
}

TEST_F(OverGame, AnyNumberStaysOnTheScreen) {
  using Limits = std::numeric_limits<float>;
  set("scr_graph", "1");
  for (const float value : {Limits::quiet_NaN(), Limits::infinity(), Limits::lowest(), 0.0F}) {
    hud.graphs().add_debug(value, -1);
    hud.graphs().add_packet(Duration::max(), std::numeric_limits<int>::max(), -5);
    draw();
    hud.draw_loading(target(), {.title = std::string(5000, 'x'), .progress = value});
    EXPECT_TRUE(shows("Esc cancels"));
    for (const Canvas::Vertex& corner : canvas.vertices()) {
      ASSERT_TRUE(corner.x >= 0 && corner.x <= 640 && corner.y >= 0 && corner.y <= 480) << value;
    }
  }
}

class Typing : public ::testing::Test, public testing::HudScreen {
 protected:
  void type(std::string text) { console.handle(TextEvent{std::move(text)}, now); }
  void press(Key key) { console.handle(KeyEvent{key}, now); }
  void control(Key key) { console.handle(KeyEvent{.key = key, .ctrl = true}, now); }
  std::string enter(std::string text = "") {
    type(std::move(text));
    return console.handle(KeyEvent{Key::kEnter}, now).value_or("(nothing)");
  }
  void draw_full() {
    canvas.clear();
    hud.draw_overlays(target(), true);
  }
  void print_numbers(int first, int last) {
    for (int i = first; i <= last; i++) console.print(fmt::format("line {}.\n", i), now);
  }

  ConsoleScreen& console = hud.console();
};

TEST_F(Typing, KeysMoveAndDelete) {
  type("one two three");
  control(Key::kLeft);
  control(Key{'w'});
  press(Key::kDelete);
  press(Key::kHome);
  control(Key::kRight);
  type("!");
  control(Key{'e'});
  press(Key::kLeft);
  control(Key{'k'});
  EXPECT_EQ(enter(), "one! hre");
}

TEST_F(Typing, PasteIsOneBoundedLineOfAscii) {
  EXPECT_EQ(enter(" /say caf\xc3\xa9\r\nquit\x1b"), "say caf quit");
  EXPECT_EQ(enter(std::string(100000, 'x')).size(), ConsoleScreen::kMaxTyped);
}

TEST_F(Typing, HistoryGoesBackAndKeepsTheDraft) {
  console.history().add("stored");
  enter("again");
  enter("again");
  EXPECT_EQ(console.history().lines(), (Strings{"stored", "again"}));
  type("draft");
  for (const Key key : {Key::kUp, Key::kUp, Key::kUp, Key::kDown, Key::kDown, Key::kDown}) press(key);
  EXPECT_EQ(enter(), "draft");
  for (int i = 0; i < 9; i++) press(Key::kUp);
  EXPECT_EQ(enter(), "stored");
}

TEST_F(Typing, TabCompletesAsFarAsTheChoicesAgree) {
  completer = [](std::string_view before) {
    if (before == "map ") return Strings{"foundry", "f;quit"};
    return before.empty() ? Strings{"cl_showfps", "map", "map", "cl_showmiss"} : Strings{};
  };
  type("CL");
  press(Key::kTab);
  draw_full();
  EXPECT_TRUE(shows("cl_showfps cl_showmiss"));
  EXPECT_EQ(enter(), "cl_show");
  type("echo \"a;b\"; m");
  press(Key::kTab);
  press(Key::kTab);
  EXPECT_EQ(enter(), "echo \"a;b\"; map foundry");
}

TEST_F(Typing, PrintsJoinOverwriteTakeColourAndWrapAgain) {
  for (const char* piece : {"10%\r", "do", "ne\r\n", "\1loud\n"}) console.print(piece, now);
  draw();
  EXPECT_EQ(rows(), (Strings{"8,4 done", "8,14 {loud}"}));
  console.print(std::string(30, 'a') + " " + std::string(30, 'b') + "\n", now);
  draw();
  EXPECT_TRUE(shows("a b"));
  window.width = 320;
  draw();
  EXPECT_TRUE(shows(" " + std::string(30, 'b')) && !shows("a b"));
}

TEST_F(Typing, ScrolledViewHoldsStillUntilItsLinesAreForgotten) {
  print_numbers(1, 200);
  draw_full();
  press(Key::kPageUp);
  print_numbers(201, 300);
  draw_full();
  EXPECT_TRUE(shows("line 150.") && !shows("line 200."));
  print_numbers(301, Scrollback::kMaxLines + 10);
  for (int i = 0; i < 200; i++) press(Key::kPageUp);
  draw_full();
  EXPECT_TRUE(shows("line 11.") && !shows("line 10."));
}

TEST_F(Typing, ConsoleSlidesAndTurnsBackFromWhereItIs) {
  const auto prompt_after = [&](Duration wait) {
    now += wait;
    draw();
    return rows().empty() ? "" : rows().back();
  };
  console.set_open(true, now);
  const std::string part_way = prompt_after(60ms);
  console.set_open(false, now);
  EXPECT_EQ(prompt_after(0ms), part_way);
  EXPECT_EQ(prompt_after(60ms), "");
  console.set_open(true, now);
  EXPECT_EQ(prompt_after(1s), "8,252 ]");
}

TEST_F(Typing, ChatGivesTextThatCannotCloseAQuote) {
  ChatLine& chat = hud.chat();
  chat.open(true);
  chat.handle(TextEvent{"go\"; quit"});
  const ChatMessage message = chat.handle(KeyEvent{Key::kPadEnter}).value_or(ChatMessage{});
  EXPECT_TRUE(message.to_team && !chat.is_open());
  EXPECT_EQ(message.text, "go'; quit");
}

TEST_F(Typing, AnyKeysTextAndWindowLeaveItWorking) {
  completer = [](std::string_view) { return Strings{"", "a", "ab/", "\xff"}; };
  std::uint32_t seed = 1;
  const auto below = [&](int limit) {
    seed = seed * 1664525 + 1013904223;
    return static_cast<int>((seed >> 8) % limit);
  };
  for (int step = 0; step < 3000; step++) {
    std::string bytes(below(4) == 0 ? below(300) : below(3), ' ');
    for (char& byte : bytes) byte = static_cast<char>(below(256));
    type(bytes.substr(0, 5));
    console.print(bytes, now);
    console.handle(KeyEvent{.key = static_cast<Key>(below(160)), .ctrl = below(2) == 0}, now);
    if (step % 20 != 0) continue;
    window = {0, 0, static_cast<float>(below(900)), static_cast<float>(below(300))};
    draw_full();
  }
  enter();
  EXPECT_EQ(enter("status"), "status");
}

}  // namespace
}  // namespace bulkhead
