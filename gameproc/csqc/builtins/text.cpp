// Strings. One that is made lasts for as long as it is held, so none needs zoning.
#include "gameproc/csqc/builtins.h"
#include "shared/console/tokens.h"

namespace bulkhead::csqc {
namespace {

constexpr int kTextCost = 40;

void text_to_vector(Module&, Call call) {
  std::string text(call.text(0));
  std::ranges::replace(text, '\'', ' ');
  char* rest = text.data();
  Vec3 vector;
  for (float& along : vector.v) along = std::strtof(rest, &rest);
  call.give(vector);
}

void vector_to_text(Module&, Call call) {
  const Vec3 vector = call.vector(0);
  call.give_text(fmt::format("'{:5.1f} {:5.1f} {:5.1f}'", vector[0], vector[1], vector[2]));
}

// A negative start counts from the end, and a negative length leaves off one letter fewer than it says.
void substring(Module&, Call call) {
  const std::string_view text = call.text(0);
  const std::int64_t size = std::ssize(text), asked = call.whole(1), length = call.whole(2);
  const std::int64_t start = std::clamp<std::int64_t>(asked < 0 ? asked + size : asked, 0, size);
  call.give_text(
      text.substr(start, std::max<std::int64_t>(length < 0 ? size - start + length + 1 : length, 0)));
}

void find_in_text(Module&, Call call) {
  const std::size_t found = call.text(0).find(call.text(1), call.count > 2 ? std::max(call.whole(2), 0) : 0);
  call.give(found != std::string_view::npos ? static_cast<double>(found) : -1);
}

void letter_at(Module&, Call call) {
  const std::string_view text = call.text(0);
  const std::int64_t place = call.whole(1) < 0 ? call.whole(1) + std::ssize(text) : call.whole(1);
  call.give(place >= 0 && place < std::ssize(text) ? static_cast<std::uint8_t>(text[place]) : 0);
}

void text_of_letters(Module&, Call call) {
  std::string text;
  for (int index = 0; index < call.count; index++) text += static_cast<char>(call.whole(index));
  call.give_text(text);
}

void tokenize(Module& module, Call call) {
  std::string text(call.text(0));
  std::ranges::replace(text, '\n', ' ');
  module.tokens = split_words(text).list;
  call.give(static_cast<double>(module.tokens.size()));
}

void token_at(Module& module, Call call) {
  const int index = call.whole(0);
  call.give_text(index >= 0 && index < std::ssize(module.tokens) ? std::string_view(module.tokens[index])
                                                                 : "");
}

constexpr Builtin kTextBuiltins[] = {
    {26, "ftos", "s:f", [](Module&, Call c) { c.give_text(fmt::format("{}", c.number(0) + 0.F)); },
     kTextCost},
    {27, "vtos", "s:v", vector_to_text, kTextCost},
    {65, "etos", "s:e", [](Module&, Call c) { c.give_text(fmt::format("entity {}", c.entity(0))); },
     kTextCost},
    {81, "stof", "f:s", [](Module&, Call c) { c.give(std::strtof(c.texts(0).c_str(), nullptr)); }, kTextCost},
    {114, "strlen", "f:s", [](Module&, Call c) { c.give(static_cast<double>(c.text(0).size())); }},
    {115, "strcat", "s:ss", [](Module&, Call c) { c.give_text(c.texts(0)); }, kTextCost},
    {116, "substring", "s:sff", substring, kTextCost},
    {117, "stov", "v:s", text_to_vector, kTextCost},
    {118, "strzone", "s:s", [](Module&, Call c) { c.give_text(c.texts(0)); }, kTextCost},
    {119, "strunzone", "-:s", [](Module&, Call) {}},
    {221, "strstrofs", "f:ssf", find_in_text, kTextCost},
    {222, "str2chr", "f:sf", letter_at},
    {223, "chr2str", "s:f", text_of_letters, kTextCost},
    {441, "tokenize", "f:s", tokenize, Builtin::kSlow},
    {442, "argv", "s:f", token_at, kTextCost},
};

}  // namespace

Builtins text_builtins() { return kTextBuiltins; }

}  // namespace bulkhead::csqc
