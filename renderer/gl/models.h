#pragma once

#include <variant>

#include "renderer/assets/model_mesh.h"
#include "renderer/gl/images.h"

namespace bulkhead::render {

// An MD2, with all of its frames on the GPU.
struct MeshModel {
  struct Skin {
    std::string name;
    // None if there is no such file. Many models name skins that are never worn, so that is told only if one
    // is.
    ImageId image;
  };

  VertexArray layout;
  Buffer indexes, skin_points, corners;
  std::size_t index_count, corner_count;
  std::vector<ModelMesh::Frame> frames;
  std::vector<Skin> skins;
};

struct SpriteModel {
  std::vector<Sprite::Frame> frames;
  std::vector<ImageId> images;  // One for each.
};

struct InlineModel {
  int number;
};

using Model = std::variant<MeshModel, SpriteModel, InlineModel>;

// The models that ModelIds stand for.
class Models {
 public:
  Models(const Device& device, const AssetSource& assets, Images& images);

  // Forgets them all. The map's models are numbered below `inline_count`.
  void begin_level(int inline_count);
  ModelId load(std::string_view name);
  std::size_t count() const { return models_.size(); }

  // An id that names nothing is the placeholder.
  const Model& operator[](ModelId id) const;
  bool is_placeholder(ModelId id) const { return &(*this)[id] == &models_.front(); }

 private:
  Result<Model> read(std::string_view name);
  Result<Model> read_mesh(std::string_view name, ByteView file);
  Result<Model> read_sprite(ByteView file);
  MeshModel::Skin find_skin(std::string_view model, const std::string& skin);

  const Device& device_;
  const AssetSource& assets_;
  Images& images_;
  std::vector<Model> models_;
  std::map<std::string, ModelId, std::less<>> ids_;
  int inline_count_ = 0;
  Budget budget_ = kModelBudget;
};

}  // namespace bulkhead::render
