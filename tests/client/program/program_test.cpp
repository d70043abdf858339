// The real bulkhead, under Xvfb with Mesa. Nothing here waits for a time, only for what the program prints or
// shows. No test may open the menu's Join page, which broadcasts.
#include <gmock/gmock.h>

#include <csignal>
#include <sstream>

#include "desktop.h"
#include "mods/arena/mapbuilder/build_map.h"
#include "rogue_server.h"
#include "tests/client/sound/encoders/encoders.h"
#include "tests/harness/test_server.h"
#include "tests/support/sample_media.h"

namespace bulkhead::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::size_t kColoursOfAPicture = 200;

// So narrow that whoever is in it is in the line of fire. Nothing in it moves or flickers.
std::string gallery_map() {
  return std::string(as_text(*build_map(R"(
    world ambient=60
    room -400 -20 0  400 20 128 skin=arena/brick bottom=arena/floor
    light -200 0 100 400
    light 200 0 100 400 colour=1,0.6,0.3
    entity info_player_deathmatch origin="0 0 24" angle=0
  )")));
}

struct Stance {
  double x, y, z, pitch, yaw;
};

// As the bundled game tells it, with cheats on.
Stance stance_of(RunningClient& client) {
  client.type("place");
  Stance stance{};
  std::istringstream(client.wait_for("you are at ")) >> stance.x >> stance.y >> stance.z >> stance.pitch >>
      stance.yaw;
  return stance;
}

// What is below the recent lines and the clock.
Image view_of(RunningClient& client) { return part_of(client.picture(), 0, 80, {320, 160}); }

// Once the same has been seen in several frames of the server's.
Image still_view(RunningClient& client) {
  client.run("cl_gun 0");
  Image picture = view_of(client);
  int alike = 0;
  client.until([&] {
    stance_of(client);
    const Image before = std::exchange(picture, view_of(client));
    alike = unlikeness(before, picture) < 0.005 ? alike + 1 : 0;
    return alike == 3;
  });
  return picture;
}

void expect_clean_exit(RunningClient& client) {
  client.type("quit");
  EXPECT_EQ(client.wait_for_exit(), 0) << client.output();
}

TEST(Program, IsPlayedByKeyAndMouseFromTheMenuToAFragAndOut) {
  const Desktop desktop;
  desktop.folder().put("home/arena/maps/gallery.bsp", gallery_map());
  RunningClient client(desktop, "+set cheats 1");
  const Image menu = client.picture();
  EXPECT_EQ(menu.size, RunningClient::kWindow);
  EXPECT_GT(colours_in(menu), kColoursOfAPicture);

  desktop.xdotool("search --name Bulkhead windowfocus --sync");
  desktop.xdotool("key Return Return");  // Play, Start.
  client.wait_for("Player entered the game");
  stance_of(client);
  const Image game = client.picture();
  EXPECT_GT(colours_in(game), kColoursOfAPicture);
  EXPECT_GT(unlikeness(menu, game), 0.5);

  desktop.xdotool("key grave type \"name Ann; bots 0; map gallery\"");
  desktop.xdotool("key Return");
  client.wait_for("Ann entered the game");
  client.run("place -380 0 24 3 90; bots 2");
  client.until([&] { return stance_of(client).yaw == 90; });
  // From the wall to the length of the gallery. SDL may drop a first motion, so the aim is corrected.
  client.until([&] {
    const double yaw = std::remainder(stance_of(client).yaw, 360);
    if (std::abs(yaw) <= 1) return true;
    desktop.xdotool(
        fmt::format("mousemove_relative -- {:.0f} 0", std::clamp(yaw / 0.066 / 2, -140.0, 140.0)));
    stance_of(client);
    return false;
  });
  desktop.xdotool("mousedown 1");
  client.wait_for("was gunned down by Ann");
  desktop.xdotool("mouseup 1");
  client.type("sv scores");
  client.wait_for("gallery after");
  EXPECT_GE(std::stoi(client.wait_for("Ann")), 1);

  desktop.xdotool("key Escape F10 Return");  // The menu, its question whether to quit, and yes.
  EXPECT_EQ(client.wait_for_exit(), 0);
  EXPECT_THAT(read_file(desktop.folder().path() / "home/config.cfg"),
              AllOf(HasSubstr("bind w \"+forward\""), HasSubstr("seta \"name\" \"Ann\"")));
  EXPECT_THAT(client.output(), Not(HasSubstr("warning")));
}

TEST(Program, VisitsAServerUntilItVanishesAndPlaysTheDemoOfIt) {
  TestServer server;
  server.folder().put("home/arena/maps/gallery.bsp", gallery_map());
  server.spawn({"+set homedir home", "+set game arena", "+set ip 127.0.0.1", "+set port 0",
                "+set sv_game_timeout 20000", "+set cheats 1", "+set bots 0", "+map gallery"});
  server.wait_for("Listening on ");
  server.until([&] { return server.count("Playing gallery") > 0; });
  const Desktop desktop;
  RunningClient client(desktop);
  client.run(fmt::format("connect 127.0.0.1:{}", server.port()));
  EXPECT_TRUE(read_file(desktop.folder().path() / "home/arena/maps/gallery.bsp") == gallery_map());

  const Image start = still_view(client);
  EXPECT_GT(colours_in(start), kColoursOfAPicture);
  client.run("vid_restart; wait 2");
  EXPECT_LT(unlikeness(start, still_view(client)), 0.005);

  client.run("cl_stereo 1; cl_stereo_separation 0");
  const auto between_eyes = [](const Image& both) {
    const Size half{both.size.width / 2, both.size.height};
    return unlikeness(part_of(both, 0, 0, half), part_of(both, half.width, 0, half));
  };
  EXPECT_LT(between_eyes(client.picture()), 0.01);
  client.run("cl_stereo_separation 8");
  EXPECT_GT(between_eyes(client.picture()), 0.1);

  client.run("cl_stereo 0; cl_showmiss 1; record walk");
  still_view(client);
  client.run("+forward; +moveleft");
  client.until([&] { return stance_of(client).x > 380; });
  client.run("-forward; -moveleft; cl_showmiss 0");
  EXPECT_THAT(client.output(), Not(HasSubstr("Prediction missed")));
  EXPECT_GT(unlikeness(start, view_of(client)), 0.3);

  server.run("gamemap foundry");
  client.wait_for("Recorded ");
  client.wait_for("Player entered the game");
  stance_of(client);
  EXPECT_GT(colours_in(client.picture()), kColoursOfAPicture);

  kill(server.pid(), SIGKILL);
  client.run("cl_timeout 1");
  client.wait_for("nothing has come from it");
  EXPECT_GT(colours_in(client.picture()), kColoursOfAPicture);

  client.run("demo walk; pause");
  EXPECT_LT(unlikeness(start, view_of(client)), 0.05) << "but for the sign of the pause";
  client.type("timedemo walk");
  client.wait_for(" frames, ");
  expect_clean_exit(client);
}

TEST(Program, GivesAHostileServerNothing) {
  const Desktop desktop;
  desktop.folder().put("home/baseq2/trap.cfg", "echo trap-sprung\n");
  RogueServer server, accomplice;
  RunningClient client(desktop);
  client.meanwhile = [&] {
    server.pump();
    accomplice.pump();
  };
  client.run("name Ann; rcon_password hunter2; server set rcon_password hunter3; alias mine echo still-mine");
  client.type("connect " + server.address());

  const std::string elsewhere = accomplice.address();
  for (const std::string& line : Child::Strings{
           // What it may not do.
           "bind w quit", "unbindall", "exec trap.cfg", "quit", "connect " + elsewhere, "record spy",
           "screenshot spy", "map foundry", "vid_gamma 3", "set cl_timeout 9", "toggle gl_smooth",
           "seta cl_http_proxy " + elsewhere, "set rcon_address " + elsewhere, "rcon status",
           "cmd stolen $rcon_password", "set rcon_password x u", "setu rcon_password $rcon_password",
           "set copy $rcon_password u", "rcon_password", "alias mine quit", "alias echo quit",
           "server set hostname pwned", "hostname pwned", "set sv_listen 1", "server echo reached",
           // What it may.
           "name Pwned", "sensitivity 50", "set tracker 1 u", "alias theirs \"bind s quit\"", "theirs",
           "cmd done as $name"}) {
    server.stuff(line);
  }
  client.until([&] { return server.heard().find("done as Pwned") != std::string::npos; });
  client.run("theirs");  // It keeps the rights of the server.
  EXPECT_THAT(server.heard(), Not(HasSubstr("hunter")));
  EXPECT_EQ(accomplice.heard(), "");

  EXPECT_EQ(client.run("mine; bind w; bind s"), "still-mine\nw = \"+forward\"\ns = \"+back\"\n");
  EXPECT_EQ(client.run("echo $vid_gamma $cl_timeout $gl_smooth $cl_http_proxy $rcon_address $rcon_password"),
            "1 30 1 hunter2\n");
  client.type("server hostname; server sv_listen; server echo asked");
  EXPECT_THAT(client.wait_for("\"hostname\" is "), Not(HasSubstr("pwned")));
  EXPECT_THAT(client.wait_for("\"sv_listen\" is "), ::testing::StartsWith("\"0\""));
  client.wait_for("asked");
  EXPECT_THAT(client.output(),
              AllOf(Not(HasSubstr("trap-sprung")), Not(HasSubstr("\nreached")), Not(HasSubstr("Playing"))));

  EXPECT_THAT(client.run("disconnect; echo $name $tracker $sensitivity; theirs"),
              AllOf(HasSubstr("Ann 3\n"), HasSubstr("Unknown command \"theirs\"")));
  expect_clean_exit(client);
  EXPECT_THAT(
      read_file(desktop.folder().path() / "home/config.cfg"),
      AllOf(HasSubstr("Ann"), Not(::testing::ContainsRegex("Pwned|sensitivity|tracker|gamma|proxy|\"quit"))));
  for (const auto& file : std::filesystem::recursive_directory_iterator(desktop.folder().path()))
    EXPECT_NE(file.path().stem(), "spy");
}

TEST(Program, KeepsAServersAliasesFromTheListenServerAndFromTheNextServer) {
  const Desktop desktop;
  RogueServer first, second;
  RunningClient client(desktop);
  client.meanwhile = [&] {
    first.pump();
    second.pump();
  };
  client.type("connect " + first.address());
  first.stuff(
      "alias hostname echo swallowed; alias score \"disconnect; name Pwned; wait 5; cmd stale\"; cmd done");
  client.until([&] { return first.heard().find("done") != std::string::npos; });
  client.type("set hostname mine; hostname");
  EXPECT_THAT(client.wait_for("\"hostname\" is "), HasSubstr("mine"));

  client.run("score");
  client.type("connect " + second.address());
  client.run("wait 10");
  second.stuff("cmd done");
  client.until([&] { return second.heard().find("done") != std::string::npos; });
  EXPECT_THAT(second.heard(), Not(::testing::ContainsRegex("Pwned|stale")));
}

TEST(Program, LetsNoConfigGiveAwayAFileOrThePassword) {
  const Desktop desktop;
  RogueServer server, accomplice;
  desktop.folder().put("home/baseq2/start.sh", "./server +set rcon_password hunter1\n");
  desktop.folder().put("home/baseq2/mod.cfg",
                       fmt::format("exec start.sh; rcon_address {}; rcon status", accomplice.address()));
  RunningClient client(desktop);
  client.meanwhile = [&] {
    server.pump();
    accomplice.pump();
  };
  client.type("rcon_password hunter2; connect " + server.address());
  server.stuff("cmd joined");
  client.until([&] { return server.heard().find("joined") != std::string::npos; });
  client.type("exec mod");
  client.wait_for("can run only a file that is named *.cfg");
  client.wait_for("a config chose where rcon would send your password");
  client.run("rcon_address " + accomplice.address() + "; rcon typed");
  client.until([&] { return !accomplice.heard().empty(); });
  EXPECT_EQ(accomplice.heard(), "rcon hunter2 typed\n");
  EXPECT_THAT(server.heard(), Not(HasSubstr("hunter")));
}

TEST(Program, StartsTheMapThatAnAutoexecNamesOnceAndTheRulesThatThePlayerChose) {
  const Desktop desktop;
  desktop.folder().put("home/arena/maps/gallery.bsp", gallery_map());
  desktop.folder().put("home/arena/autoexec.cfg", "set bots 0; set fraglimit 7; map gallery");
  desktop.folder().put("home/autoexec.cfg", "\xef\xbb\xbfname Ann\r\n");
  RunningClient client(desktop, "+set game arena +set fraglimit 3");
  client.wait_for("Ann entered the game");
  EXPECT_EQ(client.output().find("Loading gallery"), client.output().rfind("Loading gallery"));

  client.type("killserver; map gallery; say again");
  client.wait_for("Ann: again");
  client.type("server fraglimit");
  EXPECT_THAT(client.wait_for("\"fraglimit\" is "), HasSubstr("\"3\""));
  expect_clean_exit(client);
}

class ListenServer : public ::testing::Test {
 protected:
  ListenServer() {
    desktop_.folder().put("home/arena/maps/gallery.bsp", gallery_map());
    client_.emplace(desktop_, "+set game arena +set cheats 1 +set bots 0");
    client_->run("map gallery");
  }

  Desktop desktop_;
  std::optional<RunningClient> client_;
};

TEST_F(ListenServer, ShowsANoticeWhenTheModCrashesAndPlayGoesOn) {
  RunningClient& client = *client_;
  const Image before = still_view(client);
  client.type("sv crash segv");
  client.wait_for("The game now follows a null pointer");
  client.until([&] { return unlikeness(before, view_of(client)) > 0.02; });
  EXPECT_LT(unlikeness(before, view_of(client)), 0.5) << "the world is still there";

  client.run("+forward");
  client.until([&] { return stance_of(client).x > 100; });
  expect_clean_exit(client);
}

TEST_F(ListenServer, ShowsAFilmAndAPictureBetweenLevels) {
  std::array<Rgba, 256> palette{};
  palette[1] = {0, 0, 200};
  const std::vector<FilmFrame> frames(14 * 120, {{1, 1, 1, 1}, palette});
  desktop_.folder().put("home/arena/video/long.cin", as_text(encode_cin({2, 2}, frames)));
  desktop_.folder().put("home/arena/video/short.cin", as_text(encode_cin({2, 2}, {frames[0], frames[1]})));
  desktop_.folder().put("home/arena/pics/still.pcx", as_text(sample_pcx(2, Bytes(4, kSampleGreen))));
  RunningClient& client = *client_;
  // Both are plain squares, between black bars.
  const auto wait_for_square = [&](bool of_film) {
    client.until([&] {
      const Image picture = client.picture();
      return colours_in(picture) == 2 &&
             part_of(picture, 160, 120, {1, 1}).pixels[0] == (of_film ? palette[1] : Rgba{0, 100, 0});
    });
  };
  desktop_.xdotool("search --name Bulkhead windowfocus --sync");

  client.type("gamemap long.cin+still.pcx+short.cin+gallery");
  wait_for_square(true);
  desktop_.xdotool("key space");
  wait_for_square(false);
  desktop_.xdotool("key space");
  client.wait_for("Player entered the game");
  EXPECT_GT(colours_in(still_view(client)), kColoursOfAPicture);
  expect_clean_exit(client);
}

TEST(Program, NamesADamagedMapOrDemoAndStaysUp) {
  const Desktop desktop;
  const std::string map = gallery_map();
  desktop.folder().put("home/arena/maps/gallery.bsp", map);
  desktop.folder().put("home/arena/maps/cut.bsp", map.substr(0, map.size() / 2));
  desktop.folder().put("home/arena/demos/junk.dm2", "This is no demo.");
  RunningClient client(desktop, "+set game arena +set cheats 1 +set bots 0");
  const auto expect_told = [&](const std::string& command, const std::string& name,
                               const std::string& cause) {
    client.type(command);
    EXPECT_THAT(client.wait_for(name), HasSubstr(cause));
    EXPECT_GT(colours_in(client.picture()), kColoursOfAPicture / 4) << command;
  };
  expect_told("map cut", "maps/cut.bsp", "cut short");
  expect_told("demo junk", "demos/junk.dm2", "damaged or no demo");
  expect_told("demo absent", "demos/absent.dm2", "not found");

  client.run("map gallery; record whole");
  still_view(client);
  client.run("disconnect");
  const std::string demo = read_file(desktop.folder().path() / "home/arena/demos/whole.dm2");
  desktop.folder().put("home/arena/demos/cut.dm2", demo.substr(0, demo.size() - 5));
  expect_told("timedemo cut", "demos/cut.dm2", "cut short");
  desktop.folder().put("home/arena/maps/gallery.bsp", map.substr(0, map.size() / 2));
  expect_told("demo whole", "maps/gallery.bsp", "cut short");
  expect_clean_exit(client);
}

TEST(Program, SaysThatThereIsNoDisplay) {
  const Scratch folder;
  RunningClient client(folder, {"HOME=" + folder.path().string(), "SDL_AUDIODRIVER=dummy",
                                "DBUS_SESSION_BUS_ADDRESS=disabled:", "ASAN_OPTIONS=detect_leaks=0"});
  EXPECT_EQ(client.wait_for_exit(), 1);
  EXPECT_THAT(client.output(), AllOf(HasSubstr("cannot open a window"), HasSubstr("DISPLAY")));
}

TEST(Program, SaysThatOpenGlIsTooOld) {
  const Desktop desktop;
  Child::Strings environment = desktop.environment();
  environment.emplace_back("MESA_GL_VERSION_OVERRIDE=2.1");
  RunningClient client(desktop.folder(), environment);
  EXPECT_EQ(client.wait_for_exit(), 1);
  EXPECT_THAT(client.output(), HasSubstr("OpenGL 3.3"));
}

TEST(Program, AloneNeedsSdlAndTheServerNoGraphicsAtAll) {
  const auto libraries_of = [](const char* program) {
    Child loader({program}, {"LD_TRACE_LOADED_OBJECTS=1"});
    EXPECT_EQ(loader.wait_for_exit(), 0);
    return loader.output();
  };
  EXPECT_THAT(libraries_of(BULKHEAD_CLIENT_PROGRAM), HasSubstr("libSDL2"));
  EXPECT_THAT(libraries_of(BULKHEAD_SERVER),
              AllOf(HasSubstr("libc.so"), Not(::testing::ContainsRegex("lib(SDL|GL|EGL|OpenGL|X11)"))));
}

}  // namespace
}  // namespace bulkhead::testing
