#include "renderer/gl/models.h"

#include "shared/base/text.h"

namespace bulkhead::render {
namespace {

MeshModel upload(const Device& device, ModelMesh mesh) {
  const Gl& gl = device.gl;
  MeshModel model{VertexArray(gl),
                  Buffer(gl),
                  Buffer(gl),
                  Buffer(gl),
                  mesh.indexes.size(),
                  mesh.skin_points.size(),
                  std::move(mesh.frames),
                  {}};
  gl.BindVertexArray(model.layout.name());
  device.fill(GL_ELEMENT_ARRAY_BUFFER, model.indexes, mesh.indexes, GL_STATIC_DRAW);
  device.fill(GL_ARRAY_BUFFER, model.corners, mesh.corners, GL_STATIC_DRAW);
  device.fill(GL_ARRAY_BUFFER, model.skin_points, mesh.skin_points, GL_STATIC_DRAW);
  device.lay_out({{0, 2, GL_FLOAT, 0}}, sizeof(mesh.skin_points[0]));
  return model;
}

}  // namespace

Models::Models(const Device& device, const AssetSource& assets, Images& images)
    : device_(device), assets_(assets), images_(images) {
  models_.emplace_back(upload(device, *ModelMesh::of(placeholder_model(), budget_.bytes_left())));
}

void Models::begin_level(int inline_count) {
  models_.erase(models_.begin() + 1, models_.end());
  ids_.clear();
  inline_count_ = inline_count;
  budget_ = kModelBudget;
}

ModelId Models::load(std::string_view name) {
  if (const auto known = ids_.find(name); known != ids_.end()) return known->second;
  if (budget_.is_spent()) {
    assets_.warn("this level has more models than the renderer has room for; the rest are placeholders");
    return ModelId::kNone;
  }
  budget_.count_one();
  ModelId id = ModelId::kNone;
  if (Result<Model> model = read(name)) {
    id = static_cast<ModelId>(models_.size());
    models_.push_back(*std::move(model));
  } else {
    assets_.warn(fmt::format("{}; showing a placeholder", model.error().message));
  }
  ids_.emplace(name, id);
  return id;
}

const Model& Models::operator[](ModelId id) const {
  const auto number = static_cast<std::size_t>(id);
  return models_[number < models_.size() ? number : 0];
}

Result<Model> Models::read(std::string_view name) {
  if (name.starts_with('*')) {
    const int number = parse_number<int>(name.substr(1)).value_or(0);
    if (number < 1 || number >= inline_count_) return fail("the map has no model {}", printable(name));
    return Model(InlineModel{number});
  }
  const Result<Bytes> file = assets_.read(name);
  if (!file) return file.error();
  Result<Model> model = Sprite::has_magic(*file) ? read_sprite(*file) : read_mesh(name, *file);
  if (!model) return fail("{}: {}", printable(name), model.error().message);
  return model;
}

Result<Model> Models::read_mesh(std::string_view name, ByteView file) {
  const Result<Md2> md2 = Md2::parse(file);
  if (!md2) return md2.error();
  std::optional<ModelMesh> mesh = ModelMesh::of(*md2, budget_.bytes_left());
  if (!budget_.claim(mesh ? mesh->bytes() : SIZE_MAX)) {
    return fail("this level's models would take more than {} MiB", kModelBudget.bytes_left() >> 20);
  }
  MeshModel model = upload(device_, *std::move(mesh));
  for (const std::string& skin : md2->skins) model.skins.push_back(find_skin(name, skin));
  return Model(std::move(model));
}

Result<Model> Models::read_sprite(ByteView file) {
  Result<Sprite> sprite = Sprite::parse(file);
  if (!sprite) return sprite.error();
  SpriteModel model{std::move(sprite->frames), {}};
  for (const Sprite::Frame& frame : model.frames) {
    model.images.push_back(images_.load(frame.picture, ImageUse::kInScene));
  }
  return Model(std::move(model));
}

// Other tools name a skin by a path on the artist's disk, or as ".name". It then lies beside the model.
MeshModel::Skin Models::find_skin(std::string_view model, const std::string& skin) {
  const std::string_view folder = model.substr(0, model.rfind('/') + 1);
  const std::string beside =
      std::string(folder).append(skin, skin.starts_with('.') ? 1 : skin.find_last_of("/\\") + 1);
  for (const std::string& name : {skin, beside}) {
    if (images_.pictures().has(name)) return {name, images_.load(name, ImageUse::kSkin)};
  }
  return {skin, ImageId::kNone};
}

}  // namespace bulkhead::render
