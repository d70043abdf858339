#include "host/client/menu/menu.h"

#include <gtest/gtest.h>

#include <cmath>

#include "host/client/files/game_files.h"
#include "host/client/input/bindings.h"
#include "shared/abi/appearance.h"
#include "shared/console/cvar_table.h"
#include "shared/console/tokens.h"
#include "tests/client/fakes/fakes.h"
#include "tests/support/chance.h"
#include "tests/support/scratch.h"

namespace bulkhead {
namespace {

using namespace std::chrono_literals;
using enum Key;

class Menus : public ::testing::Test {
 protected:
  Menus() {
    // A library is known by its header, so this program's stands in for one.
    const std::string library = testing::read_file("/proc/self/exe").substr(0, 4096);
    disk.put("bundled/arena/game.so", library);
    disk.put("base/quest/game.so", library);
    for (const char* name :
         {"bundled/arena/maps/foundry.bsp", "base/quest/maps/a cave;quit.bsp",
          "base/baseq2/players/male/tris.md2", "base/baseq2/players/male/grunt.pcx",
          "base/baseq2/players/male/grunt_i.pcx", "base/baseq2/players/female/tris.md2",
          "base/baseq2/players/female/weapon.pcx", "base/baseq2/players/female/athena.pcx",
          "base/baseq2/players/female/athena_i.pcx", "base/baseq2/players/female/venus.pcx",
          "base/baseq2/players/female/venus_i.pcx", "base/baseq2/demos/%s%n##$x;quit.dm2",
          "base/baseq2/demos/!\";quit;\".dm2", "base/baseq2/demos/duel.dm2"}) {
      disk.put(name, "x");
    }
    files.rescan();
    for (const auto& [name, initial] : std::map<std::string, std::string>{{"name", "Player"},
                                                                          {"skin", "male/grunt"},
                                                                          {"gender", "male"},
                                                                          {"vid_fullscreen", "0"},
                                                                          {"vid_width", "1000"},
                                                                          {"vid_height", "700"},
                                                                          {"s_volume", "0.7"}}) {
      cvars.declare({.name = name, .initial = initial, .help = "Help."});
    }
    cvars.declare({.name = "fov", .initial = "90", .help = "Help.", .check = number_between(1, 90)});
    menu.open();
  }

  void frame() {
    renderer.canvases.clear();
    renderer.scenes.clear();
    menu.draw(renderer, window, now += 10ms);
  }

  // All within one frame.
  void press(std::initializer_list<Key> keys) {
    for (const Key key : keys) {
      menu.handle(KeyEvent{key});
      menu.handle(KeyEvent{key, false});
    }
    frame();
  }

  void click(float x, float y) {
    menu.handle(MouseEvent{x, y, 0, 0});
    press({kMouse1});
  }

  std::string value_of(std::string_view cvar) const { return cvars.find(cvar)->cvar.value; }
  bool ran(std::string_view line) const {
    return ("\n" + commands).find(fmt::format("\n{}\n", line)) != commands.npos;
  }

  void answer(std::uint8_t host, int players) {
    std::string text = "print\n\\hostname\\%s%n##\";quit\n";
    for (int i = 0; i < players; i++) text += "0 0 \"%n\"\n";
    EXPECT_TRUE(menu.take_packet(Address::v4({127, 0, 0, host}, 27910), text, now));
  }

  testing::Scratch disk;
  GameFiles files{{disk.path() / "base", disk.path() / "home", disk.path() / "bundled"},
                  [](std::string_view) {}};
  CvarTable cvars;
  Bindings bindings;
  std::string commands;
  std::map<std::string, std::string> server;
  bool in_game = false;
  std::vector<std::string> sent;
  testing::FakeRenderer renderer;
  Size window{960, 720};
  Time now;
  std::vector<ListedSave> saves;
  bool in_campaign = false;
  Menu menu{{.cvars = cvars,
             .bindings = bindings,
             .files = files,
             .run = [this](std::string_view text) { commands += text; },
             .server_cvar = [this](std::string_view name) { return server[std::string(name)]; },
             .in_game = [this] { return in_game; },
             .send = [this](const Address& to,
                            ByteView packet) { sent.push_back(to.text().append(as_text(packet))); },
             .saves = [this] { return saves; },
             .can_save = [this] { return in_campaign; },
             .font_path = disk.put("cut.ttf", std::string("\0\1\0\0\0\1", 6) + std::string(30, 'x'))}};
};

TEST_F(Menus, EnterTwiceStartsTheBundledGameWithBots) {
  press({kEnter, kEnter});
  EXPECT_EQ(commands,
            "set game arena\nset deathmatch 1\nset coop 0\nset skill 1\nset bots 4\nset bot_skill 2\n"
            "set fraglimit 20\nset timelimit 10\nset maxclients 16\nset sv_listen 0\nmap foundry\n");
  EXPECT_FALSE(menu.is_open());
  EXPECT_TRUE(sent.empty());
}

TEST_F(Menus, ASaveOfAnyGameIsLoadedOrDeleted) {
  saves = {{"quest", "save0", "%s%n"}, {"a;b", "quick", "Cave"}};
  menu.open();
  press({kDown, kEnter, kDelete, kEnter, kEnter});
  EXPECT_EQ(commands, "delsave quest/save0\nload \"a;b/quick\"\n");
  EXPECT_FALSE(menu.is_open());
}

TEST_F(Menus, ANewSaveReplacesNone) {
  saves = {{"baseq2", "save1", "Cave"}, {"quest", "save2", "Cave"}};
  in_game = in_campaign = true;
  menu.open(MenuPage::kSave);
  press({kEnter});
  menu.open(MenuPage::kSave);
  press({kDown, kEnter, kEnter});
  EXPECT_EQ(commands, "save save2\nsave save1\n");
}

TEST_F(Menus, AHeldEnterOpensOnePage) {
  menu.handle(KeyEvent{kEnter});
  menu.handle(KeyEvent{.key = kEnter, .repeated = true});
  frame();
  EXPECT_EQ(commands, "");
}

TEST_F(Menus, TheMouseStartsAGameAtAnySize) {
  for (const Size size : {Size{640, 480}, Size{1920, 1080}, Size{3840, 2160}}) {
    window = size;
    const float scale = size.height / 720.F, left = (size.width - 960 * scale) / 2;
    commands.clear();
    menu.open();
    click(left + 150 * scale, 257 * scale);
    click(left + 150 * scale, 160 * scale);
    EXPECT_TRUE(ran("map foundry")) << size.width;
  }
}

TEST_F(Menus, AControllerStartsASinglePlayerGameThatNobodyCanJoin) {
  server["sv_listen"] = "1";
  press({kButtonA, kDpadDown, kDpadRight, kDpadDown, kDpadDown, kDpadLeft, kDpadDown, kDpadRight,
         kLeftShoulder, kButtonA});
  EXPECT_EQ(commands,
            "set game quest\nset deathmatch 0\nset coop 0\nset skill 2\nset maxclients 1\nset sv_listen 0\n"
            "map \"a cave;quit\"\n");
}

TEST_F(Menus, PlayOffersTheLastGamesRules) {
  server = {
      {"game", "arena"}, {"mapname", "foundry"}, {"bots", "9"}, {"maxclients", "4"}, {"fraglimit", "x"}};
  press({kEnter, kUp, kEnter, kHome, kEnter});
  for (const char* line : {"set bots 9", "set maxclients 10", "set fraglimit 20", "set sv_listen 1"}) {
    EXPECT_TRUE(ran(line)) << line;
  }
}

TEST_F(Menus, EscapeGoesBackAndClosesOnlyOverAGame) {
  press({kEnter, kEscape, kEscape});
  EXPECT_TRUE(menu.is_open());
  in_game = true;
  press({kUp, kUp, kEnter});
  EXPECT_EQ(commands, "disconnect\n");
  press({kEscape});
  EXPECT_FALSE(menu.is_open());
}

TEST_F(Menus, QuitAsksFirst) {
  press({kUp, kEnter, kEscape, kEnter, kRight, kEnter});
  EXPECT_EQ(commands, "");
  menu.open(*menu_page_named("QUIT"));
  press({kEnter});
  EXPECT_EQ(commands, "quit\n");
}

TEST_F(Menus, AMessageBlocksThePageUntilItIsDismissed) {
  menu.show_message("Gone", std::string(100000, '%'));
  frame();
  menu.open(MenuPage::kPlay);
  click(100, 160);
  press({kEnter});
  EXPECT_EQ(commands, "");
  click(100, 160);
  EXPECT_TRUE(ran("map foundry"));
}

TEST_F(Menus, JoinAsksTheNetworkOnlyWhenOpenedOrRefreshed) {
  menu.open(MenuPage::kJoin);
  frame();
  now += 60s;
  frame();
  ASSERT_EQ(sent.size(), 8U);
  EXPECT_EQ(sent[0], "255.255.255.255:27910\xff\xff\xff\xffstatus\n");
  press({kDown, kLeft, kEnter});
  EXPECT_EQ(sent.size(), 16U);
}

TEST_F(Menus, TheChosenServerStaysChosenWhenOthersAnswer) {
  menu.open(MenuPage::kJoin);
  frame();
  answer(2, 1);
  press({kEnd});
  answer(3, 20);
  press({kDelete});
  EXPECT_EQ(value_of("adr0"), "127.0.0.2:27910");
  press({kDelete, kEnter});
  EXPECT_EQ(value_of("adr0"), "");
  EXPECT_EQ(commands, "connect 127.0.0.2:27910\n");
}

TEST_F(Menus, ATypedAddressIsOneArgument) {
  menu.open(MenuPage::kJoin);
  press({kEnter, kEnter});
  EXPECT_EQ(commands, "");
  menu.handle(TextEvent{"a\";\nquit $b!"});
  press({kBackspace, kEnter});
  EXPECT_EQ(commands, "connect \"aquit $b\"\n");
}

TEST_F(Menus, TheNameChangesWhenItsFieldIsLeft) {
  menu.open(MenuPage::kPlayer);
  press({kLeft, kLeft, kDelete});
  menu.handle(TextEvent{"0123456789abcdef"});
  frame();
  EXPECT_EQ(value_of("name"), "Player");
  press({kEscape});
  EXPECT_EQ(value_of("name"), "Play0123456789r");
}

TEST_F(Menus, AControllerTypesOnAKeyboardOnTheScreen) {
  menu.open(MenuPage::kPlayer);
  press({kButtonA, kButtonX, kDpadDown, kDpadRight, kButtonA, kDpadUp, kDpadUp, kButtonA});
  EXPECT_EQ(value_of("name"), "Playeb");
}

TEST_F(Menus, GenderAndThePreviewFollowTheModel) {
  menu.open(MenuPage::kPlayer);
  press({kDown, kRight, kDown, kLeft});
  EXPECT_EQ(value_of("skin"), "female/venus");
  EXPECT_EQ(value_of("gender"), "female");
  const Scene scene = renderer.scenes.at(0);
  EXPECT_EQ(scene.flags, kViewNoWorld);
  EXPECT_EQ(renderer.names[scene.entities.at(0).skin], "players/female/venus.pcx");
  frame();
  EXPECT_NE(renderer.scenes.at(0).entities.at(0).angles, scene.entities.at(0).angles);
}

TEST_F(Menus, OptionsSetCvarsAndDefaultsRestoreThem) {
  menu.open(MenuPage::kOptions);
  press({kDown, kEnter, kDown, kRight});
  EXPECT_EQ(value_of("vid_fullscreen") + value_of("vid_width") + value_of("vid_height"), "11024768");
  press({kDown, kEnter, kEnter});
  EXPECT_EQ(value_of("vid_fullscreen") + value_of("vid_width") + value_of("vid_height"), "01000700");
  EXPECT_EQ(cvars.find("vid_vsync"), nullptr);
}

TEST_F(Menus, ARefusedValueIsExplained) {
  menu.open(MenuPage::kOptions);
  press({kRight, kDown, kRight, kLeft});
  EXPECT_EQ(value_of("fov"), "90");
  press({kEnter, kLeft});
  EXPECT_EQ(value_of("fov"), "85");
}

TEST_F(Menus, ASliderFollowsTheMouseAndAHeldStick) {
  menu.open(MenuPage::kOptions);
  click(480, 158);
  menu.handle(MouseEvent{595, 209, 0, 0});
  menu.handle(KeyEvent{kMouse1});
  frame();
  EXPECT_EQ(value_of("s_volume"), "0.5");
  menu.handle(MouseEvent{0, 600, 0, 0});
  menu.handle(KeyEvent{kMouse1, false});
  frame();
  EXPECT_EQ(value_of("s_volume"), "0");

  menu.handle(SticksEvent{.left_x = 1});
  frame();
  EXPECT_EQ(value_of("s_volume"), "0.05");
  now += 1s;
  frame();
  menu.handle(SticksEvent{});
  now += 1s;
  frame();
  EXPECT_EQ(value_of("s_volume"), "0.1");
}

TEST_F(Menus, AnyKeyOrButtonCanBeBoundAndCleared) {
  menu.open(MenuPage::kKeys);
  const std::vector<Key> keys{kEnter, Key{'w'}, kDown, kMouse1, kMouse2, kWheelUp, kButtonB};
  for (const Key key : keys) {
    press({kEnter});
    EXPECT_TRUE(menu.is_capturing_key());
    press({key});
  }
  press({kEnter, kEscape});
  EXPECT_FALSE(menu.is_capturing_key());
  EXPECT_EQ(bindings.keys_for("+forward"), keys);
  press({kDelete});
  EXPECT_EQ(bindings.to_config(), "");
}

TEST_F(Menus, AListScrollsWithTheFocusAndTheWheel) {
  menu.open(MenuPage::kKeys);
  press({kEnd});
  click(300, 580);
  press({kF12});
  EXPECT_EQ(bindings.text_of(kF12), "screenshot");
  for (int i = 0; i < 20; i++) press({kWheelUp});
  click(300, 190);
  press({kF1});
  EXPECT_EQ(bindings.text_of(kF1), "+forward");
}

TEST_F(Menus, ADemosNameIsOneArgument) {
  menu.open(MenuPage::kDemos);
  press({kDown, kEnter});
  EXPECT_EQ(statement_length(commands), commands.size() - 1);
  EXPECT_EQ(split_words(commands).list, (std::vector<std::string>{"demo", "%s%n##$x;quit"}));
  menu.open(MenuPage::kDemos);
  press({kRight, kEnd, kEnter});
  EXPECT_TRUE(ran("timedemo duel"));
}

TEST_F(Menus, TheFontIsUploadedOncePerRendererAndSize) {
  frame();
  frame();
  EXPECT_EQ(renderer.uploads.size(), 1U);
  menu.renderer_changed();
  frame();
  EXPECT_EQ(renderer.names[renderer.canvases.at(0).batches()[0].image], "upload 2");
  window = {1920, 1440};
  frame();
  EXPECT_GT(renderer.uploads.at(2).pixels.size(), renderer.uploads[0].pixels.size());
}

TEST_F(Menus, SurviveAnyInputInAnyWindow) {
  constexpr Key kKeys[] = {kUp,     kDown,   kLeft,    kRight,   kEnter,     kEscape,  kDelete,
                           kMouse1, kMouse1, kButtonA, kWheelUp, kBackspace, kPageDown};
  constexpr Size kWindows[] = {{960, 720}, {0, 0}, {640, 480}, {30, 2000}};
  // Join is left as soon as it opens, since a random address must not reach a name server.
  constexpr MenuPage kPages[] = {MenuPage::kPlay, MenuPage::kPlayer, MenuPage::kOptions,
                                 MenuPage::kKeys, MenuPage::kDemos,  MenuPage::kQuit};
  testing::Chance chance(2);
  for (int round = 0; round < 1600; round++) {
    if (round % 400 == 0) window = kWindows[round / 400];
    if (round % 40 == 0 || !menu.is_open() || !sent.empty()) {
      menu.close();
      menu.open(kPages[chance.below(std::size(kPages))]);
      sent.clear();
    }
    if (chance.one_in(50)) in_game = !in_game;
    if (chance.one_in(4)) menu.handle(MouseEvent{1.F * chance.below(960), 1.F * chance.below(720), 0, 0});
    if (chance.one_in(20)) menu.handle(MouseEvent{chance.any<float>(), NAN, 0, 0});
    if (chance.one_in(20)) menu.handle(chance.any<SticksEvent>());
    if (chance.one_in(10)) menu.handle(TextEvent{std::string(as_text(chance.bytes(chance.below(40))))});
    menu.handle(KeyEvent{kKeys[chance.below(std::size(kKeys))], !chance.one_in(3)});
    frame();
    for (const Canvas& canvas : renderer.canvases) {
      ASSERT_TRUE(
          std::ranges::all_of(canvas.vertices(), [](auto& at) { return std::isfinite(at.x + at.y); }));
    }
  }
}

}  // namespace
}  // namespace bulkhead
