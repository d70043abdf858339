#include <csignal>

#include "access_fixture.h"

namespace bulkhead::testing {
namespace {

class BanTest : public AccessTest {
 protected:
  std::string stored() const { return read_file(server.folder().path() / "home/bans.txt"); }
};

TEST_F(BanTest, BansGoByRangeAndAreRemovedByAddressNumberOrAll) {
  server.play();
  server.run("addban 127.0.1.9/24 Go away; addban 127.0.0.7; addban 2001:db8::1/32");
  EXPECT_EQ(connect(256 + 77), "print\nGo away\nConnection refused.\n");
  EXPECT_THAT(connect(7), HasSubstr("banned"));
  EXPECT_EQ(connect(8), kAdmitted);
  EXPECT_THAT(server.run("listbans"),
              AllOf(HasSubstr("1  127.0.1.0/24       1    stored   Go away"), HasSubstr("3  2001:db8::/32")));
  EXPECT_THAT(server.run("delban 4; delban 127.0.1.0; addban example.org; addban 1.2.3.4/33"),
              AllOf(HasSubstr("no ban 4"), HasSubstr("no ban 127.0.1.0/32"), HasSubstr("is no address"),
                    HasSubstr("from 0 to 32")));
  server.run("delban 2; delban 127.0.1.0/24");
  EXPECT_EQ(connect(7), kAdmitted);
  EXPECT_EQ(connect(256 + 77), kAdmitted);
  EXPECT_THAT(server.run("delban ALL; listbans"), HasSubstr("There are no bans"));
  EXPECT_THAT(stored(), Not(HasSubstr("\nban ")));
}

TEST_F(BanTest, AKickbanOutlastsAKill) {
  server.play();
  const TestClient& ann = server.join("ann");
  server.run("kickban ann");
  server.until([&] { return ann.state == TestClient::State::kDropped; });
  kill(server.pid(), SIGKILL);
  server.wait_for_exit();
  server.play();
  EXPECT_THAT(connect(1), HasSubstr("Banned from this server as ann"));
}

TEST_F(BanTest, AnIpv6PlayerIsBannedWithTheirNetwork) {
  if (!has_ipv6_loopback()) GTEST_SKIP() << "there is no IPv6 here";
  server.play({"+set ip ::1"});
  server.join("ann", "", true);
  EXPECT_THAT(server.run("kickban 0; listbans"), HasSubstr(" ::/64 "));
  EXPECT_THAT(connect(Udp(server.port(), true)), HasSubstr("Banned"));
}

TEST_F(BanTest, AFileOfVersion1MayBeEditedAndLosesNoLine) {
  put("home/bans.txt",
      "\xef\xbb\xbfversion 1\r\n# Mine.\r\nBAN 127.0.0.5 Rude\r\nban 127.0.0.300\r\nblackhole 127.0.0.6");
  server.play();
  EXPECT_THAT(connect(5), HasSubstr("Rude"));
  EXPECT_THAT(server.run("addban 10.0.0.1; addban 10.0.0.2; delban 127.0.0.5"), HasSubstr("Removed"));
  EXPECT_EQ(server.count("bans.txt:4: \"127.0.0.300\" is no address"), 1);
  EXPECT_EQ(stored(),
            "version 1\n# Mine.\nban 127.0.0.300\nblackhole 127.0.0.6\nban 10.0.0.1/32\nban 10.0.0.2/32\n");
  put("home/bans.txt", "ban 127.0.0.9");
  EXPECT_THAT(connect(9), HasSubstr("banned"));
  EXPECT_THAT(server.run("listbans"), Not(HasSubstr("10.0.0.1")));
}

TEST_F(BanTest, AFileKeepsItsModeAndAStraySpaceNarrowsNoBan) {
  namespace fs = std::filesystem;
  put("home/bans.txt", "ban 10.0.0.1\nban 10.0.1.0 /24\n");
  const fs::path file = server.folder().path() / "home/bans.txt";
  fs::permissions(file, static_cast<fs::perms>(0660));
  server.play();
  EXPECT_THAT(server.run("addban 10.0.2.0 /24"), HasSubstr("without a space"));
  EXPECT_THAT(server.run("addban 10.0.0.1 Rude"), HasSubstr("listed already"));
  server.run("delban 10.0.0.1");
  EXPECT_EQ(server.count("bans.txt:2: a mask follows"), 1);
  EXPECT_EQ(fs::status(file).permissions(), static_cast<fs::perms>(0660));
}

TEST_F(BanTest, TwoServersShareOneFile) {
  server.play();
  TestServer other;
  other.play({"+set", "homedir", server.folder().path() / "home"});
  for (int i = 0; i < 40; i++) (i % 2 == 0 ? server : other).type(fmt::format("addban 10.0.0.{}", i));
  other.run("addban 127.0.0.5; delban 10.0.0.1");
  EXPECT_THAT(server.run("listbans"), AllOf(HasSubstr("\n40 "), Not(HasSubstr("\n41 "))));
  EXPECT_THAT(connect(5), HasSubstr("banned"));
}

TEST_F(BanTest, AConfigThatRepeatsItsBansIsQuiet) {
  put("base/puppet/bans.cfg", "addban 10.0.0.0/8 Old\naddblackhole 10.1.1.1\n");
  server.play({"+exec bans.cfg"});
  const std::string before = stored();
  EXPECT_THAT(server.run("exec bans.cfg"), ::testing::MatchesRegex("Running [^\n]*\n"));
  EXPECT_EQ(stored(), before);
}

TEST_F(BanTest, ABanThatCannotBeStoredHoldsAndSaysSo) {
  put("home/bans.txt", "version 2\n");
  server.play();
  EXPECT_THAT(server.run("addban 127.0.0.5"),
              AllOf(HasSubstr("not of version 1"), HasSubstr("until the server stops")));
  EXPECT_EQ(stored(), "version 2\n");
  std::filesystem::remove(server.folder().path() / "home/bans.txt");
  put("home/bans.txt/in the way", "");
  EXPECT_THAT(server.run("addban 127.0.0.6"), HasSubstr("until the server stops"));
  EXPECT_THAT(connect(5), HasSubstr("banned"));
  EXPECT_THAT(connect(6), HasSubstr("banned"));
}

TEST_F(BanTest, WhatRunsUnaskedStoresNothingAndLeavesTheAdminsBans) {
  put("home/bans.txt", "ban 127.0.0.5\n");
  put("base/puppet/autoexec.cfg", "delban all\naddban 127.0.0.6\n");
  put("base/other/game.so", TestServer::mod("puppet"));
  server.play({"+set rcon_password pw"});
  EXPECT_THAT(as_mod("delban all; delban 1; delban 127.0.0.6; addban 127.0.0.7; addblackhole 127.0.0.8"),
              HasSubstr("is the admin's"));
  for (const int host : {5, 6, 7}) EXPECT_THAT(connect(host), HasSubstr("banned"));
  EXPECT_EQ(stored(), "ban 127.0.0.5\n");
  const Udp admin = machine(8);
  admin.send_connectionless("status");
  EXPECT_THAT(ask(admin, "rcon pw listblackholes"), HasSubstr("127.0.0.8/32       1    mod"));
  server.run("game other; map one");
  EXPECT_EQ(connect(7), kAdmitted);
}

TEST_F(BanTest, AGrantLetsAModStoreBans) {
  server.play({"+set sv_game_allow command:addban"});
  as_mod("addban 127.0.0.7");
  EXPECT_THAT(stored(), HasSubstr("\nban 127.0.0.7/32\n"));
}

TEST_F(BanTest, ABlackholeGetsNoAnswer) {
  server.play({"+set rcon_password pw"});
  server.run("addblackhole 127.0.0.4/30");
  const Udp socket = machine(6);
  for (const char* text : {"ping", "status", "getchallenge", "connect", "rcon pw status"})
    socket.send_connectionless(text);
  EXPECT_THAT(answers(socket), IsEmpty());
  server.run("delblackhole 1");
  EXPECT_EQ(ask(socket, "ping"), "ack");
}

}  // namespace
}  // namespace bulkhead::testing
