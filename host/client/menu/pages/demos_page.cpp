#include "host/client/files/game_files.h"
#include "host/client/menu/pages/page.h"

namespace bulkhead::menu {
namespace {

constexpr Cell kWays[] = {{"Watch"}, {"Benchmark"}};
constexpr std::string_view kCommands[] = {"demo", "timedemo"};
constexpr std::string_view kHints[] = {"Plays the demo.",
                                       "Plays the demo as fast as it can be drawn, and times it."};
constexpr Rect kWaysArea{52, 136, 856, 46}, kDemosArea{52, 190, 856, 408};

class DemosPage final : public Page {
 public:
  explicit DemosPage(Desk& desk)
      : desk_(desk), demos_(desk.context.files.list(desk.context.files.folders().game, "demos", ".dm2")) {
    std::erase_if(demos_, std::not_fn(can_be_argument));
  }

  std::string_view title() const override { return "DEMOS"; }

  void show(Form& form) override {
    form.paint().panel(kPageArea);
    if (demos_.empty()) {
      form.paint().text(kPageArea,
                        "This game has no demos. To make one, type \"record NAME\" in the console.",
                        {.colour = kDimInk, .align = Align::kCentre});
      return;
    }
    form.list(kWaysArea, [&] { strip(form, StripKind::kTabs, kWays, way_, kHints[way_]); });
    form.list(kDemosArea, [&] {
      for (const std::string& demo : demos_) {
        if (button(form, {demo, kHints[way_]}))
          desk_.launch(fmt::format("{} {}\n", kCommands[way_], as_argument(demo)));
      }
    });
  }

 private:
  Desk& desk_;
  std::vector<std::string> demos_;
  std::size_t way_ = 0;
};

}  // namespace

std::unique_ptr<Page> make_demos_page(Desk& desk) { return std::make_unique<DemosPage>(desk); }

}  // namespace bulkhead::menu
