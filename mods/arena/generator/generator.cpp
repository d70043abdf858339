#include "mods/arena/generator/generator.h"

#include <algorithm>

namespace bulkhead::generator {
namespace {

// A group can use only earlier groups, so none can hold itself.
bool uses_only_known_groups(const std::vector<script::Statement>& block, const Content& content) {
  return std::all_of(block.begin(), block.end(), [&](const script::Statement& statement) {
    const bool is_use = statement.verb == "use" && !statement.arguments.empty();
    return is_use ? content.groups.contains(statement.arguments[0])
                  : uses_only_known_groups(statement.block, content);
  });
}

Status make_group(script::Reader& in, Content& content) {
  const std::string name = in.word();
  if (in.require(!content.groups.contains(name), "there is already one of that name") &&
      in.require(uses_only_known_groups(in.block(), content), "it uses a group that is not yet defined")) {
    content.groups[name] = in.block();
  }
  return kOk;
}

struct Maker {
  std::string_view name;
  Status (*make)(script::Reader&, Content&);
  bool needs_palette;
};

constexpr Maker kMakers[] = {
    {"group", make_group, false}, {"palette", make_palette, false}, {"sound", make_sound, false},
    {"font", make_font, true},    {"digits", make_digits, true},    {"texture", make_texture, true},
    {"pic", make_pic, true},      {"sky", make_sky, true},          {"skin", make_skin, true},
    {"model", make_model, true},
};

}  // namespace

Status generate(std::string_view source, Content& content) {
  const auto statements = script::parse(source);
  if (!statements) return statements.error();
  return read_each(*statements, content, [&](std::string_view verb, script::Reader& in) -> Status {
    const Maker& maker = in.choose(kMakers, verb);
    if (!in.require(content.palette || !maker.needs_palette, "the palette must come first")) return kOk;
    return maker.make(in, content);
  });
}

Status read_each(const std::vector<script::Statement>& block, const Content& content,
                 const ReadStatement& read) {
  for (const script::Statement& statement : block) {
    script::Reader in(statement);
    Status inner = kOk;
    if (statement.verb != "use") {
      inner = read(statement.verb, in);
    } else if (const auto group = content.groups.find(in.word());
               in.require(group != content.groups.end(), "no such group")) {
      inner = read_each(group->second, content, read);
    }
    if (auto status = in.finish(); !status) return status;
    if (!inner) return inner;
  }
  return kOk;
}

Colour read_colour(script::Reader& in) {
  const auto colour = script::parse_triple(in.word());
  in.require(colour.has_value(), "a colour is three numbers, such as 255,128,0");
  return colour.value_or(Colour{});
}

std::string tga_beside(std::string_view path) {
  if (path.ends_with(".pcx")) path.remove_suffix(4);
  return std::string(path) + ".tga";
}

int read_count(script::Reader& in, int limit) {
  const float count = in.number();
  const bool fits = count >= 1 && count <= static_cast<float>(limit) && count == std::floor(count);
  return in.require(fits, fmt::format("{} is not a whole number from 1 to {}", count, limit))
             ? static_cast<int>(count)
             : 1;
}

}  // namespace bulkhead::generator
