#include <algorithm>

#include "host/client/menu/pages/dialogs.h"

namespace bulkhead::menu {
namespace {

enum Section : std::size_t { kVideo, kView, kSound, kControls, kNetwork };
constexpr Cell kSections[] = {{"Video"}, {"View"}, {"Sound"}, {"Controls"}, {"Network"}};

enum class Kind { kSwitch, kSlider, kWindowSize };

// A row is left out if its cvar is not declared.
struct Option {
  Section section;
  std::string_view cvar, label;
  Kind kind = Kind::kSwitch;
  Range range{};
};

constexpr std::string_view kHeightCvar = "vid_height";

constexpr Option kOptions[] = {
    {kVideo, "vid_fullscreen", "Full screen"},
    {kVideo, "vid_width", "Window size", Kind::kWindowSize},
    {kVideo, "vid_vsync", "Vertical sync"},
    {kVideo, "cl_maxfps", "Frame rate limit", Kind::kSlider, {0, 360, 30, "None"}},
    {kVideo, "vid_gamma", "Brightness", Kind::kSlider, {0.5, 2.5, 0.1}},
    {kVideo, "gl_intensity", "Texture intensity", Kind::kSlider, {1, 3, 0.1}},
    {kVideo, "gl_smooth", "Smooth textures"},
    {kVideo, "gl_dynamic", "Dynamic lights"},
    {kVideo, "cl_stereo", "Side-by-side stereo"},
    {kView, "fov", "Field of view", Kind::kSlider, {60, 130, 5}},
    {kView, "scr_scale", "Status bar size", Kind::kSlider, {0, 8, 1, "Auto"}},
    {kView, "crosshair", "Crosshair", Kind::kSlider, {0, 3, 1, "None"}},
    {kView, "cl_showfps", "Show frame rate"},
    {kView, "scr_graph", "Show timing graphs"},
    {kSound, "s_volume", "Sounds", Kind::kSlider, {0, 1, 0.05, "Off"}},
    {kSound, "ogg_volume", "Music", Kind::kSlider, {0, 1, 0.05, "Off"}},
    {kSound, "s_mute_unfocused", "Silent in the background"},
    {kControls, "sensitivity", "Mouse speed", Kind::kSlider, {0.25, 15, 0.25}},
    {kControls, "m_invert", "Invert mouse"},
    {kControls, "cl_run", "Always run"},
    {kControls, "joy_yawspeed", "Stick turning speed", Kind::kSlider, {40, 600, 20}},
    {kControls, "joy_pitchspeed", "Stick looking speed", Kind::kSlider, {40, 600, 20}},
    {kControls, "joy_invert", "Invert stick"},
    {kControls, "joy_deadzone", "Stick dead zone", Kind::kSlider, {0, 0.5, 0.02}},
    {kNetwork, "allow_download", "Download missing files"},
    {kNetwork, "cl_http_downloads", "Download by HTTP"},
    {kNetwork, "cl_predict", "Predict movement"},
};

constexpr Size kWindowSizes[] = {{640, 480},  {800, 600},   {1024, 768},  {1280, 720},  {1280, 800},
                                 {1600, 900}, {1920, 1080}, {2560, 1440}, {3440, 1440}, {3840, 2160}};

std::string text_of(Size size) { return fmt::format("{} x {}", size.width, size.height); }

class OptionsPage final : public Page {
 public:
  explicit OptionsPage(Desk& desk) : desk_(desk) {}

  std::string_view title() const override { return "OPTIONS"; }

  void show(Form& form) override {
    form.paint().panel(kPageArea);
    form.list(inset(kPageArea, 12, 12), [&] {
      strip(form, StripKind::kTabs, kSections, section_, "Left and right choose a group of options.");
      form.gap(10);
      for (const Option& option : kOptions) {
        const CvarTable::Entry* entry = declared(option.cvar);
        if (option.section == section_ && entry != nullptr) show_option(form, option, *entry);
      }
      form.gap(10);
      if (button(form, {"Defaults", "Put the options of this group back as they were at first."}))
        ask_to_restore();
    });
  }

 private:
  const CvarTable::Entry* declared(std::string_view cvar) const {
    const CvarTable::Entry* entry = desk_.context.cvars.find(cvar);
    return entry != nullptr && entry->spec ? entry : nullptr;
  }

  void show_option(Form& form, const Option& option, const CvarTable::Entry& entry) {
    const Caption caption{option.label, entry.spec->help};
    if (option.kind == Kind::kSwitch) {
      bool on = entry.cvar.is_on();
      if (toggle(form, caption, on)) desk_.set(option.cvar, on ? "1" : "0");
    } else if (option.kind == Kind::kSlider) {
      double value = entry.cvar.number();
      if (slider(form, caption, option.range, value)) desk_.set(option.cvar, fmt::format("{:g}", value));
    } else if (const CvarTable::Entry* height = declared(kHeightCvar)) {
      show_window_size(form, option, {entry.cvar.integer(), height->cvar.integer()});
    }
  }

  void show_window_size(Form& form, const Option& option, Size current) {
    // A size that was dragged to takes its place among the usual ones.
    std::vector<Size> sizes(std::begin(kWindowSizes), std::end(kWindowSizes));
    const auto rank = [](Size size) { return std::pair(size.width, size.height); };
    std::size_t index = std::ranges::lower_bound(sizes, rank(current), {}, rank) - sizes.begin();
    if (index == sizes.size() || sizes[index] != current) sizes.insert(sizes.begin() + index, current);

    std::vector<std::string> names(sizes.size());
    std::ranges::transform(sizes, names.begin(), text_of);
    if (!choice(form, {option.label, "The window's size, when it is not full screen."}, names, index)) return;
    desk_.set(option.cvar, std::to_string(sizes[index].width));
    desk_.set(kHeightCvar, std::to_string(sizes[index].height));
  }

  void ask_to_restore() {
    const std::string text =
        fmt::format("Put all {} options back to their defaults?", kSections[section_].label);
    desk_.wishes.dialog = make_question("Restore", text, [this] {
      for (const Option& option : kOptions) {
        if (option.section != section_) continue;
        restore(option.cvar);
        if (option.kind == Kind::kWindowSize) restore(kHeightCvar);
      }
    });
  }

  void restore(std::string_view cvar) {
    if (const CvarTable::Entry* entry = declared(cvar)) desk_.set(cvar, entry->spec->initial);
  }

  Desk& desk_;
  std::size_t section_ = kVideo;
};

}  // namespace

std::unique_ptr<Page> make_options_page(Desk& desk) { return std::make_unique<OptionsPage>(desk); }

}  // namespace bulkhead::menu
