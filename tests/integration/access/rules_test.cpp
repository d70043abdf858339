#include <gtest/gtest.h>

#include <random>

#include "host/server/access/move_budget.h"
#include "host/server/access/source_limit.h"
#include "host/server/clients/advert.h"

namespace bulkhead {
namespace {

using namespace std::chrono_literals;

constexpr Time kSomeTime = Time() + 1000h;

Address numbered(std::uint32_t number) {
  return Address::v4(std::bit_cast<std::array<std::uint8_t, 4>>(number), 1);
}

TEST(AddressRangeTest, ReadsWhatAdminsWrite) {
  const std::pair<const char*, const char*> cases[] = {{"10.1.2.3", "10.1.2.3/32"},
                                                       {"10.1.255.3/20", "10.1.240.0/20"},
                                                       {"10.1.2.3:27901", "10.1.2.3/32"},
                                                       {"[::1]:27901", "::1/128"},
                                                       {"2001:DB8:ffff::1/33", "2001:db8:8000::/33"},
                                                       {"1.2.3.4/0", "0.0.0.0/0"},
                                                       {"::ffff:10.1.2.3/120", "10.1.2.0/24"},
                                                       {"1::2", "1::2/128"}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(AddressRange::parse(text)->text(), expected);
  for (const char* text :
       {"", "10.1.2", "10.1.2.3/", "10.1.2.3/-1", "::/129", "::ffff:1.2.3.4/8", "localhost"})
    EXPECT_FALSE(AddressRange::parse(text)) << text;
  EXPECT_FALSE(AddressRange::parse("::/0")->contains(numbered(5))) << "a range is of one family";
}

TEST(AddressRangeTest, AnyRangeHoldsItsAddressAndReadsBack) {
  std::mt19937 dice(1);
  for (int i = 0; i < 2000; i++) {
    Address address = numbered(dice());
    if (i % 2 == 0) std::ranges::generate(address.ip, [&] { return static_cast<std::uint8_t>(dice()); });
    const AddressRange range(address, static_cast<int>(dice() % (address.is_v4() ? 33 : 129)));
    ASSERT_TRUE(range.contains(address));
    ASSERT_TRUE(*AddressRange::parse(range.text()) == range) << range.text();
  }
}

TEST(RateTest, ReadsItsSyntax) {
  EXPECT_EQ(Rate::parse("20")->interval, 50ms);
  EXPECT_EQ(Rate::parse("20")->burst, 5);
  EXPECT_EQ(Rate::parse("5/min")->interval, 12s);
  EXPECT_EQ(Rate::parse("4/2H*7")->interval, 30min);
  EXPECT_EQ(Rate::parse("2/10*7")->burst, 7);
  EXPECT_TRUE(Rate::parse("0")->is_unlimited());
  for (const char* text : {"", "-1", "1/x", "1*", "1*0", "1/25h", "1/99999999999", "1*2/3"})
    EXPECT_FALSE(Rate::parse(text)) << text;
}

TEST(RateTest, WhateverIsAcceptedLetsExactlyItsBurstThrough) {
  constexpr std::string_view kLetters = "0123456789//**smh-";
  std::mt19937 dice(1);
  for (int i = 0; i < 5000; i++) {
    std::string text(1 + dice() % 7, ' ');
    std::ranges::generate(text, [&] { return kLetters[dice() % kLetters.size()]; });
    const Result<Rate> rate = Rate::parse(text);
    if (!rate || rate->is_unlimited()) continue;
    int taken = 0;
    for (Allowance allowance; allowance.take(*rate, kSomeTime);) taken++;
    ASSERT_EQ(taken, rate->burst) << text;
  }
}

TEST(SourceLimitTest, AFloodFromManyLeavesAModestSourceItsAnswers) {
  SourceLimit limit;
  const Rate rate = *Rate::parse("15");
  int to_flood = 0, refused = 0;
  for (int i = 0; i < 200000; i++) {  // Ten seconds.
    const Time now = kSomeTime + i * 50us;
    to_flood += limit.take(numbered(i % 200), rate, SourceLimit::Total::kCapped, now) ? 1 : 0;
    if (i > 30000 && i % 2000 == 0)
      refused += limit.take(numbered(999), rate, SourceLimit::Total::kCapped, now) ? 0 : 1;
  }
  EXPECT_EQ(refused, 0);
  EXPECT_LT(to_flood, 800);
}

TEST(SourceLimitTest, ForgedSourcesFillNoMemoryAndWipeNoDebt) {
  SourceLimit limit;
  const Rate rate = *Rate::parse("1/h*1");
  ASSERT_TRUE(limit.take(numbered(0), rate, SourceLimit::Total::kOpen, kSomeTime));
  int allowed = 0;
  for (int i = 1; i < 50000; i++)
    allowed += limit.take(numbered(i), rate, SourceLimit::Total::kCapped, kSomeTime + i * 100us) ? 1 : 0;
  EXPECT_EQ(allowed, SourceLimit::kSharesInTotal);
  EXPECT_LE(limit.sources(), SourceLimit::kMostSources);
  EXPECT_FALSE(limit.take(numbered(0), rate, SourceLimit::Total::kOpen, kSomeTime + 6s));
}

TEST(MoveBudgetTest, HonestMovesPassHoweverTheyAreHeldUp) {
  std::mt19937 dice(1);
  MoveBudget budget;
  Time made = kSomeTime, held_until = kSomeTime;
  for (int i = 0; i < 200000; i++) {
    const std::chrono::milliseconds length(1 + dice() % 30);
    made += length;
    if (made > held_until + 10s && dice() % 100 == 0)
      held_until = made + std::chrono::milliseconds(dice() % 6000);
    ASSERT_TRUE(budget.spend(length, std::max(made, held_until))) << i;
  }
}

TEST(MoveBudgetTest, GuessesCannotCrowdOutRealMovesNorACheatGainMuch) {
  MoveBudget honest, cheat;
  Duration gained{};
  for (Time now = kSomeTime; now < kSomeTime + 160s; now += 10ms) {
    honest.spend_spare(250ms, now);
    ASSERT_TRUE(honest.spend(10ms, now));
    if (cheat.spend(20ms, now)) gained += 20ms;
  }
  EXPECT_LE(gained, 182s);
}

TEST(UptimeTest, IsWrittenAsBrowsersExpect) {
  EXPECT_EQ(uptime_text(65s, false), "01.05");
  EXPECT_EQ(uptime_text(26h + 4s, false), "1+2:00.04");
  EXPECT_EQ(uptime_text(26h + 4s, true), "1 day, 2 hours, 4 secs");
}

}  // namespace
}  // namespace bulkhead
