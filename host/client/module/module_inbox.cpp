#include "host/client/module/module_inbox.h"

#include "shared/base/text.h"
#include "shared/console/tokens.h"

namespace bulkhead {
namespace {

// A Quake II server leads its clients from level to level with these, which cannot wait for a frame.
bool leads_the_client(std::string_view script) {
  constexpr std::string_view kLeaders[] = {"changing", "connect", "disconnect", "precache", "reconnect"};
  while (!script.empty()) {
    const std::size_t length = statement_length(script);
    if (std::ranges::count(kLeaders, to_lower(split_words(script.substr(0, length))[0])) > 0) return true;
    script.remove_prefix(std::min(length + 1, script.size()));
  }
  return false;
}

}  // namespace

bool ModuleInbox::keep(ModuleEvent event) {
  if (waiting_.size() >= kMostWaiting) return false;
  waiting_.push_back(std::move(event));
  return true;
}

bool ModuleInbox::offer(const ServerMessage& message) {
  using enum ModuleText::Kind;
  if (const auto* print = std::get_if<svc::Print>(&message))
    return listens(Entry::kParsePrint) && offer_print(*print);
  if (const auto* centre = std::get_if<svc::CenterPrint>(&message))
    return listens(Entry::kParseCenterPrint) && keep(ModuleText{kCenterPrint, std::string(centre->text)});
  const auto* stuffed = std::get_if<svc::StuffText>(&message);
  return stuffed != nullptr && listens(Entry::kParseStuffCommand) && !leads_the_client(stuffed->text) &&
         keep(ModuleText{kStuffed, std::string(stuffed->text)});
}

bool ModuleInbox::offer_print(const svc::Print& print) {
  if (waiting_.size() >= kMostWaiting) return false;
  line_.kind = print.level == PrintLevel::kChat ? ModuleText::Kind::kChat : ModuleText::Kind::kPrint;
  line_.letters += print.text;
  if (line_.letters.ends_with('\n') || line_.letters.size() >= Outcome::kLongestText)
    keep(ModuleText{line_.kind, std::exchange(line_.letters, {})});
  return true;
}

// It hears only of the release of a key whose press it heard of, and so nothing of what is typed at the
// console.
bool ModuleInbox::offer(const KeyEvent& key) {
  auto is_held = held_[static_cast<int>(key.key)];
  const bool is_kept = (key.down ? listens(Entry::kInputEvent) : is_held) && keep(key);
  is_held = key.down && is_kept;
  return is_kept;
}

bool ModuleInbox::offer(const MouseEvent& mouse) {
  return listens(Entry::kInputEvent) && keep(mouse) && takes_motion_;
}

std::span<const ModuleEvent> ModuleInbox::hand_over() { return in_turn_ = std::exchange(waiting_, {}); }

std::vector<ModuleText> ModuleInbox::settle(const std::vector<bool>& taken) {
  std::vector<ModuleText> texts;
  for (std::size_t i = 0; i < in_turn_.size(); i++) {
    const bool is_taken = i < taken.size() && taken[i];
    if (auto* text = std::get_if<ModuleText>(&in_turn_[i]); text != nullptr && !is_taken)
      texts.push_back(std::move(*text));
    if (const auto* key = std::get_if<KeyEvent>(&in_turn_[i]);
        key != nullptr && key->key != Key::kNone && !(is_taken && key->down))
      declined_keys_.push_back(*key);
    if (std::holds_alternative<MouseEvent>(in_turn_[i])) takes_motion_ = is_taken;
  }
  in_turn_.clear();
  return texts;
}

void ModuleInbox::give_up_on_keys() {
  for (ModuleEvent& event : in_turn_) {
    if (auto* key = std::get_if<KeyEvent>(&event); key != nullptr && key->key != Key::kNone)
      declined_keys_.push_back(std::exchange(*key, {Key::kNone}));
  }
}

std::vector<ModuleText> ModuleInbox::abandon() {
  entries_.reset();
  held_.reset();
  takes_motion_ = false;
  std::ranges::move(std::exchange(waiting_, {}), std::back_inserter(in_turn_));
  if (!line_.letters.empty()) in_turn_.emplace_back(ModuleText{line_.kind, std::exchange(line_.letters, {})});
  return settle({});
}

}  // namespace bulkhead
