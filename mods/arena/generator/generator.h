// Makes the pictures, models and sounds of the bundled game from text. docs/arena.md describes the
// statements.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mods/arena/generator/font.h"
#include "mods/arena/generator/palette.h"
#include "mods/arena/mapbuilder/script.h"

namespace bulkhead::generator {

// What the sources have defined and made so far.
struct Content {
  std::optional<Palette> palette;
  Font font;
  std::map<std::string, std::vector<script::Statement>> groups;
  std::map<std::string, Colour> blank_skins;  // The paint of each skin that awaits its model.
  std::map<std::string, Bytes> files;         // By their paths in the game's folder.
};

// A source can use what earlier ones define. An error starts with the line.
Status generate(std::string_view source, Content& content);

// Hands each statement to `read`, and stops at the first mistake. `use NAME` stands for that group's
// statements.
using ReadStatement = std::function<Status(std::string_view verb, script::Reader& in)>;
Status read_each(const std::vector<script::Statement>& block, const Content& content,
                 const ReadStatement& read);

// The next argument, as R,G,B from 0 to 255.
Colour read_colour(script::Reader& in);

// The next argument, as a whole number from 1 to `limit`.
int read_count(script::Reader& in, int limit);

// The path of the true-colour picture that clients prefer to the PCX at `path`.
std::string tga_beside(std::string_view path);

// One for each kind of top-level statement.
Status make_palette(script::Reader& in, Content& content);
Status make_font(script::Reader& in, Content& content);
Status make_digits(script::Reader& in, Content& content);
Status make_texture(script::Reader& in, Content& content);
Status make_pic(script::Reader& in, Content& content);
Status make_sky(script::Reader& in, Content& content);
Status make_skin(script::Reader& in, Content& content);
Status make_model(script::Reader& in, Content& content);
Status make_sound(script::Reader& in, Content& content);

}  // namespace bulkhead::generator
