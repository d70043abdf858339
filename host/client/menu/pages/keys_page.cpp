#include "host/client/input/bindings.h"
#include "host/client/menu/pages/dialogs.h"

namespace bulkhead::menu {
namespace {

constexpr float kKeysStart = 0.34F, kClearStart = 0.91F;  // As shares of a row's width.

struct Bindable {
  std::string_view command, label;
  std::string_view heading{};  // Of the group that it starts.
};

constexpr Bindable kBindables[] = {
    {"+forward", "Forward", "MOVEMENT"},
    {"+back", "Back"},
    {"+moveleft", "Step left"},
    {"+moveright", "Step right"},
    {"+moveup", "Jump or swim up"},
    {"+movedown", "Crouch or swim down"},
    {"+speed", "Run or walk"},
    {"+left", "Turn left"},
    {"+right", "Turn right"},
    {"+lookup", "Look up"},
    {"+lookdown", "Look down"},
    {"centerview", "Look straight ahead"},
    {"+attack", "Attack", "WEAPONS AND ITEMS"},
    {"+use", "Use"},
    {"weapnext", "Next weapon"},
    {"weapprev", "Previous weapon"},
    {"weaplast", "Last weapon"},
    {"inven", "Inventory"},
    {"invuse", "Use item"},
    {"invnext", "Next item"},
    {"invprev", "Previous item"},
    {"invdrop", "Drop item"},
    {"score", "Scores", "OTHER"},
    {"cmd help", "Help computer"},
    {"messagemode", "Chat"},
    {"messagemode2", "Team chat"},
    {"save quick", "Quick save"},
    {"load quick", "Quick load"},
    {"screenshot", "Screenshot"},
};

void paint_keys(const Painter& paint, Rect room, const std::vector<Key>& keys) {
  if (keys.empty()) paint.text(room, "Not bound", {TextSize::kSmall, with_alpha(kDimInk, 150)});
  for (const Key key : keys) {
    std::string name = name_of(key);
    if (name.size() == 1 && name[0] >= 'a' && name[0] <= 'z') name[0] += 'A' - 'a';
    const Rect cap{room.x, room.y + 5, paint.width_of(name, TextSize::kSmall) + 20, room.height - 10};
    if (cap.width > room.width) {
      paint.text(room, "...", {TextSize::kSmall});
      return;
    }
    paint.fill(cap, kFaint);
    paint.text(cap, name, {TextSize::kSmall, kInk, Align::kCentre});
    room.x += cap.width + 6;
    room.width -= cap.width + 6;
  }
}

class KeysPage final : public Page {
 public:
  explicit KeysPage(Desk& desk) : desk_(desk) {}

  std::string_view title() const override { return "KEYS"; }

  void show(Form& form) override {
    form.paint().panel(kPageArea);
    form.list(inset(kPageArea, 12, 12), [&] {
      for (const Bindable& bindable : kBindables) {
        if (!bindable.heading.empty()) {
          form.paint().text(inset(form.gap(kRowHeight), kPadding, 0), bindable.heading,
                            {TextSize::kSmall, kAccent});
        }
        show_bindable(form, bindable);
      }
    });
  }

 private:
  void show_bindable(Form& form, const Bindable& bindable) {
    Bindings& bindings = desk_.context.bindings;
    const Row row = plain_row(form, "Enter, A or a click adds a key. Delete or X clears them all.");
    if (!row.visible && !row.focused) return;

    const std::vector<Key> keys = bindings.keys_for(bindable.command);
    const Painter& paint = form.paint();
    paint.text(inset(slice(row.where, 0, kKeysStart), kPadding, 0), bindable.label);
    paint_keys(paint, slice(row.where, kKeysStart, kClearStart - 0.03F), keys);
    const bool on_clear = !keys.empty() && row.pointer > kClearStart;
    if (row.focused && !keys.empty()) {
      paint.text(slice(row.where, kClearStart, 1), "Clear", {TextSize::kSmall, on_clear ? kAccent : kDimInk});
    }

    if (row.action == Action::kClear || row.action == Action::kErase || (row.clicked && on_clear)) {
      for (const Key key : keys) bindings.bind(key, "");
    } else if (row.pressed()) {
      desk_.wishes.dialog = make_key_prompt(bindable.label, [&bindings, &bindable](Key key) {
        bindings.bind(key, std::string(bindable.command));
      });
    }
  }

  Desk& desk_;
};

}  // namespace

std::unique_ptr<Page> make_keys_page(Desk& desk) { return std::make_unique<KeysPage>(desk); }

}  // namespace bulkhead::menu
