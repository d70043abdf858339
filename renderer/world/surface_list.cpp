#include "renderer/world/surface_list.h"

#include <algorithm>

#include "renderer/common/numbers.h"

namespace bulkhead::render {

void SurfaceList::clear() {
  instances_.clear();
  indexes_.clear();
  for (auto* batches : {&opaque_, &sky_, &translucent_}) batches->clear();
  for (auto* panes : {&model_panes_, &world_panes_}) panes->clear();
}

void SurfaceList::add_model(const Instance& model, std::span<const std::uint32_t> faces) {
  if (!faces.empty()) add(model, faces, model_panes_);
}

void SurfaceList::add_world(const Instance& world, std::span<const std::uint32_t> faces, const Vec3& eye) {
  add(world, faces, world_panes_);

  // The tree orders the world's panes exactly. A model's goes before the first of them that it lies behind.
  std::ranges::sort(model_panes_, std::greater<>(),
                    [&](const Pane& pane) { return length(finite_or_zero(pane.centre - eye)); });
  auto next = model_panes_.begin();
  std::ranges::reverse(world_panes_);
  for (const Pane& pane : world_panes_) {
    for (; next != model_panes_.end() && mesh_.faces[pane.face].height_of(next->centre) < 0; ++next) {
      append(translucent_, next->instance, next->face);
    }
    append(translucent_, pane.instance, pane.face);
  }
  for (; next != model_panes_.end(); ++next) append(translucent_, next->instance, next->face);
}

void SurfaceList::add(const Instance& instance, std::span<const std::uint32_t> faces,
                      std::vector<Pane>& panes) {
  const auto number = static_cast<std::uint32_t>(instances_.size());
  instances_.push_back(instance);
  for (const std::uint32_t i : faces) {
    const WorldMesh::Face& face = mesh_.faces[i];
    if (face.vertex_count == 0) continue;
    const Material& material = mesh_.materials[face.material];
    if (material.alpha * instance.alpha < 1 && material.kind != Material::Kind::kSky) {
      panes.push_back({number, i, instance.stance.to_world(lerp(face.bounds.mins, face.bounds.maxs, 0.5F))});
      continue;
    }
    std::vector<std::uint32_t>& alike = faces_by_material_[face.material];
    if (alike.empty()) materials_met_.push_back(face.material);
    alike.push_back(i);
  }

  for (const std::uint32_t material : materials_met_) {
    std::vector<Batch>& batches = mesh_.materials[material].kind == Material::Kind::kSky ? sky_ : opaque_;
    for (const std::uint32_t face : faces_by_material_[material]) append(batches, number, face);
    faces_by_material_[material].clear();
  }
  materials_met_.clear();
}

void SurfaceList::append(std::vector<Batch>& batches, std::uint32_t instance, std::uint32_t number) {
  const WorldMesh::Face& face = mesh_.faces[number];
  const std::uint32_t count = 3 * (face.vertex_count - 2);
  if (indexes_.size() + count > kMaxIndexes) return;
  if (batches.empty() || batches.back().instance != instance || batches.back().material != face.material) {
    batches.push_back({instance, face.material, static_cast<std::uint32_t>(indexes_.size()), 0});
  }
  batches.back().index_count += count;
  for (std::uint32_t corner = 2; corner < face.vertex_count; ++corner) {
    for (const std::uint32_t index : {0U, corner - 1, corner}) indexes_.push_back(face.first_vertex + index);
  }
}

}  // namespace bulkhead::render
