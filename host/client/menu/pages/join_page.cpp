#include <algorithm>

#include "host/client/menu/pages/dialogs.h"
#include "shared/base/text.h"

namespace bulkhead::menu {
namespace {

constexpr std::size_t kLongestAddress = 128;
constexpr float kServerHeight = 30, kMarkWidth = 30;
constexpr Rect kControlsArea{52, 134, 856, 122}, kServersArea{52, 256, 856, 244},
    kPlayersArea{68, 512, 824, 88};
// In the order of ServerOrder.
constexpr Cell kColumns[] = {{"Server", 40}, {"Map", 19}, {"Mod", 16}, {"Players", 14}, {"Ping", 11}};

std::vector<std::string> columns_of(const ListedServer& server) {
  if (!server.status) return {server.address_text, server.problem.empty() ? "Asking..." : "No answer"};
  const ServerStatus& status = *server.status;
  return {status.name.empty() ? server.address_text : status.name, status.map, status.game,
          fmt::format("{} / {}", status.players.size(), status.max_players), std::to_string(server.ping)};
}

void paint_server(const Painter& paint, const Row& row, const ListedServer& server) {
  const std::vector<std::string> columns = columns_of(server);
  // The headings have no scroll bar to make room for.
  const Rect whole{row.where.x, row.where.y, kServersArea.width, row.where.height};
  const Rgba ink = row.focused ? kAccent : server.status ? kInk : kDimInk;
  for (std::size_t i = 0; i < columns.size(); i++) {
    const Rect cell = cell_in(whole, kColumns, i);
    paint.text({cell.x + kPadding, cell.y, cell.width - kPadding, cell.height}, columns[i],
               {TextSize::kSmall, ink});
  }
  const float x = row.where.x + row.where.width - kMarkWidth / 2, y = row.where.y + row.where.height / 2;
  paint.polygon({{x, y - 7}, {x + 7, y}, {x, y + 7}, {x - 7, y}}, server.saved ? kAccent : kFaint);
}

void paint_players(const Painter& paint, const ListedServer& server) {
  constexpr std::size_t kAcross = 4, kDown = 3;
  const float width = kPlayersArea.width / kAcross, height = kPlayersArea.height / (kDown + 1);
  std::string summary = server.address_text + "    " + server.problem;
  if (server.status && server.status->needs_password) summary += "Needs a password.  ";
  if (server.status && server.status->players.empty()) summary += "Nobody is playing.";
  paint.text({kPlayersArea.x, kPlayersArea.y, kPlayersArea.width, height}, summary,
             {TextSize::kSmall, kDimInk});
  if (!server.status) return;

  const auto& players = server.status->players;
  for (std::size_t i = 0; i < std::min(players.size(), kAcross * kDown); i++) {
    const std::size_t column = i / kDown, line = i % kDown + 1;
    const Rect place{kPlayersArea.x + column * width, kPlayersArea.y + line * height, width, height};
    if (i + 1 == kAcross * kDown && players.size() > i + 1) {
      paint.text(slice(place, 0.25F, 1), fmt::format("and {} more", players.size() - i),
                 {TextSize::kSmall, kDimInk});
    } else {
      paint.text(slice(place, 0, 0.2F), std::to_string(players[i].score),
                 {TextSize::kSmall, kAccent, Align::kRight});
      paint.text(slice(place, 0.25F, 1), players[i].name, {TextSize::kSmall});
    }
  }
}

class JoinPage final : public Page {
 public:
  explicit JoinPage(Desk& desk) : desk_(desk) {}

  std::string_view title() const override { return "JOIN"; }

  void show(Form& form) override {
    if (std::exchange(stale_, false)) desk_.browser.refresh(desk_.book.addresses(), form.now());
    desk_.browser.update(form.now());

    form.paint().panel(kPageArea);
    form.list(kControlsArea, [&] {
      show_address(form);
      show_buttons(form);
      show_headings(form);
    });
    form.paint().fill({kServersArea.x, kPlayersArea.y - 8, kServersArea.width, 1}, kFaint);
    show_servers(form);
  }

 private:
  void show_address(Form& form) {
    const Caption caption{"Address", "Type HOST or HOST:PORT, then press Enter to connect."};
    const FieldEvent event = text_field(form, caption, address_, kLongestAddress);
    if (event == FieldEvent::kEntered) connect(trim(address_));
    if (event == FieldEvent::kWantsKeyboard) {
      desk_.wishes.dialog = make_keyboard(caption.label, address_, kLongestAddress,
                                          [this](std::string typed) { address_ = std::move(typed); });
    }
  }

  void show_buttons(Form& form) {
    enum Button { kConnect, kSave, kRefresh };
    constexpr Cell kButtons[] = {{"Connect"}, {"Add to address book"}, {"Refresh"}};
    constexpr std::string_view kHints[] = {"Connect to the address above.",
                                           "Keep the address above in this list.",
                                           "Ask your network and your address book again."};
    if (!strip(form, StripKind::kButtons, kButtons, button_, kHints[button_])) return;
    if (button_ == kConnect) connect(trim(address_));
    if (button_ == kSave) save(std::string(trim(address_)));
    if (button_ == kRefresh) stale_ = true;
  }

  void show_headings(Form& form) {
    const std::size_t before = order_;
    const bool pressed = strip(form, StripKind::kHeadings, kColumns, order_,
                               "Sort by a column. Press it again to reverse the order.");
    reversed_ = order_ == before && reversed_ != pressed;
  }

  void show_servers(Form& form) {
    const auto servers = desk_.browser.sorted(static_cast<ServerOrder>(order_), reversed_);
    const int first_row = form.next_row();
    // A late answer may change the order, and Enter must still mean the server that the player chose.
    const auto chosen = std::ranges::find(servers, chosen_, &ListedServer::address_text);
    if (form.focus().row == chosen_row_ && chosen != servers.end()) {
      form.focus().row = first_row + static_cast<int>(chosen - servers.begin());
    }
    chosen_row_ = -1;

    bool marked = false;
    form.list(kServersArea, [&] {
      for (const ListedServer* server : servers) marked |= show_server(form, *server);
    });
    if (servers.empty()) {
      form.paint().text(
          kServersArea,
          desk_.browser.is_searching(form.now()) ? "Searching..." : "No server on your network answered.",
          {.colour = kDimInk, .align = Align::kCentre});
    }
    if (chosen_row_ < 0) return;
    const ListedServer& focused = *servers[chosen_row_ - first_row];
    paint_players(form.paint(), focused);
    if (marked) focused.saved ? forget(chosen_) : save(chosen_);
  }

  // True if it is to go into the address book, or out of it.
  bool show_server(Form& form, const ListedServer& server) {
    const Row row =
        plain_row(form,
                  server.saved ? "Delete, X or a click on the diamond takes it out of your address book."
                               : "Delete, X or a click on the diamond adds it to your address book.",
                  kServerHeight);
    if (row.visible) paint_server(form.paint(), row, server);
    if (!row.focused) return false;

    chosen_ = server.address_text;
    chosen_row_ = form.focus().row;
    if (row.action == Action::kClear || (row.clicked && *row.pointer > 1 - kMarkWidth / row.where.width))
      return true;
    if (row.pressed()) connect(server.address_text);
    return false;
  }

  bool check(std::string_view address) {
    if (can_be_argument(address)) return true;
    desk_.wishes.dialog = make_message("No address", "Type a server's address, as HOST or HOST:PORT.");
    return false;
  }

  void connect(std::string_view address) {
    if (check(address)) desk_.launch(fmt::format("connect {}\n", as_argument(address)));
  }

  void save(const std::string& address) {
    if (!check(address)) return;
    const Status added = desk_.book.add(address);
    if (added) desk_.browser.save(address);
    desk_.report(added);
  }

  void forget(const std::string& address) {
    desk_.book.remove(address);
    desk_.browser.forget(address);
  }

  Desk& desk_;
  bool stale_ = true;
  std::string address_;
  std::size_t button_ = 0, order_ = static_cast<std::size_t>(ServerOrder::kPlayers);
  bool reversed_ = false;
  std::string chosen_;   // The server that had the focus in the last pass,
  int chosen_row_ = -1;  // and its row then.
};

}  // namespace

std::unique_ptr<Page> make_join_page(Desk& desk) { return std::make_unique<JoinPage>(desk); }

}  // namespace bulkhead::menu
