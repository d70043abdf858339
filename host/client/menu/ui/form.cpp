#include "host/client/menu/ui/form.h"

#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace bulkhead::menu {
namespace {

constexpr int kRowsInAPage = 8;
constexpr ImGuiWindowFlags kBare = ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoNav;

}  // namespace

Form::Form(const char* layer, const Gui& gui, const Gesture& gesture, Focus& focus, Time now)
    : painter_(gui), gesture_(gesture), focus_(focus), now_(now) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  const ImGuiWindowFlags depth =
      std::string_view(layer) == kDialogLayer ? 0 : ImGuiWindowFlags_NoBringToFrontOnFocus;
  ImGui::Begin(layer, nullptr,
               kBare | depth | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse);
  move_focus();
}

Form::~Form() {
  focus_.rows = rows_;
  focus_.row = std::clamp(focus_.row, 0, std::max(rows_ - 1, 0));
  ImGui::End();
}

void Form::move_focus() {
  if (focus_.rows == 0) return;
  const int last = focus_.rows - 1, row = focus_.row;
  const std::pair<Action, int> moves[] = {
      {Action::kUp, row == 0 ? last : row - 1},
      {Action::kDown, row == last ? 0 : row + 1},
      {Action::kPageUp, std::max(row - kRowsInAPage, 0)},
      {Action::kPageDown, std::min(row + kRowsInAPage, last)},
      {Action::kFirst, 0},
      {Action::kLast, last},
  };
  for (const auto& [action, to] : moves) {
    if (action == gesture_.action) focus_ = {.row = to, .rows = focus_.rows};
  }
}

void Form::list(const Rect& where, const std::function<void()>& make_rows) {
  const Rect at = painter_.to_pixels(where);
  ImGui::SetCursorScreenPos({at.x, at.y});
  ImGui::BeginChild(static_cast<ImGuiID>(++places_), {at.width, at.height}, false, kBare);
  make_rows();
  ImGui::EndChild();
}

Rect Form::next_place(float height) const {
  const ImVec2 cursor = ImGui::GetCursorScreenPos();
  const Point corner = painter_.to_stage({cursor.x, cursor.y});
  const float scale = painter_.scale();
  // Rounding down keeps rows that fit their list in the stage's units from overflowing it in pixels.
  return {corner.x, corner.y, std::max(ImGui::GetContentRegionAvail().x, 1.F) / scale,
          std::floor(height * scale) / scale};
}

Rect Form::gap(float height) {
  const Rect where = next_place(height);
  ImGui::Dummy({1, painter_.to_pixels(where).height});
  return where;
}

Row Form::row(std::string_view hint, float height) {
  const int index = rows_++;
  Row row{.where = next_place(height)};
  const Rect at = painter_.to_pixels(row.where);
  ImGui::PushID(index);
  row.clicked = ImGui::InvisibleButton("row", {at.width, at.height});
  ImGui::PopID();
  row.visible = ImGui::IsItemVisible();

  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActive()) row.dragged_from = (io.MouseClickedPos[0].x - at.x) / at.width;
  if (ImGui::IsItemHovered() || row.dragged_from || row.clicked) {
    row.pointer = (io.MousePos.x - at.x) / at.width;
    if ((gesture_.pointer || gesture_.button) && focus_.row != index) {
      focus_ = {.row = index, .rows = focus_.rows, .reveal = false};
    }
  }

  row.focused = focus_.row == index;
  if (row.focused) {
    row.action = row.clicked ? Action::kAccept : gesture_.action;
    hint_ = hint;
    if (focus_.reveal) scroll_to(at);
  }
  return row;
}

void Form::scroll_to(const Rect& where) {
  const float top = ImGui::GetWindowPos().y, bottom = top + ImGui::GetWindowHeight();
  const float beyond = where.y < top ? where.y - top : std::max(where.y + where.height - bottom, 0.F);
  focus_.reveal = beyond != 0;
  // The first row brings the heading above it along.
  if (focus_.reveal) ImGui::SetScrollY(focus_.row == 0 ? 0 : ImGui::GetScrollY() + beyond);
}

bool Form::is_clicked(const Rect& where) {
  const Rect at = painter_.to_pixels(where);
  ImGui::SetCursorScreenPos({at.x, at.y});
  ImGui::PushID(++places_);
  const bool clicked = ImGui::InvisibleButton("place", {at.width, at.height});
  ImGui::PopID();
  return clicked;
}

bool Form::is_pointed_at(const Rect& where) const {
  const Rect at = painter_.to_pixels(where);
  return ImGui::IsWindowHovered() &&
         ImGui::IsMouseHoveringRect({at.x, at.y}, {at.x + at.width, at.y + at.height});
}

}  // namespace bulkhead::menu
