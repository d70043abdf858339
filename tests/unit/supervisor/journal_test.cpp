#include <capnp/serialize.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/supervisor/confine/descriptors.h"
#include "host/supervisor/journal/bundle.h"
#include "host/supervisor/journal/container.h"
#include "host/supervisor/step_request.h"
#include "tests/support/chance.h"
#include "tests/support/scratch.h"

namespace bulkhead {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ::testing::Not;

Request one_of_everything() {
  const ClientSlot slot{3};
  return {{{"skill", "2", "3", kCvarLatch}},
          {{input::Load{7, input::Hashing::kWorld}},
           {input::Init{16}},
           {input::SpawnEntities{"one",
                                 std::make_shared<Bytes>(),
                                 "{}",
                                 "start",
                                 {{5, "bar"}},
                                 1.5F,
                                 1,
                                 "99aa06d3014798d86001c324468d497f"}},
           {input::MarkBaselines{}},
           {input::RunFrame{{{slot, 40}}}},
           {input::WriteGame{"a", true}},
           {input::ReadGame{"b"}},
           {input::WriteLevel{"c"}},
           {input::ReadLevel{"d", {{33, "e"}}, {1, 2}}},
           {input::ClientConnect{"\\name\\ann", "\\major\\34"}, slot},
           {input::ClientUserinfoChanged{"\\name\\bob"}, slot},
           {input::ClientBegin{}, slot},
           {input::ClientCommand{split_words("say \"a b\"")}, slot},
           {input::ClientThink{{1, 2, {3, 4, 5}, 6, 7, 8, 9, 10}}, slot},
           {input::ClientDisconnect{}, slot},
           {input::ServerCommand{split_words("sv next"), nullptr}},
           {input::FlushFiles{}},
           {input::RemoveEntity{EntityId{40}, true}},
           {input::Restate{{"skill"}}},
           {input::Shutdown{}}},
          {{123456789012, 1, 2}}};
}

Request with_reload() {
  const std::shared_ptr<Build> build = Build::of("/base/mod/game.so", {1});
  build->inner["inner.so"] = std::make_shared<LibraryFile>("", Bytes{2});
  return {{}, {{input::Reload{build}}, {input::Inspect{EntityId{5}, nullptr}}}};
}

Request with_save() {
  return {{},
          {{input::Load{7, input::Hashing::kWorld, nullptr, 1234}},
           {input::PutFile{"a", std::make_shared<Bytes>(Bytes{1, 2})}},
           {input::WriteLevel{"b", true}}}};
}

Request with_styles() {
  return {{},
          {{input::SpawnEntities{"two", std::make_shared<Bytes>(), "", "", {}, 0, 4}},
           {input::ClientThink{{}, MoveStyle().with(MoveStyle::kGliding)}, ClientSlot{1}}}};
}

std::string as_sent(const Request& request) {
  capnp::MallocMessageBuilder message;
  write_step(message.initRoot<rpc::Step>(), request, "");
  return message.getRoot<rpc::Step>().toString().flatten().cStr();
}

std::vector<Record> records_of(BundleReader& reader) {
  std::vector<Record> records;
  while (std::optional<Record> record = reader.next()) records.push_back(std::move(*record));
  return records;
}

Result<BundleReader> open_bundle(ByteView bytes) {
  return BundleReader::open(std::make_shared<Bytes>(bytes.begin(), bytes.end()));
}

class JournalTest : public ::testing::Test {
 protected:
  Journal make(std::uint64_t cap) const {
    return {{folder.path(), cap}, {"Bulkhead", {"/base", "/home", "mod"}, {"game.so", "abc"}, 64 << 20}, 1};
  }

  static Bytes cut(Journal& journal) {
    Fault fault{"was killed by SIGSEGV"};
    fault.step = one_of_everything();
    fault.input_index = 4;
    const BundleSource source = *journal.cut(fault, 500ms);
    Bytes bytes = read_part(*source.file, 0, source.length);
    bytes.insert(bytes.end(), source.ending.begin(), source.ending.end());
    return bytes;
  }

  // What the files in samples/ were made by.
  Bytes sample(int version = 1) const {
    Journal journal = make(1 << 20);
    journal.add_step(StepId{1}, one_of_everything(), {11, 12, 13});
    if (version >= 2) journal.add_step(StepId{2}, with_reload(), {});
    if (version >= 3) journal.add_step(StepId{3}, with_save(), {});
    if (version >= 4) journal.add_step(StepId{4}, with_styles(), {});
    journal.add_file({"motd.txt", "def"});
    journal.add_rollback(StepId{1});
    return cut(journal);
  }

  static void expect_sample(ByteView bytes, int version = 1) {
    BundleReader reader = *open_bundle(bytes);
    EXPECT_EQ(reader.header().folders.game, "mod");
    EXPECT_EQ(reader.header().library.fingerprint, "abc");
    EXPECT_EQ(reader.header().memory, 64U << 20);
    std::vector<Record> records = records_of(reader);
    EXPECT_FALSE(reader.damage());
    ASSERT_EQ(records.size(), 6U + (version >= 2 ? 2 : 0) + (version >= 3 ? 1 : 0) + (version >= 4 ? 2 : 0));
    if (version >= 4) {
      EXPECT_EQ(as_sent(std::get<record::Step>(records[6]).request), as_sent(with_styles()));
      records.erase(records.begin() + 5, records.begin() + 7);
    }
    if (version >= 3) {
      EXPECT_EQ(as_sent(std::get<record::Step>(records[4]).request), as_sent(with_save()));
      records.erase(records.begin() + 4);
    }
    if (version >= 2) {
      const auto& build = std::get<record::Build>(records[2]);
      EXPECT_EQ(build.library.name, "game.so");
      EXPECT_EQ(build.library.fingerprint, with_reload().reload()->build->library->fingerprint);
      EXPECT_EQ(build.inner.at(0).name, "inner.so");
      EXPECT_EQ(as_sent(std::get<record::Step>(records[3]).request), as_sent(with_reload()));
      records.erase(records.begin() + 2, records.begin() + 4);
    }
    EXPECT_EQ(std::get<record::Map>(records[0]).fingerprint, "99aa06d3014798d86001c324468d497f");
    EXPECT_EQ(as_sent(std::get<record::Step>(records[1]).request), as_sent(one_of_everything()));
    EXPECT_EQ(std::get<record::Step>(records[1]).hash, (WorldHash{11, 12, 0}));
    EXPECT_EQ(std::get<FileRead>(records[2]).name, "motd.txt");
    EXPECT_EQ(std::get<record::Rollback>(records[3]).to, StepId{1});
    EXPECT_EQ(std::get<record::Fault>(records[5]).description, "was killed by SIGSEGV in RunFrame");
    EXPECT_EQ(std::get<record::Fault>(records[5]).timeout, 500ms);
  }

  testing::Scratch folder;
};

TEST_F(JournalTest, EveryKindOfInputComesBack) {
  expect_sample(sample(kBundleVersion), kBundleVersion);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(JournalTest, ABundleOfEachVersionOpensWhole) {
  for (int version = 1; version <= kBundleVersion; version++)
    expect_sample(as_bytes(testing::read_file(fmt::format(BULKHEAD_SAMPLES "/version{}.replay", version))),
                  version);
}

TEST_F(JournalTest, ALaterVersionIsRefusedByNumber) {
  Bytes bytes = sample();
  bytes[26] = '9';
  EXPECT_THAT(open_bundle(bytes).error().message, HasSubstr("version 9"));
}

TEST_F(JournalTest, DamageAnywhereLeavesAWholeBeginning) {
  Journal journal = make(1 << 20);
  for (std::uint64_t id = 1; id <= 400; id++)
    journal.add_step(StepId{id}, {{}, {{input::RunFrame{}}}}, {id, id, 0});
  const Bytes whole = cut(journal);
  testing::Chance chance(1);
  std::set<std::size_t> lengths;
  for (int i = 0; i < 300; i++) {
    Bytes bytes = whole;
    const std::size_t at = 28 + chance.below(whole.size() - 28);
    chance.one_in(2) ? bytes.resize(at) : static_cast<void>(bytes[at] ^= 1 << chance.below(8));
    Result<BundleReader> reader = open_bundle(bytes);
    if (!reader) continue;
    const std::vector<Record> records = records_of(*reader);
    ASSERT_EQ(reader->damage().has_value(), records.size() != 402);
    for (std::size_t k = 0; k < std::min<std::size_t>(records.size(), 400); k++)
      ASSERT_EQ(std::get<record::Step>(records[k]).hash.shown, k + 1);
    lengths.insert(records.size());
  }
  EXPECT_GE(lengths.size(), 8U);
}

TEST_F(JournalTest, PastItsCapItStopsAndSaysSo) {
  Journal journal = make(2000);
  testing::Chance chance(1);
  for (std::uint64_t id = 1; id <= 400; id++)
    journal.add_step(StepId{id}, {}, {chance.any<std::uint64_t>(), 0, 0});
  EXPECT_THAT(journal.cut({"crashed"}, 1s).error().message, HasSubstr("passed sv_game_journal"));
}

TEST(Redactor, KeepsAddressesInTheirNetworksAndWildcardsWild) {
  for (std::uint64_t key = 0; key < 200; key++) {
    const Redactor redactor(key);
    const std::string host = redactor.redact("192.168.7.20:27901"), network = redactor.redact("192.168.0.0");
    ASSERT_THAT(
        host, AllOf(MatchesRegex("[0-9]{3}\\.[0-9]{3}\\.[1-9]\\.[0-9]{2}:27901"), Not(HasSubstr("192.168"))));
    ASSERT_EQ(network, host.substr(0, 8) + "0.0");
    ASSERT_NE(redactor.redact("192.168.7.21:27901"), host);
    ASSERT_THAT(redactor.redact("from [2001:db8::1]:5."),
                AllOf(MatchesRegex("from \\[[0-9a-f:]{11}\\]:5\\."), Not(HasSubstr("2001"))));
  }
  const std::string harmless = "3.20 at 12:30:05, Foo::bar 1.2.3.4.5";
  EXPECT_EQ(Redactor(1).redact(harmless), harmless);
}

TEST(Redactor, ReplacesAPasswordAlikeEverywhereAndLeavesSwitchesAlone) {
  Redactor redactor(1);
  Request request{{{"password", "name", {}},
                   {"needpass", "1", {}},
                   {"g_admin_Password", "letmein", {}},
                   {"motd", "say letmein!", {}}},
                  {{input::ClientConnect{"\\name\\a\\password\\name\\spectator\\1", ""}},
                   {input::ClientCommand{split_words("admin letmein")}},
                   {input::ClientCommand{split_words("say rename 1")}}}};
  redactor.redact(request);
  const std::string join = request.cvars[0].value, admin = request.cvars[2].value;
  EXPECT_THAT(join, AllOf(MatchesRegex("[a-z]{4}"), Not("name")));
  EXPECT_NE(admin, "letmein");
  EXPECT_EQ(request.cvars[1].value, "1");
  EXPECT_EQ(request.cvars[3].value, "say " + admin + "!");
  EXPECT_EQ(std::get<input::ClientConnect>(request.inputs[0].call).userinfo,
            "\\name\\a\\password\\" + join + "\\spectator\\1");
  EXPECT_EQ(std::get<input::ClientCommand>(request.inputs[1].call).words.join(0), "admin " + admin);
  EXPECT_EQ(std::get<input::ClientCommand>(request.inputs[2].call).words.rest, "rename 1");
}

TEST(Redactor, AFloodOfPasswordsHidesNoOther) {
  Redactor redactor(1);
  Request request{{{"admincode", "letmein", {}}}};
  for (int i = 0; i < 10000; i++)
    request.inputs.push_back({input::ClientCommand{split_words(fmt::format("login l{}", i))}});
  for (const char* text : {"login latecomer", "letmein"})
    request.inputs.push_back({input::ClientCommand{split_words(text)}});
  redactor.redact(request);
  EXPECT_NE(std::get<input::ClientCommand>(request.inputs[10000].call).words[1], "latecomer");
  EXPECT_NE(request.cvars[0].value, "letmein");
  EXPECT_EQ(std::get<input::ClientCommand>(request.inputs[10001].call).words[0], request.cvars[0].value);
}

}  // namespace
}  // namespace bulkhead
