// What an admin brings along from another engine.
#include <gmock/gmock.h>

#include "tests/harness/test_server.h"

namespace bulkhead::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class HabitsTest : public ::testing::Test {
 protected:
  TestServer server;
};

TEST_F(HabitsTest, ForeignCvarsAreNamedOnce) {
  // The library names sv_novis, as one that asks for it would.
  server.folder().put("base/puppet/game.so", TestServer::mod("puppet") + std::string("\0sv_novis\0", 10));
  server.folder().put("base/puppet/old.cfg",
                      "set sv_mvd_enable 1\nset sv_novis 1\nset g_own 1\nmap one\nset sv_fpsflood 9");
  server.start({"+set libdir /usr/lib", "+exec old.cfg"});
  server.run("map two");
  server.run("");  // Starting up may have lasted until the end of that line.
  EXPECT_THAT(server.output(),
              AllOf(HasSubstr("\n  sv_fpsflood\n"), HasSubstr("  sv_mvd_enable: there is no MVD"),
                    Not(HasSubstr("sv_novis")), Not(HasSubstr("g_own"))));
  EXPECT_EQ(server.count("libdir"), 1);
}

TEST_F(HabitsTest, ForeignCommandsAreExplainedUnlessTheAdminHasMadeThem) {
  server.start({});
  EXPECT_THAT(server.run("record match"), AllOf(HasSubstr("another engine"), HasSubstr("use serverrecord")));
  EXPECT_THAT(server.run("sv_mvd_enable 1"), HasSubstr("is a cvar of another engine"));
  EXPECT_THAT(server.run("nonsense"), HasSubstr("Unknown command"));
  EXPECT_EQ(server.run("alias recycle echo mine; recycle"), "mine\n");
  EXPECT_THAT(server.run("set basedir elsewhere"), HasSubstr("+set on the command line"));
  EXPECT_EQ(server.count("do nothing here"), 0);
}

TEST_F(HabitsTest, StartUpFilesRunInOrderWithoutTheAdminsRights) {
  server.folder().put("base/puppet/autoexec.cfg", "set order a; alias dedicated_start map two");
  server.folder().put("base/puppet/postexec.cfg", "set order ${order}b; set sv_game_threads 9");
  server.folder().put("base/puppet/postinit.cfg", "set order ${order}c; set rcon_password theirs");
  server.start({"+set rcon_password ours"});
  server.wait_for("Playing two");
  EXPECT_EQ(server.run("echo $order; echo $rcon_password"), "abc\nours\n");
  EXPECT_EQ(server.count("sv_game_threads can be set only"), 1);
}

TEST_F(HabitsTest, CommandsRunAtEachLevel) {
  server.play({"+set", "sv_changemapcmd", "echo now on $mapname"});
  server.wait_for("now on one");
  server.type("gamemap two");
  server.wait_for("now on two");
  server.run("wait 3");
  EXPECT_EQ(server.count("now on"), 2);
}

TEST_F(HabitsTest, WhatRunsByItselfHoldsUpNoTypedCommand) {
  server.folder().put("base/puppet/postinit.cfg", R"(alias tick "wait 5; tick"; tick)");
  server.play({"+set", "sv_changemapcmd", "wait 36000"});
  EXPECT_EQ(server.run("echo alive"), "alive\n");
}

TEST_F(HabitsTest, AMapsNameTakesOverNoLineOfTheAdmins) {
  const std::string name = "1 == 1 set sv_game_threads 9 else";
  server.folder().put("base/baseq2/maps/" + name + ".bsp", TestServer::map_bytes());
  server.play({"+set", "sv_changemapcmd", "if $mapname == one set timeout 50"});
  server.run("wait 2");
  EXPECT_EQ(server.run("echo $timeout"), "50\n");
  server.type("gamemap \"" + name + "\"");
  server.wait_for("may not change sv_game_threads");
}

TEST_F(HabitsTest, AValueThatOnlyOtherEnginesTakeIsNamedAndLeftOut) {
  server.play({"+set", "sv_iplimit", "", "+set sv_idlekick -1"});
  EXPECT_THAT(server.output(), HasSubstr("sv_idlekick must be a number"));
  EXPECT_EQ(server.run("echo $sv_iplimit $sv_idlekick"), "0 0\n");
}

TEST_F(HabitsTest, ScriptsCountAndBranch) {
  server.start({});
  const std::pair<const char*, const char*> scripts[] = {
      {"set n 1; inc n; inc n 0.5; dec n 3; echo $n", "-0.5\n"},
      {"set n 0; toggle n; echo $n; toggle n; echo $n", "1\n0\n"},
      {"set n b; toggle n a b \"c; d\"; echo $n; toggle n a \"c; d\"; echo $n", "c; d\na\n"},
      {"timelimit 9; reset timelimit; echo $timelimit", "0\n"},
      {"set n \"echo a; echo b\"; vstr n", "a\nb\n"},
      {"if 10 > 9 then echo yes else echo no", "yes\n"},
      {"if 1.0 != 1 echo yes else \"echo no; echo never\"", "no\nnever\n"},
      {"if DM isini q2dm1 echo yes; if DM isin q2dm1 echo wrong", "yes\n"},
      {"if a < b echo yes", "< compares numbers, not \"a\" and \"b\"\n"},
      {"if a == a then", ""},
      {"inc hostname", "hostname is \"Bulkhead\", which is no number\n"},
  };
  for (const auto& [script, printed] : scripts) EXPECT_EQ(server.run(script), printed) << script;
  EXPECT_THAT(server.run("set n \"vstr n\"; vstr n"), HasSubstr("without end"));
}

TEST_F(HabitsTest, ScriptCommandsGiveAModNothing) {
  server.play({"+set rcon_password 47114711"});
  server.run("sv command \"set trap quit\"");
  server.run("sv command \"inc rcon_password\"");
  server.run("sv command \"reset rcon_password\"");
  server.run("sv command \"inc timeout\"");
  server.run("wait 2");
  EXPECT_THAT(server.run("vstr trap"), HasSubstr("may not run quit"));
  EXPECT_THAT(server.output(), Not(HasSubstr("4711471")));
  EXPECT_EQ(server.run("echo $rcon_password $timeout"), "47114711 90\n");
}

}  // namespace
}  // namespace bulkhead::testing
