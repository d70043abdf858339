#include <gtest/gtest.h>

#include <set>

#include "answers.h"
#include "ipc/memory/shared_region.h"
#include "ipc/rpc/limits.h"
#include "shared/base/overloaded.h"
#include "shared/protocol/configstrings.h"
#include "shared/protocol/game_messages.h"
#include "tests/support/chance.h"

namespace bulkhead {
namespace {

using testing::answer;
using testing::AnswerWords;
using testing::one_effect;
using Out = rpc::Effect::Builder;

Result<Answer> check(const AnswerWords& words, const Input& input = {input::RunFrame{}}) {
  return check_answer(Unchecked(words), {&input, 1});
}

std::string complaint(const AnswerWords& words, const Input& input = {input::RunFrame{}}) {
  const Result<Answer> checked = check(words, input);
  return checked ? "" : checked.error().message;
}

capnp::Data::Reader data(const Bytes& bytes) { return {bytes.data(), bytes.size()}; }

void set_layout(rpc::EdictLayout::Builder out, std::uint32_t offset, std::uint32_t stride, int count) {
  out.setOffset(offset);
  out.setStride(stride);
  out.setCount(count);
  out.setPlacementOffset(100);
}

void fill_with_every_effect(rpc::Answer::Builder out) {
  auto completed = out.initCompleted();
  set_layout(completed.initEdicts(), kEdictPages, 1000, 50);
  auto list = completed.initEffects(13);
  list[0].setConsolePrint("console");
  list[1].initBroadcastPrint().setText("all");
  list[2].initClientPrint().setText("one");
  list[3].initCenterPrint().setText("centre");
  list[4].initSound().initDelivery().setClients(data({1, 2}));
  list[5].initMessage().setBytes(data({1, 1, 0, 3, 4, 'a', 0}));
  list[6].initConfigstring().setText("title");
  list[7].initCvar().setName("limit");
  list[8].setCommand("map a\n");
  list[9].initAreaPortal().setNumber(3);
  list[10].initReply().setUserinfo("\\a\\b");
  list[11].setInput(1);
  list[11].initReloaded().initChangedTypes(1).set(0, "edict_s");
  list[12].initCustom().initEntities(1)[0].setShown(data({1, 2}));
  list[12].getCustom().initValues(1)[0].setIndex(kMaxStats);
}

Result<Answer> check_every_effect(const AnswerWords& words) {
  const Input inputs[] = {{input::ClientConnect{}}, {input::Reload{}}};
  return check_answer(Unchecked(words), inputs);
}

// What answer.h promises of an effect.
bool is_sound(const Effect& checked) {
  const auto once_each = [](const effect::Delivery& delivery) {
    return std::set(delivery.clients.begin(), delivery.clients.end()).size() == delivery.clients.size();
  };
  const auto well_formed = [](const Bytes& message) {
    Reader in(message);
    return take_game_message(in) && in.at_end();
  };
  return std::visit(
      Overloaded{
          [&](const effect::Sound& it) {
            return once_each(it.delivery) && number(it.start.entity) < kMaxEdicts && it.start.channel < 8;
          },
          [&](const effect::Messages& it) {
            return once_each(it.delivery) && std::ranges::all_of(it.list, well_formed);
          },
          [](const effect::Configstring& it) {
            return Configstrings::valid(it.index) && it.text.size() <= Configstrings::capacity(it.index);
          },
          [](const Cvar& it) { return (it.flags & ~kCvarFlags) == 0; }, [](const auto&) { return true; }},
      checked.what);
}

TEST(Answer, EveryKindOfEffectComesThroughInOrder) {
  const Result<Answer> checked = check_every_effect(answer(fill_with_every_effect));
  ASSERT_TRUE(checked) << checked.error().message;
  ASSERT_EQ(checked->effects.size(), std::variant_size_v<decltype(Effect::what)>);
  for (std::size_t i = 0; i < checked->effects.size(); i++) EXPECT_EQ(checked->effects[i].what.index(), i);
  EXPECT_EQ(std::get<effect::Command>(checked->effects[8].what).text, "map a\n");
  EXPECT_EQ(checked->edicts.count, 50);
}

TEST(Answer, AModsBadMessageIsAFlawAndNoFault) {
  const auto checked = check(one_effect([](Out out) { out.initMessage().setBytes(data({4, 0, 99, 4, 0})); }));
  const auto& messages = std::get<effect::Messages>(checked->effects.at(0).what);
  EXPECT_EQ(messages.list, std::vector<Bytes>(1, Bytes{4, 0}));
  EXPECT_EQ(messages.flaw, "a mod cannot send a message of type 99");
}

TEST(Answer, AnEffectOutOfBoundsBreaksTheProtocol) {
  const std::string text(kMaxEffectBytes + 1, 'a');
  const std::pair<const char*, std::function<void(Out)>> cases[] = {
      {"an effect names an input that was not sent", [](Out out) { out.setInput(1); }},
      {"the replies do not match the inputs", [](Out out) { out.initReply(); }},
      {"the replies do not match the inputs", [](Out out) { out.initReloaded(); }},
      {"too many types are said to have changed",
       [](Out out) { out.initReloaded().initChangedTypes(kMaxChangedTypes + 1); }},
      {"a text is too long", [&](Out out) { out.setCommand(text.c_str()); }},
      {"a text is too long", [](Out out) { out.initConfigstring().initText(64); }},
      {"a message is too long", [](Out out) { out.initMessage().initBytes(kMaxEffectBytes + 1); }},
      {"a cvar's name or value is too long", [&](Out out) { out.initCvar().setLatched(text.c_str()); }},
      {"a configstring's index is out of range",
       [](Out out) { out.initConfigstring().setIndex(kMaxConfigstrings); }},
      {"a sound's entity or channel is out of range", [](Out out) { out.initSound().setEntity(kMaxEdicts); }},
      {"a sound's entity or channel is out of range", [](Out out) { out.initSound().setChannel(8); }},
      {"a custom entity's number or size is out of range",
       [](Out out) { out.initCustom().initEntities(1)[0].setNumber(kMaxEdicts); }},
      {"a custom entity's number or size is out of range",
       [](Out out) { out.initCustom().initEntities(1)[0].initShown(kMaxCustomBytes + 1); }},
      {"a custom stat is out of range",
       [](Out out) { out.initCustom().initValues(1)[0].setIndex(kCustomValues); }},
      {"a recipient is named twice", [](Out out) { out.initSound().initDelivery().initClients(2); }}};
  for (const auto& [expected, fill] : cases) EXPECT_EQ(complaint(one_effect(fill)), expected);

  EXPECT_EQ(complaint(one_effect([](Out) {}), {input::ClientUserinfoChanged{}}),
            "the replies do not match the inputs");
  EXPECT_EQ(complaint(answer([](auto out) { out.initCompleted().initEffects(kMaxEffects + 1); })),
            "there are too many effects");
}

TEST(Answer, EdictsMustLieInsideTheRegion) {
  const auto layout = [](std::uint32_t offset, std::uint32_t stride, int count) {
    return check(
        answer([&](auto out) { set_layout(out.initCompleted().initEdicts(), offset, stride, count); }));
  };
  EXPECT_TRUE(layout(kRegionSize - 2000, 1000, 2));
  EXPECT_FALSE(layout(kRegionSize - 1999, 1000, 2));
  EXPECT_FALSE(layout(0, 100 + sizeof(Placement) - 1, 2));
  EXPECT_FALSE(layout(~0U, 1000, 1));
  EXPECT_FALSE(layout(0, 1U << 22, 1024));
  EXPECT_EQ(layout(0, 1000, 5000)->edicts.count, kMaxEdicts);
  EXPECT_EQ(layout(~0U, 0, -1)->edicts.count, 0);
}

TEST(Answer, AnErrorIsCutShort) {
  const std::string text(1 << 20, 'a');
  EXPECT_EQ(check(answer([&](auto out) { out.setError(text.c_str()); }))->text.size(), 1024U);
}

TEST(Answer, ADamagedOneIsRefusedOrKeepsEveryPromise) {
  const AnswerWords valid = answer(fill_with_every_effect);
  testing::Chance chance(1);
  int accepted = 0, refused = 0;
  for (int round = 0; round < 3000; round++) {
    AnswerWords words = valid;
    for (int i = chance.below(4); i >= 0; i--) {
      std::uint64_t& word = words[chance.below(words.size())];
      word = chance.altered(word, 2);
    }
    if (chance.one_in(20)) words.resize(chance.below(words.size()));
    const Result<Answer> checked = check_every_effect(words);
    (checked ? accepted : refused)++;
    if (!checked) continue;
    const EdictLayout& edicts = checked->edicts;
    ASSERT_TRUE(edicts.count == 0 || edicts.offset + edicts.stride * edicts.count <= kRegionSize);
    for (const Effect& effect : checked->effects) ASSERT_TRUE(effect.input <= 1 && is_sound(effect)) << round;
  }
  EXPECT_GT(accepted, 100);
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace bulkhead
