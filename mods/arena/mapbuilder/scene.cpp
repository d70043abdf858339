#include "mods/arena/mapbuilder/scene.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "mods/arena/mapbuilder/solids.h"
#include "shared/abi/contents.h"
#include "shared/base/text.h"

namespace bulkhead::mapbuilder {
namespace {

using script::Reader;

constexpr float kWorldLimit = 4000;  // The protocol's coordinates end at 4096.
constexpr float kRockThickness = 64;
constexpr std::size_t kMaxTextureName = 31;

struct Named {
  std::string_view name;
  int value;
};

constexpr Named kShapeContents[] = {
    {"room", 0},
    {"box", kContentsSolid},
    {"water", kContentsWater},
    {"slime", kContentsSlime},
    {"lava", kContentsLava},
    {"glass", kContentsWindow},
    {"clip", kContentsPlayerClip | kContentsMonsterClip},
    {"ladder", kContentsPlayerClip | kContentsLadder},
    {"portal", kContentsAreaPortal},
};

constexpr Named kTextureFlags[] = {
    {"sky", kSurfaceSky},         {"warp", kSurfaceWarp},       {"trans33", kSurfaceTrans33},
    {"trans66", kSurfaceTrans66}, {"flowing", kSurfaceFlowing}, {"slick", kSurfaceSlick},
    {"nodraw", kSurfaceNoDraw},   {"glow", kSurfaceLight},
};

constexpr Named kQuarterTurns[] = {{"+x", 0}, {"+y", 1}, {"-x", 2}, {"-y", 3}};
constexpr Named kAxes[] = {{"x", 0}, {"y", 1}, {"z", 2}};
constexpr Named kTurnSteps[] = {{"2", 2}, {"4", 1}};

class SceneReader {
 public:
  Result<Scene> read(const std::vector<script::Statement>& statements) {
    scene_.models.emplace_back();
    scene_.entities.push_back({{"classname", "worldspawn"}});
    if (auto status = read_block(statements); !status) return status.error();

    std::vector<Shape>& world = scene_.models[0].shapes;
    if (std::none_of(world.begin(), world.end(), [](const Shape& shape) { return shape.is_room(); })) {
      return fail("line 1: the map has no room; add one, such as `room -256 -256 0 256 256 128`");
    }
    Bounds rock = kNoBounds;
    for (const Shape& shape : world) extend(rock, shape.box.grown(kRockThickness));
    world.insert(world.begin(), {make_box(rock, world[0].volume[0].texture), rock, kContentsSolid});
    return std::move(scene_);
  }

 private:
  Status read_block(const std::vector<script::Statement>& statements) {
    for (const script::Statement& statement : statements) {
      if (auto status = read_statement(statement); !status) return status;
    }
    return kOk;
  }

  Status read_statement(const script::Statement& statement) {
    Reader in(statement);
    const std::string& verb = statement.verb;
    if (verb == "entity") return read_entity(in);
    if (verb == "turn") return read_turn(in);
    if (verb == "place") return read_place(in);
    if (verb == "world") {
      read_world(in);
    } else if (verb == "group") {
      const std::string name = in.word();
      groups_[name] = &in.block();
    } else if (verb == "texture") {
      read_texture(in);
    } else if (verb == "light" || verb == "sun") {
      read_light(in, verb == "sun");
    } else {
      read_shape(in, in.choose(kShapeContents, verb).value, statement.line);
    }
    return in.finish();
  }

  void read_world(Reader& in) {
    scene_.ambient = in.number("ambient", scene_.ambient);
    scene_.falloff = in.number("falloff", scene_.falloff);
    scene_.bounce = in.triple("bounce", scene_.bounce);
    scene_.skylight = in.triple("skylight", scene_.skylight);
    in.require(scene_.falloff >= 0, "falloff cannot be negative");
    for (auto& pair : in.other_options()) scene_.entities[0].push_back(std::move(pair));
  }

  void read_texture(Reader& in) {
    Texture& entry = scene_.textures[texture(in, in.word())];
    while (in.has_argument()) {
      const std::string flag = in.word();
      if (flag == "aligned") {
        entry.is_aligned = true;
      } else if (flag == "sideways") {
        entry.is_sideways = true;
      } else {
        entry.flags |= in.choose(kTextureFlags, flag).value;
      }
    }
  }

  Status read_place(Reader& in) {
    auto group = groups_.extract(in.word());  // While it is out, it cannot place itself.
    in.require(!group.empty(), "no such group, or it holds itself");
    const Vec3 first = placed(in.point()), step = turned(in.triple("step", {}), turns_);
    const float count = in.number("count", 1);
    in.require(count >= 1 && count <= 64, "count must be from 1 to 64");
    const int facing = in.choose(kQuarterTurns, in.word("facing", "+x")).value;
    Status status = in.finish();
    const Vec3 outer_origin = origin_;
    const int outer_turns = std::exchange(turns_, (turns_ + facing) % 4);
    for (int i = 0; status && i < static_cast<int>(count); ++i) {
      origin_ = first + step * i;
      status = read_block(*group.mapped());
    }
    origin_ = outer_origin;
    turns_ = outer_turns;
    groups_.insert(std::move(group));
    return status;
  }

  Vec3 placed(const Vec3& point) const { return origin_ + turned(point, turns_); }

  Status read_turn(Reader& in) {
    const int step = in.choose(kTurnSteps, in.word()).value;
    const auto& block = in.block();
    Status status = in.finish();
    for (int done = 0; status && done < 4; done += step) {
      status = read_block(block);
      turns_ = (turns_ + step) % 4;
    }
    return status;
  }

  Status read_entity(Reader& in) {
    in.require(model_ == 0, "an entity cannot hold another");
    script::Options keys{{"classname", in.word()}};
    const Vec3 origin = placed(in.triple("origin", {}));
    const std::string angle = in.word("angle", turns_ == 0 ? "" : "0");
    const auto& block = in.block();
    if (block.empty() || origin != Vec3{}) {
      keys.emplace_back("origin", fmt::format("{} {} {}", origin[0], origin[1], origin[2]));
    }
    if (!angle.empty()) keys.emplace_back("angle", turned_angle(angle));
    if (!block.empty()) keys.emplace_back("model", fmt::format("*{}", scene_.models.size()));
    for (auto& pair : in.other_options()) keys.push_back(std::move(pair));
    scene_.entities.push_back(std::move(keys));

    const std::size_t first = scene_.models.size();
    if (auto status = in.finish(); !status || block.empty()) return status;
    scene_.models.push_back({{}, origin});
    model_ = first;
    const Vec3 outer_origin = std::exchange(origin_, {});
    if (auto status = read_block(block); !status) return status;
    origin_ = outer_origin;
    model_ = 0;
    in.require(!scene_.models[first].shapes.empty(), "its block holds no shape");
    return in.finish();
  }

  // -1 and -2 mean up and down.
  std::string turned_angle(const std::string& angle) const {
    const auto degrees = parse_number<float>(angle);
    if (!degrees || *degrees == -1 || *degrees == -2 || turns_ == 0) return angle;
    return fmt::format("{}", std::fmod(*degrees + 90.0F * turns_, 360.0F));
  }

  void read_light(Reader& in, bool is_sun) {
    const Vec3 place = is_sun ? turned(in.point(), turns_) : placed(in.point());
    const Vec3 colour = in.triple("colour", {1, 1, 1}) * in.number("level", 200);
    if (!is_sun) {
      const float style = in.number("style", 0);
      if (!in.require(style >= 0 && style < 64, "a style is from 0 to 63")) return;
      const Vec3 aim = normalized(turned(in.triple("aim", {}), turns_));
      scene_.lights.push_back({place, in.number(), colour, aim, static_cast<std::uint8_t>(style)});
    } else if (in.require(length(place) > 0, "0 0 0 is no direction")) {
      scene_.sun = {unit(place), 0, colour, {}};
    }
  }

  void read_shape(Reader& in, int contents, int line) {
    const Bounds box = bounds({placed(in.point()), placed(in.point())});
    for (int axis = 0; axis < 3; ++axis) {
      if (!in.require(box.maxs[axis] - box.mins[axis] >= 1, "it must measure at least 1 unit each way") ||
          !in.require(std::max(-box.mins[axis], box.maxs[axis]) <= kWorldLimit,
                      "it reaches past 4000 units")) {
        return;
      }
    }
    if (contents == kContentsAreaPortal) {
      in.require(model_ == 0, "it cannot be part of an entity");
      scene_.entities.push_back({{"classname", "func_areaportal"}, {"style", std::to_string(++portals_)}});
      for (auto& pair : in.other_options()) scene_.entities.back().push_back(std::move(pair));
    }
    for (Volume& volume : read_volumes(in, box, contents)) {
      if (!in.require(!volume.empty(), "its options leave nothing of it")) return;
      const Bounds extent = bounds(corners(volume));
      scene_.models[model_].shapes.push_back({std::move(volume), extent, contents, line});
    }
  }

  std::vector<Volume> read_volumes(Reader& in, const Bounds& box, int contents) {
    const bool is_room = contents == 0;
    const std::string skin_name = in.word("skin", default_skin(contents)), rise_name = in.word("rise", "");
    const int skin = texture_on(in, skin_name, box),
              bottom = texture_on(in, in.word("bottom", skin_name), box),
              top = texture_on(in, in.word("top", skin_name), box);
    const int rise = rise_name.empty() ? 0 : in.choose(kQuarterTurns, rise_name).value + turns_;
    const float bevel = in.number("bevel", 0), steps = in.number("steps", 0);
    const auto textured = [&](const Bounds& part) {
      Volume volume = make_box(part, skin);
      volume[4].texture = bottom;
      volume[5].texture = top;
      return bevelled(std::move(volume), box, bevel, skin);
    };

    if (const auto axis = read_axis(in, "round")) {
      const float sides = in.number("sides", 8);
      if (!in.require(sides >= 4 && sides <= 32, "sides must be from 4 to 32")) return {};
      return {rounded(textured(box), *axis, static_cast<int>(sides), skin)};
    }
    if (const auto axis = read_axis(in, "arch")) {
      if (!in.require(*axis != 2 && box.maxs[2] - box.mins[2] >= 16,
                      "an arch spans x or y, and is at least 16 high"))
        return {};
      return arched(textured(box), *axis, bottom);
    }
    if (const std::string brace = in.word("brace", ""); !brace.empty())
      return {wedged(textured(box), in.choose(kQuarterTurns, brace).value + turns_, true, bottom)};

    const Bounds climb = turned(box, 4 - rise % 4);
    const Vec3 size = climb.maxs - climb.mins;
    if (!in.require(steps == 0 || (!rise_name.empty() && steps >= 1 && steps <= std::min(size[0], size[2])),
                    "steps needs rise, and a unit of height and depth for each")) {
      return {};
    }
    if (rise_name.empty()) return {textured(box)};
    if (steps == 0) return {wedged(textured(box), rise, is_room, is_room ? bottom : top)};
    std::vector<Volume> stairs;
    for (int i = 0, count = static_cast<int>(steps); i < count; ++i) {
      stairs.push_back(textured(turned(step_of(climb, i, count, is_room), rise)));
    }
    return stairs;
  }

  std::optional<int> read_axis(Reader& in, std::string_view key) const {
    const std::string name = in.word(key, "");
    if (name.empty()) return std::nullopt;
    const int axis = in.choose(kAxes, name).value;
    return axis == 2 ? axis : (axis + turns_) % 2;
  }

  // Clients fetch every texture that a map names, so an invisible shape borrows one.
  std::string default_skin(int contents) const {
    const std::vector<Shape>& world = scene_.models[0].shapes;
    const bool borrows = (contents & (kContentsPlayerClip | kContentsAreaPortal)) && !world.empty();
    return borrows ? scene_.textures[world[0].volume[0].texture].name : "wall";
  }

  int texture(Reader& in, const std::string& name) {
    in.require(!name.empty() && name.size() <= kMaxTextureName, "a texture's name has 1 to 31 characters");
    auto& textures = scene_.textures;
    const auto index =
        std::find_if(textures.begin(), textures.end(), [&](const Texture& t) { return t.name == name; }) -
        textures.begin();
    if (index == std::ssize(textures)) textures.push_back({name});
    return static_cast<int>(index);
  }

  // An aligned texture gets an entry for each box that it starts from.
  int texture_on(Reader& in, const std::string& name, const Bounds& box) {
    const int index = texture(in, name);
    Texture copy = scene_.textures[index];
    if (!copy.is_aligned) return index;
    copy.frame = box;
    scene_.textures.push_back(std::move(copy));
    return static_cast<int>(scene_.textures.size() - 1);
  }

  Scene scene_;
  std::map<std::string, const std::vector<script::Statement>*> groups_;
  Vec3 origin_;            // Of the group that is being placed.
  std::size_t model_ = 0;  // The one that shapes go to.
  int turns_ = 0;          // In quarters.
  int portals_ = 0;
};

}  // namespace

bool Shape::is_filler() const { return contents != 0 && contents != kContentsSolid; }
bool Shape::is_portal() const { return contents == kContentsAreaPortal; }

Result<Scene> read_scene(std::string_view source) {
  const auto statements = script::parse(source);
  if (!statements) return statements.error();
  return SceneReader().read(*statements);
}

}  // namespace bulkhead::mapbuilder
