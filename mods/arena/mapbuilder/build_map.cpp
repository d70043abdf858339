#include "mods/arena/mapbuilder/build_map.h"

#include <algorithm>

#include "mods/arena/mapbuilder/writer.h"

namespace bulkhead {

Result<Bytes> build_map(std::string_view source, MapOptions options) {
  using namespace mapbuilder;
  const auto scene = read_scene(source);
  if (!scene) return scene.error();

  std::vector<Tree> trees;
  for (std::size_t i = 0; i < scene->models.size(); ++i) {
    trees.push_back(make_tree(*scene, i));
    const std::vector<Leaf>& leaves = trees.back().leaves;
    const int line = scene->models[i].shapes.back().line;
    if (i > 0 && leaves.empty()) return fail("line {}: this entity's shapes add up to nothing", line);
    if (i == 0 && std::none_of(leaves.begin(), leaves.end(),
                               [](const Leaf& leaf) { return leaf.cluster >= 0 && leaf.contents == 0; })) {
      return fail("line {}: no air is left in the map; make a room larger than what fills it", line);
    }
  }

  const Openings openings = find_openings(trees[0].clusters);
  const auto areas = make_areas(scene->models[0], trees[0].clusters, openings);
  if (!areas) return areas.error();
  return write_map(*scene, trees, make_pvs(openings), *areas, options);
}

}  // namespace bulkhead
