#include "shared/console/command_buffer.h"

#include <algorithm>

#include "shared/console/tokens.h"

namespace bulkhead {

bool CommandBuffer::append(Script script) { return push_back(std::move(script), Origin::kAppended); }

bool CommandBuffer::push_back(Script script, Origin origin) {
  if (script.text.empty()) return true;
  if (bytes_ + script.text.size() > kCapacity) return false;
  bytes_ += script.text.size();
  scripts_.push_back({std::move(script), origin});
  return true;
}

bool CommandBuffer::append_text(std::string_view text, Rights rights) {
  Cursor* last = scripts_.empty() ? nullptr : &scripts_.back();
  if (last == nullptr || last->origin != Origin::kPieces || last->script.rights != rights ||
      last->script.text.ends_with('\n')) {
    return push_back({std::string(text), rights}, Origin::kPieces);
  }
  if (bytes_ + text.size() > kCapacity) return false;
  bytes_ += text.size();
  last->script.text += text;
  return true;
}

bool CommandBuffer::insert(Script script) {
  if (++insertions_ > kMaxInsertions || bytes_ + script.text.size() > kCapacity) {
    while (!scripts_.empty() && scripts_.front().origin == Origin::kInserted) drop_first();
    return false;
  }
  bytes_ += script.text.size();
  scripts_.push_front({std::move(script), Origin::kInserted});
  return true;
}

std::optional<Statement> CommandBuffer::next() {
  if (finished()) insertions_ = 0;
  if (scripts_.empty() || waiting() || !hold_.expired()) return std::nullopt;

  Cursor& cursor = scripts_.front();
  if (cursor.origin != Origin::kInserted) insertions_ = 0;
  const Script& script = cursor.script;
  const std::string_view rest = std::string_view(script.text).substr(cursor.at);
  const std::size_t length = script.single ? rest.size() : statement_length(rest);
  Statement statement{std::string(rest.substr(0, length)), script.rights,
                      script.file.empty() ? "" : fmt::format("{}:{}", script.file, cursor.line)};

  if (rest.substr(length).starts_with('\n')) cursor.line++;
  cursor.at += length + 1;
  if (cursor.at >= script.text.size()) drop_first();
  return statement;
}

CommandBuffer::Hold CommandBuffer::hold() {
  Hold hold = std::make_shared<const Audience>(audience_);
  hold_ = hold;
  return hold;
}

void CommandBuffer::frame_passed() {
  spent_ = std::max(spent_ - kAllowance, 0);
  if (frames_to_wait_ == 0) return;
  frames_to_wait_--;
  insertions_ = 0;
}

void CommandBuffer::clear() {
  while (!scripts_.empty()) drop_first();
  frames_to_wait_ = 0;
}

void CommandBuffer::drop_scripts_of(Rights author) {
  const auto is_theirs = [&](const Cursor& cursor) { return cursor.script.rights == author; };
  for (const Cursor& cursor : scripts_) bytes_ -= is_theirs(cursor) ? cursor.script.text.size() : 0;
  if (std::erase_if(scripts_, is_theirs) > 0) frames_to_wait_ = 0;
}

void CommandBuffer::drop_first() {
  bytes_ -= scripts_.front().script.text.size();
  scripts_.pop_front();
}

}  // namespace bulkhead
