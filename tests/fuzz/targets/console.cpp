// Text is decoded, checked as entities, and run by a mod and by the admin in turn. Until the admin has had a
// turn, no mod learns the secret cvar or changes the protected one.
#include "shared/console/console.h"

#include "shared/base/text_file.h"
#include "shared/formats/entity_text.h"
#include "tests/fuzz/rig/target.h"

namespace bulkhead::fuzz {
namespace {

enum Kind { kModText, kAdminFile, kEntities, kKinds };

constexpr int kFrames = 3;

void run_frames(Console& console, CommandBuffer& buffer) {
  for (int i = 0; i < kFrames; i++) {
    console.run(buffer);
    buffer.frame_passed();
  }
}

}  // namespace

std::vector<Bytes> seeds() {
  using namespace std::string_view_literals;
  return {write_story(
              {{kModText, "set a \"b c\" s; seta d $a; sets e ${secret}$$ // f\nech"}, {kModText, "o $e\n"}}),
          write_story({{kModText, "alias a \"secret; wait 1; guarded 3\"; a; unalias a; setu guarded 2\n"}}),
          write_story({{kModText, "help secret; cvarlist s*t; cmdlist a?; alias\n"}, {kAdminFile, "a; $a"}}),
          write_story({{kAdminFile, "\xef\xbb\xbf/* a */ guarded 2\r\nalias b b;b"}}),
          write_story({{kAdminFile, "\xff\xfes\0e\0t\0 \0a\0 \0\x3d\xd8\0\xde\n\0"sv}}),
          write_story({{kEntities, "// a\n{\n\"classname\" \"worldspawn\"\n}\n{ origin \"1 2 3\" }"}})};
}

void run(ByteView input) {
  Console console;
  CvarTable& cvars = console.cvars();
  const std::string secret = secret_for(input);
  cvars.force(cvars.declare({.name = "secret", .help = "Hidden.", .mod = ModAccess::kNone}), secret);
  const Cvar& guarded =
      cvars.declare({.name = "guarded", .initial = "1", .help = "Kept.", .check = number_between(0, 9)});

  bool mod_alone = true;
  const auto expect_no_secret = [&](std::string_view text) {
    expect(!mod_alone || text.find(secret) == text.npos, "a mod got at the secret");
  };
  CommandBuffer mod({expect_no_secret}), admin({expect_no_secret});
  for (const Record& record : read_story(input, kKinds)) {
    if (record.kind == kModText) {
      if (mod.append_text(as_text(record.body), Rights::kMod)) run_frames(console, mod);
    } else if (const Result<std::string> text = decode_text_file(record.body); !text) {
      continue;
    } else if (record.kind == kEntities) {
      const Status sound = check_entity_text(*text);
      expect(sound || !sound.error().message.empty(), "entities are refused without a reason");
    } else {
      mod_alone = false;
      if (admin.append({without_block_comments(*text), Rights::kLocal, "a.cfg"})) run_frames(console, admin);
    }
  }
  for (const Cvar& cvar : cvars.share_all()) expect_no_secret(cvar.value);
  expect_no_secret(cvars.info_string(kCvarServerinfo));
  expect(!mod_alone || guarded.value == "1", "a mod changed a protected cvar");
}

}  // namespace bulkhead::fuzz
