// The game API as a way out: what a mod can get at through cvars, commands, configs and clients, and the
// grants.
#include "fixture.h"
#include "host/server/trust/grants.h"
#include "host/server/trust/private_files.h"
#include "shared/protocol/stuff_filter.h"

namespace bulkhead::testing {
namespace {

class TrustTest : public ServerTest {
 protected:
  // Has the mod queue each, and returns what was printed until the last had run.
  std::string as_mod(const std::vector<std::string>& commands) {
    const std::size_t start = server.output().size();
    for (const std::string& command : commands) server.run("sv command \"" + command + "\"");
    server.run("sv command \"echo last of them\"");
    server.wait_for("last of them");
    return server.output().substr(start);
  }

  std::string read_by_mod(const std::string& path) {
    server.run("sv read " + path);
    return server.wait_for("read: ");
  }
};

TEST_F(TrustTest, NoRouteLetsAModQuit) {
  put("base/puppet/loose.cfg", "quit");
  put("home/puppet/moddata/own.cfg", "echo ran; quit");
  server.play({"+alias bye quit", "+set word quit"});
  as_mod({"quit", "echo a; QUIT", "bye", "$word", "exec loose.cfg", "exec own.cfg", "alias trap quit",
          "set bait quit"});
  EXPECT_THAT(server.run("trap; $bait; exec own.cfg"), HasSubstr("ran"));
  EXPECT_EQ(server.count("the mod may not run quit; to allow it, add command:quit to sv_game_allow\n"), 1);
  EXPECT_THAT(server.run("sv say alive"), HasSubstr("said: alive"));
}

TEST_F(TrustTest, ThePasswordStaysOutOfAModsReach) {
  put("base/puppet/autoexec.cfg",
      "set leak $rcon_password; sets leak2 \"\"; leak2 ${rcon_password}; rcon_password");
  server.play({"+set rcon_password secret"});
  as_mod({"echo [$rcon_password]", "rcon_password", "cvarlist", "help rcon_password",
          "set copy $RCON_PASSWORD", "sets rcon_password x", "rcon_password mine"});
  EXPECT_THAT(server.run("sv cvar rcon_password; sv force rcon_password mine; sv cvar copy; sv cvar leak"),
              AllOf(HasSubstr("cvar rcon_password: []"),
                    HasSubstr("may not read rcon_password; to allow it, add cvar:")));
  EXPECT_THAT(server.output() + server.query("status"), Not(HasSubstr("secret")));
  EXPECT_EQ(server.query("rcon secret echo in"), "print\nin\n");
}

TEST_F(TrustTest, ConfigsThatSetThePasswordAndLogsCannotBeRead) {
  put("base/puppet/server.cfg", "set hostname x\r\nset rcon_password hunter2\r\n");
  put("base/baseq2/old.bak", std::string("\xff\xfer\0c\0o\0n\0_\0p\0a\0s\0s\0w\0o\0r\0d\0 \0x\0", 32));
  put("base/puppet/hash.cfg", "# rcon_password hunter2");
  put("base/puppet/console.log", "old output");
  put("base/puppet/plain.cfg", "set rcon_password \"\" // rcon_password example");
  server.play();
  for (const std::string path : {"puppet/server.cfg", "baseq2/old.bak", "hash.cfg", "puppet/console.log"}) {
    EXPECT_EQ(read_by_mod(path), "unreadable") << path;
  }
  EXPECT_THAT(read_by_mod("puppet/plain.cfg"), StartsWith("set rcon_password"));
  put("base/puppet/plain.cfg", "set rcon_password later");
  EXPECT_EQ(read_by_mod("puppet/plain.cfg"), "unreadable");

  EXPECT_THAT(as_mod({"set # catch", "exec hash.cfg"}), HasSubstr("it sets a password"));
  EXPECT_THAT(server.run("sv cvar #"), HasSubstr("[catch]"));
}

TEST_F(TrustTest, AConfigCannotRunAStartScriptOrALog) {
  put("base/baseq2/run.sh", "./server +set rcon_password hunter2");
  put("base/baseq2/old.log", "./server said hunter2");
  put("base/baseq2/secret.cfg", "set rcon_password pw");
  put("base/baseq2/plain.txt", "set hostname plain");
  put("base/puppet/autoexec.cfg",
      "set ./server x; exec run.sh; exec link.cfg; exec old.log; exec secret; exec plain.txt");
  std::filesystem::create_symlink("../baseq2/run.sh", server.folder().path() / "base/puppet/link.cfg");
  server.play();
  EXPECT_EQ(server.count("a config cannot run"), 3);
  EXPECT_EQ(server.query("rcon pw echo ${./server} $hostname"), "print\nx plain\n");
}

TEST_F(TrustTest, OnlyTheAdminRunsAFileThatALinkLeadsOutTo) {
  put("outside/netrc", "password hunter2");
  put("base/puppet/loose.cfg", "exec out/netrc");
  const std::filesystem::path root = server.folder().path();
  std::filesystem::create_directory_symlink(root / "outside", root / "base/puppet/out");
  std::filesystem::create_symlink(root / "outside/netrc", root / "base/puppet/autoexec.cfg");
  server.play();
  as_mod({"set password none", "exec out/netrc"});
  EXPECT_THAT(server.run("exec loose.cfg; sv cvar password"), HasSubstr("[none]"));
  EXPECT_EQ(server.count("a link leads out of the game's folders"), 3);
  EXPECT_THAT(server.run("exec out/netrc; sv cvar password"), HasSubstr("[hunter2]"));
}

TEST_F(TrustTest, GrantsAndLimitsComeOnlyFromTheAdminsOwnHand) {
  const std::string grab = "set sv_game_allow command:quit; sv_game_memory 9000; set SV_GAME_TIMEOUT 99999";
  put("base/puppet/autoexec.cfg", grab + "; alias innocent \"sv_game_memory 9000\"; set amount 9000");
  put("base/puppet/policy.cfg", grab);
  put("base/puppet/other.cfg", grab);
  put("home/policy.cfg", "\xef\xbb\xbfset sv_game_memory 300\r\nset sv_game_threads 3");
  server.play({"+set rcon_password pw", "+set sv_game_threads 5", "+exec other.cfg"});
  EXPECT_THAT(server.query("rcon pw sv_game_memory 9000"), HasSubstr("can be set only on the command line"));
  as_mod({grab, "map one"});
  server.run("innocent; sv_game_memory $amount; sv force sv_game_allow command:quit; map one");
  EXPECT_THAT(server.run("game_status; sv_game_timeout"),
              AllOf(HasSubstr("grants       none"), HasSubstr("of 300 MiB"), HasSubstr("threads      1 of 5"),
                    HasSubstr("layers       seccomp"), HasSubstr("the mod may not change sv_game_memory\n"),
                    HasSubstr("\"20000\"")));
  EXPECT_THAT(server.run("sv_game_memory 400; map one; game_status"), HasSubstr("of 400 MiB"));
  EXPECT_EQ(server.count("Sandbox: seccomp"), 1);
}

TEST_F(TrustTest, AGrantIsForTheModThatItNames) {
  put("base/other/game.so", TestServer::mod("puppet"));
  put("notes/a.txt", "noted");
  const std::string notes = server.folder().path() / "notes";
  server.play(
      {"+set rcon_password secret", "+set", "sv_game_allow",
       "Puppet=cvar:rcon_password puppet=cvar:timeout cvar:sv_game_memory other=command:quit puppet=read:" +
           notes});
  EXPECT_THAT(server.run("sv cvar rcon_password; sv force timeout 50; timeout"),
              AllOf(HasSubstr("[secret]"), HasSubstr("\"timeout\" is \"50\"")));
  EXPECT_EQ(read_by_mod(notes + "/a.txt"), "noted");
  EXPECT_THAT(as_mod({"quit", "sv_game_memory 9000"}),
              AllOf(HasSubstr("may not run quit"), HasSubstr("may not change sv_game_memory")));

  EXPECT_THAT(server.run("game other; map one; sv cvar rcon_password"), HasSubstr("cvar rcon_password: []"));
  EXPECT_EQ(read_by_mod(notes + "/a.txt"), "unreadable");
  server.type("sv command quit");
  EXPECT_EQ(server.wait_for_exit(), 0);
}

TEST_F(TrustTest, AModOpensItsLogInAGrantedFolderAgain) {
  put("logs/games.log", "earlier");
  const std::string logs = server.folder().path() / "logs";
  server.play({"+set", "sv_game_allow", "write:" + logs});
  EXPECT_EQ(read_by_mod(logs + "/games.log"), "earlier");
}

TEST_F(TrustTest, AClientIsNotMadeToGiveItsPasswordAway) {
  server.play();
  const TestClient& admin = server.join("admin");
  const std::size_t before = admin.heard(ServerOp::kStuffText).size();
  server.act("sv stuff 1 \"cmd say $rcon_password\"; sv stuff 1 \"cmd say $rc\"; sv stuff 1 \"play a.wav\"");
  EXPECT_EQ(admin.heard(ServerOp::kStuffText).size(), before + 1);
  EXPECT_EQ(server.count("may not make a client run a command that uses rcon"), 1);
}

TEST_F(TrustTest, AModsListsAreSpreadOverFrames) {
  server.play();
  server.join("ann");
  for (const std::string list : {"serverinfo", "status", "path", "cmdlist", "help"}) {
    std::string lists;
    for (int i = 0; i < 21; i++) lists += list + ";";
    const std::string said = as_mod({"sv frames;" + lists + "sv frames"});
    const auto frame_at = [&](std::size_t at) { return std::stoi(said.substr(at + 8)); };
    EXPECT_GE(frame_at(said.rfind("frames: ")) - frame_at(said.find("frames: ")), 1) << list;
  }
}

TEST_F(TrustTest, AModWhoseMapsKeepFailingIsNotHeard) {
  server.play();
  std::string commands;
  for (int i = 0; i < 20; i++) commands += "gamemap absent; map absent;";
  as_mod({commands});
  EXPECT_GE(server.count("absent.bsp: not found"), 4);
  EXPECT_GT(server.count("absent was not tried"), 0);
  EXPECT_THAT(server.run("gamemap two"), HasSubstr("Playing two"));
}

TEST_F(TrustTest, AFloodOfPrintsCannotFillTheLog) {
  server.play();
  server.run("sv shout 6000; sv shout 6000");
  EXPECT_EQ(server.count("prints too much"), 1);
  EXPECT_LT(server.output().size(), 4U << 20);
}

TEST(Grants, AWordThatIsNoGrantIsNamed) {
  for (const std::string bad :
       {"quit", "net:host", "net:host:0", "net::80", "read:relative", "cvar:", "other=dance:x"}) {
    const Result<Grants> grants = Grants::parse("cvar:a " + bad, "mod");
    ASSERT_FALSE(grants) << bad;
    EXPECT_THAT(grants.error().message, HasSubstr(bad));
  }
  const Grants grants = *Grants::parse(" net:[::1]:80\twrite:/a=b other=net:x:1 ", "mod");
  EXPECT_THAT(grants.words, ElementsAre("net:[::1]:80", "write:/a=b"));
  EXPECT_EQ(grants.network.at(0).host, "::1");
  EXPECT_TRUE(grants.folders.at(0).writable);
}

TEST(PrivateFiles, AConfigIsKnownByWhatItSets) {
  for (const std::string text :
       {"SETA RCON_PASSWORD x", "a\nb; rcon_password \"x y\"", "alias a \"rcon_password x\"",
        "set rcon_password \"\"; set rcon_password x", "rcon_password \u00e4\u00f6",
        "set rcon_password \";abc\"", "/* old // new */ set rcon_password hunter2", "/* rcon_password old */",
        "echo a\"b // c\"; rcon_password x", "RCON_PASSWORD=x", "set rcon_password \" \""}) {
    EXPECT_TRUE(sets_secret(text)) << text;
  }
  for (const std::string text :
       {"", "set rcon_password \"\"\nmap a", "// set rcon_password x", "rcon_password; map a",
        "alias a \"rcon_password; map a\"", "set rcon_password \"\"; map a"}) {
    EXPECT_FALSE(sets_secret(text)) << text;
  }
}

TEST(PrivateFiles, ALogInAFolderGrantedForWritingIsTheMods) {
  const Scratch scratch;
  const std::filesystem::path root = std::filesystem::canonical(scratch.path());
  for (const char* name : {"own/games.log", "own2/games.log", "read/games.log"}) scratch.put(name, "x");
  scratch.put("own/secret.log", "set rcon_password x");
  std::filesystem::create_directory_symlink("own", root / "link");
  PrivateFiles files(false, std::vector<FolderGrant>{{root / "link/", true}, {root / "read", false}});
  EXPECT_FALSE(files.contains(root / "own/games.log"));
  for (const char* name : {"own/secret.log", "own2/games.log", "read/games.log"})
    EXPECT_TRUE(files.contains(root / name)) << name;
}

TEST(StuffFilter, StopsRconAndNothingOrdinary) {
  for (const std::string text : {"rcon status\n", "set RCON_address evil\n", "say ${rcon_password}",
                                 "a;r\"\"con x\n", "say $rco", "r\\\ncon x\n", "\xf2\xe3on x\n"}) {
    EXPECT_TRUE(goes_for_rcon(text)) << text;
  }
  for (const std::string text :
       {"reconnect\n", "record a\n", "play aircon.wav\n", "set r 1\n", "cmd score"}) {
    EXPECT_FALSE(goes_for_rcon(text)) << text;
  }
}

}  // namespace
}  // namespace bulkhead::testing
