#include "host/client/menu/ui/gui.h"

#include <imgui.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "host/core/files/disk.h"

namespace bulkhead::menu {
namespace {

constexpr std::size_t kMaxTypefaceBytes = 16 << 20;
// The scale moves in steps, so that dragging the window's edge seldom makes the fonts again.
constexpr float kScaleSteps = 24, kLeastScale = 0.25F, kMostScale = 6;
constexpr ImWchar kLatinLetters[] = {0x20, 0xff, 0}, kTitleLetters[] = {' ', ' ', '?', 'Z', 0};

// ImGui trusts a font. Ours comes with the program, so it is enough to notice a wrong or a short file.
bool is_whole_truetype(ByteView file) {
  constexpr std::size_t kHeaderBytes = 12, kTableBytes = 16;
  const auto number_at = [&](std::size_t at) {
    return std::uint64_t{file[at]} << 24 | file[at + 1] << 16 | file[at + 2] << 8 | file[at + 3];
  };
  if (file.size() < kHeaderBytes || number_at(0) != 0x10000) return false;
  const std::size_t end = kHeaderBytes + (number_at(4) >> 16) * kTableBytes;
  if (end == kHeaderBytes || end > file.size()) return false;
  for (std::size_t table = kHeaderBytes; table < end; table += kTableBytes) {
    if (number_at(table + 8) + number_at(table + 12) > file.size()) return false;
  }
  return true;
}

// Empty if there is none to use.
Bytes read_typeface(const std::string& path) {
  const Result<DiskFile> file = DiskFile::open(path);
  if (!file || file->size() > kMaxTypefaceBytes) return {};
  Result<Bytes> content = file->read(0, file->size());
  return content && is_whole_truetype(*content) ? *std::move(content) : Bytes();
}

void set_style(float scale) {
  const auto colour = [](Rgba rgba) { return ImGui::ColorConvertU32ToFloat4(std::bit_cast<ImU32>(rgba)); };
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = style.ItemSpacing = {0, 0};
  style.WindowBorderSize = style.ChildBorderSize = style.ScrollbarRounding = 0;
  style.ScrollbarSize = std::ceil(12 * scale);
  style.GrabMinSize = 24 * scale;
  style.AntiAliasedLinesUseTex = false;
  style.Colors[ImGuiCol_ScrollbarBg] = {};
  style.Colors[ImGuiCol_ScrollbarGrab] = colour(with_alpha(kDimInk, 120));
  style.Colors[ImGuiCol_ScrollbarGrabHovered] = style.Colors[ImGuiCol_ScrollbarGrabActive] = colour(kAccent);
}

}  // namespace

Gui::Gui(const std::string& font_path)
    : context_(ImGui::CreateContext()), typeface_(read_typeface(font_path)) {
  ImGui::SetCurrentContext(context_);
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = io.LogFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
}

Gui::~Gui() { ImGui::DestroyContext(context_); }

void Gui::prepare(Renderer& renderer, Size window) {
  ImGui::SetCurrentContext(context_);
  window_ = {std::max(window.width, 1), std::max(window.height, 1)};
  const float fit = std::min(window_.width / kStageWidth, window_.height / kStageHeight);
  const float scale =
      std::clamp(std::floor(fit * kScaleSteps + 0.01F) / kScaleSteps, kLeastScale, kMostScale);
  const bool rescaled = std::exchange(scale_, scale) != scale;
  if (rescaled) {
    set_style(scale);
    build_fonts();
  }
  if (rescaled || atlas_ == ImageId::kNone) upload_fonts(renderer);
}

void Gui::build_fonts() {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  atlas.Flags =
      ImFontAtlasFlags_NoMouseCursors | ImFontAtlasFlags_NoBakedLines | ImFontAtlasFlags_NoPowerOfTwoHeight;
  for (std::size_t i = 0; i < fonts_.size(); i++) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = typeface_.empty();
    config.OversampleH = 1;
    config.PixelSnapH = true;
    // ImGui's own letters are wider.
    config.SizePixels = std::round(kTextHeights[i] * scale_ * (typeface_.empty() ? 0.85F : 1));
    config.GlyphRanges = static_cast<TextSize>(i) == TextSize::kTitle ? kTitleLetters : kLatinLetters;
    fonts_[i] = typeface_.empty()
                    ? atlas.AddFontDefault(&config)
                    : atlas.AddFontFromMemoryTTF(typeface_.data(), static_cast<int>(typeface_.size()),
                                                 config.SizePixels, &config);
  }
}

void Gui::upload_fonts(Renderer& renderer) {
  Image image;
  unsigned char* alphas = nullptr;
  ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&alphas, &image.size.width, &image.size.height);
  image.pixels.resize(static_cast<std::size_t>(image.size.width) * image.size.height);
  for (Rgba& pixel : image.pixels) pixel.a = *alphas++;
  atlas_ = renderer.upload(image, atlas_);
}

void Gui::begin_pass(const Gesture& gesture) {
  pointer_ = gesture.pointer.value_or(pointer_);
  button_ = gesture.button.value_or(button_);

  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = ImVec2(window_.width, window_.height);
  io.MousePos = {pointer_.x, pointer_.y};
  io.MouseDown[ImGuiMouseButton_Left] = button_;
  io.MouseWheel = gesture.wheel;
  ImGui::NewFrame();
}

void Gui::end_pass() { ImGui::Render(); }

void Gui::draw_last_pass(Renderer& renderer) {
  canvas_.clear();
  const ImDrawData& data = *ImGui::GetDrawData();
  for (int i = 0; i < data.CmdListsCount; i++) {
    const ImDrawList& list = *data.CmdLists[i];
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const ImVec4& edges = command.ClipRect;
      const Rect clip{edges.x, edges.y, edges.z - edges.x, edges.w - edges.y};
      if (clip.width <= 0 || clip.height <= 0) continue;
      for (unsigned first = 0; first < command.ElemCount; first += 3) {
        std::array<Canvas::Vertex, 3> corners;
        for (unsigned k = 0; k < corners.size(); k++) {
          const ImDrawVert& from =
              list.VtxBuffer[command.VtxOffset + list.IdxBuffer[command.IdxOffset + first + k]];
          corners[k] = {from.pos.x, from.pos.y, from.uv.x, from.uv.y, std::bit_cast<Rgba>(from.col)};
        }
        canvas_.triangles(atlas_, corners, clip);
      }
    }
  }
  renderer.draw(canvas_);
}

}  // namespace bulkhead::menu
