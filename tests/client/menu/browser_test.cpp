#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "host/client/menu/browser/address_book.h"
#include "host/client/menu/browser/server_browser.h"
#include "host/core/net/resolve.h"
#include "shared/base/text.h"
#include "tests/support/chance.h"

namespace bulkhead::menu {
namespace {

using namespace std::chrono_literals;
using Strings = std::vector<std::string>;

constexpr Time kStart = Time() + 100s;

Address host(int number, std::uint16_t port = kDefaultPort) {
  return Address::v4({127, 0, static_cast<std::uint8_t>(number >> 8), static_cast<std::uint8_t>(number)},
                     port);
}

std::string status_of(std::string_view name, int players = 0) {
  std::string text = fmt::format("print\n\\hostname\\{}\\mapname\\edge\\maxclients\\8\n", name);
  for (int i = 0; i < players; i++) text += fmt::format("{} 30 \"player {}\"\n", i, i);
  return text;
}

TEST(ServerStatus, HasTheFactsAndThePlayersBestFirst) {
  const auto status = read_server_status(
      "print\n\\hostname\\The \xc5\xe4ge\\mapname\\dm1\\gamename\\ctf\\maxclients\\12\\needpass\\1\n"
      "-2 50 \"ann b\"\nnonsense\n7 12 \"bob\"\n");
  ASSERT_TRUE(status);
  EXPECT_EQ((Strings{status->name, status->map, status->game}), (Strings{"The Edge", "dm1", "ctf"}));
  EXPECT_EQ(status->max_players, 12);
  EXPECT_TRUE(status->needs_password);
  ASSERT_EQ(status->players.size(), 2U);
  EXPECT_EQ(status->players[0].name, "bob");
  EXPECT_EQ(status->players[1].name, "ann b");
  EXPECT_EQ(status->players[1].score, -2);
}

TEST(ServerStatus, IsBoundedAndPrintableWhateverIsSent) {
  EXPECT_FALSE(read_server_status(status_of(std::string(ServerStatus::kMaxBytes, 'x'))));
  EXPECT_EQ(read_server_status(status_of("crowd", 350))->players.size(), ServerStatus::kMaxPlayers);

  testing::Chance chance(1);
  for (int round = 0; round < 2000; round++) {
    std::string text = status_of(std::string(chance.below(200), 'n'), 3);
    for (int i = 0; i < 8; i++) text[chance.below(text.size())] = static_cast<char>(chance.below(256));
    const auto status = read_server_status(text);
    if (!status) continue;
    ASSERT_LE(status->name.size(), ServerStatus::kMaxText);
    ASSERT_EQ(printable(status->name), status->name);
    for (const auto& player : status->players) ASSERT_EQ(printable(player.name), player.name);
  }
}

class Browser : public ::testing::Test {
 protected:
  static Result<Address> resolve(std::string_view text) {
    if (text == "home") return host(1);
    if (text == "far") return host(2, 5000);
    return fail("cannot find {}", text);
  }

  void finish_lookups() {
    const auto is_looked_up = [](const ListedServer* each) {
      return each->address || !each->problem.empty();
    };
    for (; !std::ranges::all_of(browser.sorted(ServerOrder::kName), is_looked_up); browser.update(kStart)) {
      std::this_thread::yield();
    }
  }

  Strings listed(ServerOrder order = ServerOrder::kName, bool reversed = false) const {
    Strings names;
    for (const ListedServer* each : browser.sorted(order, reversed)) {
      names.push_back(each->status ? each->status->name : each->address_text + ": " + each->problem);
    }
    return names;
  }

  std::vector<Address> asked;
  ServerBrowser browser{[this](const Address& to, ByteView) { asked.push_back(to); }, resolve};
};

TEST_F(Browser, SortsTheAnswers) {
  browser.refresh({}, kStart);
  browser.take_packet(host(1), status_of("b", 1), kStart + 5ms);
  browser.take_packet(host(2), status_of("C", 4), kStart + 20ms);
  browser.take_packet(host(3, kDefaultPort + 1), status_of("a", 2), kStart + 40ms);
  EXPECT_EQ(listed(ServerOrder::kName), (Strings{"a", "b", "C"}));
  EXPECT_EQ(listed(ServerOrder::kPlayers), (Strings{"C", "a", "b"}));
  EXPECT_EQ(listed(ServerOrder::kPing, true), (Strings{"a", "C", "b"}));
  EXPECT_EQ(browser.sorted(ServerOrder::kPing)[1]->ping, 20);
}

TEST_F(Browser, TakesOnlyWhatItAskedFor) {
  EXPECT_FALSE(browser.take_packet(host(1), status_of("early"), kStart));
  browser.refresh({}, kStart);
  EXPECT_FALSE(browser.take_packet(host(1, 53), status_of("other port"), kStart));
  EXPECT_FALSE(browser.take_packet(host(1), "print\nServer is full.\n", kStart));
  EXPECT_TRUE(browser.take_packet(host(1), status_of("first"), kStart));
  browser.take_packet(host(1), status_of("second"), kStart);
  EXPECT_FALSE(browser.take_packet(host(2), status_of("late"), kStart + 4s));
  EXPECT_EQ(listed(), Strings{"first"});
}

TEST_F(Browser, AFloodIsBoundedAndLeavesRoomForSavedServers) {
  browser.refresh({"far"}, kStart);
  finish_lookups();
  for (int i = 0; i < 2000; i++) browser.take_packet(host(i), status_of("flood"), kStart);
  browser.take_packet(host(2, 5000), status_of("a friend"), kStart);
  EXPECT_EQ(listed().size(), ServerBrowser::kMaxServers);
  EXPECT_EQ(listed().front(), "a friend");
}

TEST_F(Browser, ListsEachSavedServerOnceAndSaysWhyItHasNoStatus) {
  browser.refresh({"far", "home", "typo"}, kStart);
  browser.take_packet(host(1), status_of("mine"), kStart);
  finish_lookups();
  EXPECT_EQ(std::ranges::count(asked, host(2, 5000)), 1);
  browser.take_packet(host(1), status_of("mine"), kStart);
  browser.update(kStart + 4s);
  EXPECT_EQ(listed(), (Strings{"mine", "far: No answer.", "typo: cannot find typo"}));
  EXPECT_FALSE(browser.is_searching(kStart + 4s));
}

TEST_F(Browser, ASilentNameServerHoldsNothingUp) {
  const auto released = std::make_shared<std::atomic<bool>>(false);
  {
    ServerBrowser waiting([](const Address&, ByteView) {},
                          [released](std::string_view) -> Result<Address> {
                            released->wait(false);
                            return host(1);
                          });
    waiting.refresh({"slow"}, kStart);
    waiting.update(kStart + 10s);
    EXPECT_TRUE(waiting.is_searching(kStart + 10s));
  }
  *released = true;
  released->notify_all();
}

TEST(AddressBook, HoldsSixteenInArchivedCvars) {
  CvarTable cvars;
  AddressBook book(cvars);
  for (int i = 0; i < AddressBook::kSize; i++) ASSERT_TRUE(book.add(fmt::format("host{}", i)));
  EXPECT_TRUE(book.add("host3"));
  EXPECT_FALSE(book.add("extra"));
  book.remove("host3");
  EXPECT_TRUE(book.add("extra"));
  EXPECT_EQ(cvars.find("adr3")->cvar.value, "extra");
  EXPECT_TRUE(cvars.find("adr15")->cvar.flags & kCvarArchive);
}

}  // namespace
}  // namespace bulkhead::menu
