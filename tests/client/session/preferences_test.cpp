#include "host/client/app/preferences.h"

#include <gmock/gmock.h>

#include "host/client/input/controls.h"
#include "host/client/play/settings.h"
#include "tests/support/chance.h"
#include "tests/support/scratch.h"

namespace bulkhead {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

// As the first release wrote it. Every later one must read it, so this is never edited.
constexpr std::string_view kConfigOfVersion1 = R"(// Bulkhead config, version 1
// It is rewritten as you play. Put commands of your own in autoexec.cfg, beside it.
unbindall
bind SEMICOLON "say hello; wave 1"
bind e "+forward"
bind MOUSE1 "+attack"
seta "name" "Ann Other"
seta "of_a_mod" "kept"
seta "sensitivity" "5.5"
)";

// One run of the client, as far as its settings go.
struct Launch {
  explicit Launch(const testing::Scratch& home) : path(home.path() / "config.cfg") {
    bindings.declare_commands(console);
    for (const char* name : {"name", "sensitivity"}) console.cvars().set_mod_access(name, ModAccess::kWrite);
    run(preferences.defaults());
    const Result<Script> config = preferences.read();
    config ? run(*config) : void(printed = config.error().message);
  }

  void run(Script script) {
    CommandBuffer buffer({[this](std::string_view text) { printed += text; }});
    EXPECT_TRUE(buffer.append(std::move(script)));
    console.run(buffer);
    preferences.note_changes();
  }
  std::string saved() {
    EXPECT_TRUE(preferences.save());
    return testing::read_file(path);
  }
  std::string_view value_of(std::string_view name) const {
    return console.cvars().value_for(Rights::kLocal, name);
  }

  std::filesystem::path path;
  std::string printed;
  Console console;
  Controls controls{console};
  PlaySettings settings{console.cvars()};
  Bindings bindings;
  Preferences preferences{console.cvars(), bindings, path.parent_path()};
};

TEST(SavedPreferences, OfVersion1AreReadInAnyEncodingAndNothingIsLost) {
  std::string windows = "\xef\xbb\xbf", little = "\xff\xfe", big = "\xfe\xff";
  for (const char letter : kConfigOfVersion1) {
    windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    little += {letter, '\0'};
    big += {'\0', letter};
  }
  for (const std::string& file : {std::string(kConfigOfVersion1), windows, little, big}) {
    const testing::Scratch home;
    home.put("config.cfg", file);
    Launch client(home);
    EXPECT_EQ(client.printed, "");
    EXPECT_EQ(client.value_of("name"), "Ann Other");
    EXPECT_EQ(client.bindings.text_of(Key{';'}), "say hello; wave 1");
    EXPECT_EQ(client.bindings.text_of(Key{'w'}), "") << "a default that the player has unbound";
    client.run({"fov 100"});
    EXPECT_THAT(client.saved(),
                AllOf(HasSubstr("\"fov\" \"100\""), HasSubstr("\"of_a_mod\" \"kept\""),
                      HasSubstr("\"sensitivity\" \"5.5\""), HasSubstr("bind e \"+forward\"")));
  }
}

TEST(SavedPreferences, ThatCannotBeReadAreLeftUntouched) {
  using namespace std::string_literals;
  for (const std::string& file : {"// Bulkhead config, version 2\nseta name Next\n"s,
                                  "\xef\xbb\xbf// Bulkhead config, version 2\r\nseta name Next\r\n"s,
                                  "\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\3\0"s}) {
    const testing::Scratch home;
    home.put("config.cfg", file);
    Launch client(home);
    EXPECT_THAT(client.printed, AllOf(HasSubstr("config.cfg"), HasSubstr("left as it is")));
    EXPECT_EQ(client.value_of("name"), "Player");
    EXPECT_EQ(client.bindings.text_of(Key{'w'}), "+forward");
    client.run({"name Ann"});
    EXPECT_EQ(client.saved(), file);
  }
}

TEST(SavedPreferences, HoldOnlyWhatDiffersFromTheDefaultsAndNoPassword) {
  const testing::Scratch home;
  Launch client(home);
  client.run({"fov 100; sensitivity 4; password hunter2"});
  client.run({"fov 90"});
  EXPECT_THAT(client.saved(),
              AllOf(HasSubstr("sensitivity"), Not(HasSubstr("fov")), Not(HasSubstr("hunter2"))));

  History typed, recalled;
  for (const char* line : {"map a", "RCON_PASSWORD hunter2", "quit"}) typed.add(line);
  ASSERT_TRUE(client.preferences.save_history(typed));
  client.preferences.read_history(recalled);
  EXPECT_THAT(recalled.lines(), ::testing::ElementsAre("map a", "quit"));
}

TEST(SavedPreferences, LeaveOutWhatAServerSetAndItIsTakenBack) {
  const testing::Scratch home;
  Launch client(home);
  client.run({"name Ann"});
  const std::string before = client.saved(), userinfo = client.console.cvars().info_string(kCvarUserinfo);
  client.run({"name Pwned; set sensitivity 3 u; seta planted 1; set tracker 2 u", Rights::kMod});
  EXPECT_EQ(client.value_of("name"), "Pwned");
  EXPECT_EQ(client.saved(), before);

  client.preferences.restore();
  EXPECT_EQ(client.value_of("name"), "Ann");
  EXPECT_EQ(client.value_of("tracker"), "");
  EXPECT_EQ(client.console.cvars().info_string(kCvarUserinfo), userinfo);
  EXPECT_EQ(client.saved(), before);
}

TEST(SavedPreferences, KeepWhatThePlayerChoseDuringAVisit) {
  const testing::Scratch home;
  Launch client(home);
  client.run({"sensitivity 50", Rights::kMod});
  client.run({"sensitivity 7"});
  client.run({"sensitivity 60", Rights::kMod});
  client.preferences.restore();
  EXPECT_EQ(client.value_of("sensitivity"), "7");
  EXPECT_THAT(client.saved(), HasSubstr("\"sensitivity\" \"7\""));
}

TEST(SavedPreferences, LeaveOutWhatAnAutoexecSet) {
  const testing::Scratch home;
  Launch client(home);
  client.run({"fov 100"});
  const std::string before = client.saved();
  client.run({"fov 120; seta theirs 1; bind w quit; unbind s", Rights::kAutoexec});
  EXPECT_EQ(client.value_of("fov"), "120");
  EXPECT_EQ(client.saved(), before);
}

TEST(SavedPreferences, BringBackAnyTextAsItWas) {
  constexpr std::string_view kAwkward = "a /*$;{}'\\#%\t\xe9";
  for (unsigned seed = 0; seed < 60; seed++) {
    testing::Chance chance(seed);
    std::string text = "x";
    for (int i = chance.below(12); i > 0; i--) text += kAwkward[chance.below(kAwkward.size())];
    const testing::Scratch home;
    Launch first(home);
    ASSERT_TRUE(first.console.cvars().set(Rights::kLocal, "note", text, kCvarArchive));
    first.bindings.bind(Key{'q'}, text);
    const std::string config = first.saved();

    Launch second(home);
    EXPECT_EQ(second.printed, "");
    EXPECT_EQ(second.value_of("note"), text);
    EXPECT_EQ(second.saved(), config);
  }
}

}  // namespace
}  // namespace bulkhead
