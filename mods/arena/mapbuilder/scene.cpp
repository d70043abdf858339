#include "mods/arena/mapbuilder/scene.h"

#include <algorithm>
#include <cmath>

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
constexpr Named kTurnSteps[] = {{"2", 2}, {"4", 1}};

// Subtracts from zero, so that no coordinate is printed as "-0".
Vec3 turned(Vec3 point, int quarters) {
  for (int i = 0; i < quarters % 4; ++i) point = {0 - point[1], point[0], point[2]};
  return point;
}

Bounds turned(const Bounds& box, int quarters) {
  return bounds({turned(box.mins, quarters), turned(box.maxs, quarters)});
}

// Step `index` of `count` that climb along +X. A room's steps are the air above them.
Bounds step_of(Bounds box, int index, int count, bool is_room) {
  const Vec3 start = box.mins, size = box.maxs - box.mins;
  const auto part = [&](int axis, int steps) { return start[axis] + std::round(size[axis] * steps / count); };
  box.mins[0] = part(0, index);
  box.maxs[0] = part(0, index + 1);
  if (is_room) box.mins[2] = part(2, index);
  if (!is_room) box.maxs[2] = part(2, index + 1);
  return box;
}

Volume wedged(const Volume& volume, int rise, bool is_room, int texture) {
  const Bounds box = turned(bounds(corners(volume)), 4 - rise % 4);
  const Vec3 size = box.maxs - box.mins;
  const auto slope = HalfSpace::through(turned(box.mins, rise), turned(Vec3{-size[2], 0, size[0]}, rise));
  return behind(volume, is_room ? slope.flipped() : slope, texture);
}

Volume bevelled(Volume volume, const Bounds& box, float bevel, int texture) {
  for (int corner = 0; corner < 4; ++corner) {
    const Vec3 start = turned(box, 4 - corner).maxs - along(0, bevel);
    volume =
        behind(volume, HalfSpace::through(turned(start, corner), turned(Vec3{1, 1, 0}, corner)), texture);
  }
  return volume;
}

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
    if (verb == "world") {
      scene_.ambient = in.number("ambient", scene_.ambient);
      for (auto& pair : in.other_options()) scene_.entities[0].push_back(std::move(pair));
    } else if (verb == "texture") {
      const int index = texture(in, in.word());
      while (in.has_argument()) scene_.textures[index].flags |= in.choose(kTextureFlags, in.word()).value;
    } else if (verb == "light" || verb == "sun") {
      read_light(in, verb == "sun");
    } else {
      read_shape(in, in.choose(kShapeContents, verb).value, statement.line);
    }
    return in.finish();
  }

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
    const Vec3 origin = turned(in.triple("origin", {}), turns_);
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
    if (auto status = read_block(block); !status) return status;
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
    const Vec3 place = turned(in.point(), turns_);
    const Vec3 colour = in.triple("colour", {1, 1, 1}) * in.number("level", 200);
    if (!is_sun) {
      scene_.lights.push_back({place, in.number(), colour});
    } else if (in.require(length(place) > 0, "0 0 0 is no direction")) {
      scene_.sun = {unit(place), 0, colour};
    }
  }

  void read_shape(Reader& in, int contents, int line) {
    const Bounds box = turned(bounds({in.point(), in.point()}), turns_);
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
    const int skin = texture(in, skin_name), bottom = texture(in, in.word("bottom", skin_name)),
              top = texture(in, in.word("top", skin_name));
    const int rise = rise_name.empty() ? 0 : in.choose(kQuarterTurns, rise_name).value + turns_;
    const float bevel = in.number("bevel", 0), steps = in.number("steps", 0);
    const auto textured = [&](const Bounds& part) {
      Volume volume = make_box(part, skin);
      volume[4].texture = bottom;
      volume[5].texture = top;
      return bevelled(std::move(volume), box, bevel, skin);
    };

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

  Scene scene_;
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
