#include "gameproc/reload/succession.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include "shared/base/text.h"

namespace bulkhead {
namespace {

struct Candidate {
  const Name* name;
  std::size_t index;
  std::string own;       // Its stem, and its function if it is a static of one.
  std::string before;    // The symbol before it, which is mostly the function that first uses it.
  std::string family{};  // What lambdas share that could be taken for each other.

  std::string full() const { return std::string(name->symbol.source) + ' ' + own; }
};

// GCC calls a function's static just by its name. Other symbols have the function in them.
std::string own_name(const Name& name, bool with_functions) {
  std::string own = name.stem();
  if (with_functions && name.variable != nullptr && !name.variable->function.empty() &&
      !own.starts_with("_Z") && own.find('.') == own.npos)
    own += ' ' + name.variable->function;
  return name.is_function() ? own + '(' : own;
}

std::vector<Candidate> candidates_in(const std::vector<const Name*>& names, bool with_functions) {
  std::vector<Candidate> list;
  list.reserve(names.size());
  for (const Name* name : names) {
    std::string own = own_name(*name, with_functions);
    for (std::size_t i = 1; name->is_part() && i < name->variable->path.size(); i++)
      own += " ." + name->variable->path[i];
    list.push_back({name, list.size(), std::move(own), list.empty() ? "" : list.back().own});
  }
  return list;
}

// A lambda is known only by its number, which shifts when one is added before it. So those of a function are
// paired in order, and only if there are as many as before.
void rename_lambdas(std::vector<Candidate>& list, const std::vector<std::string>& with_new_captures,
                    std::string_view side) {
  std::map<std::string, std::multimap<std::vector<int>, Candidate*>> groups;
  for (Candidate& each : list) {
    if (!each.own.starts_with("_Z") ||
        (each.own.find("Ul") == each.own.npos && each.own.find("$_") == each.own.npos))
      continue;
    std::string text = each.name->text();
    std::vector<int> numbers;
    for (std::size_t at = 1; at < text.size(); at++) {
      if (text[at - 1] != '#' && !std::string_view(text).substr(0, at).ends_with("$_")) continue;
      const std::size_t digits = text.find_first_not_of("0123456789", at) - at;
      numbers.push_back(parse_number<int>(text.substr(at, digits)).value_or(0));
      text.erase(at, digits);
    }
    if (!numbers.empty())
      groups[std::string(each.name->symbol.source) + ' ' + text].emplace(std::move(numbers), &each);
  }
  for (const auto& [text, group] : groups) {
    const bool captures_differ =
        text.find("std::_Function_") != text.npos &&
        std::ranges::any_of(with_new_captures, [&, &text = text](const std::string& function) {
          return text.find(function + "(") != text.npos || text.find(function + "::") != text.npos;
        });
    int rank = 0;
    for (const auto& [numbers, each] : group) {
      each->family = text;
      each->own = fmt::format("{} {} of {}{}", text, rank++, group.size(), captures_differ ? side : "");
    }
  }
}

// "fire::count" for the static of fire(int), or for its guard. Empty for any other symbol.
std::string without_parameters(const Name& name) {
  if (name.is_function() || !(name.symbol.name.starts_with("_ZZ") || name.symbol.name.starts_with("_ZGVZ")))
    return "";
  const std::string text = name.text();
  return text.find('(') != text.npos && text.find('#') == text.npos
             ? text.substr(0, text.find('(')) + text.substr(text.rfind(')') + 1)
             : "";
}

// The part of a whole variable that `path` leads to in another build, and its offset.
std::pair<const Type*, std::size_t> part_of(const Type* type, std::span<const std::string> path) {
  std::size_t offset = 0;
  for (const std::string& step : path) {
    const auto field = std::ranges::find(type->fields, step, &Type::Field::name);
    const std::size_t index = parse_number<std::size_t>(step).value_or(type->count);
    if (field == type->fields.end() && index >= type->count) return {};
    offset += field != type->fields.end() ? field->offset : index * type->target->size;
    type = field != type->fields.end() ? field->type : type->target;
  }
  return {type, offset};
}

// Its file's name and folder, since the rest depends on where it was built.
std::string place_of(const Name& name) {
  if (name.variable == nullptr) return "";
  const std::string& unit = name.variable->unit;
  const std::size_t last = unit.rfind('/');
  return last == unit.npos || last == 0 ? unit : unit.substr(unit.rfind('/', last - 1) + 1);
}

class Matcher {
 public:
  Matcher(std::vector<Succession::Pair>& pairs, std::vector<Candidate> old, std::vector<Candidate> next)
      : pairs_(pairs), old_(std::move(old)), new_(std::move(next)) {}

  // Pairs those that alone have their key, on both sides. An empty key is none.
  template <typename Key>
  void pair_by(const Key& key_of) {
    struct Holders {
      Candidate *old = nullptr, *next = nullptr;
      int old_count = 0, new_count = 0;
    };
    std::unordered_map<std::string, Holders> by_key(old_.size());
    for (Candidate& each : old_) {
      Holders& holders = by_key[key_of(each, old_)];
      holders = {&each, nullptr, holders.old_count + 1, 0};
    }
    for (Candidate& each : new_) {
      Holders& holders = by_key[key_of(each, new_)];
      holders = {holders.old, &each, holders.old_count, holders.new_count + 1};
    }
    for (const auto& [key, holders] : by_key) {
      if (key.empty() || holders.old_count != 1 || holders.new_count != 1) continue;
      pairs_[holders.old->index].to = std::exchange(holders.next->name, nullptr);
      holders.old->name = nullptr;
    }
    for (auto* list : {&old_, &new_})
      std::erase_if(*list, [](const Candidate& each) { return each.name == nullptr; });
  }

  void mark_ambiguous() {
    std::unordered_set<std::string> left;
    for (const Candidate& each : new_) left.insert(each.family.empty() ? each.own : each.family);
    for (const Candidate& each : old_)
      pairs_[each.index].is_ambiguous = left.contains(each.family.empty() ? each.own : each.family);
  }

 private:
  std::vector<Succession::Pair>& pairs_;
  std::vector<Candidate> old_, new_;
};

}  // namespace

std::string title_of(const Image& image) { return image.path().empty() ? "the library" : image.path(); }

Result<std::unique_ptr<Succession>> Succession::make(Image& from, Image& to) {
  std::unique_ptr<Succession> made(new Succession(from, to));
  if (!from.names().empty() && !to.names().empty()) {
    made->pair_names();
  } else if (!from.file().text().empty() && from.file().text() == to.file().text()) {
    made->pair_segments();
  } else {
    return fail("the {} build of {} is stripped of its symbols; link it without -s",
                to.names().empty() ? "new" : "running", title_of(from));
  }
  return made;
}

void Succession::pair_segments() {
  const auto whole = [&](const Segment& segment) {
    return &made_names_.emplace_back(Name{{"the library", "", 0, segment.size, ElfFile::Symbol::Kind::kData},
                                          segment.start,
                                          segment.use,
                                          nullptr});
  };
  for (std::size_t i = 0; i < from.segments().size(); i++)
    pairs.push_back({whole(from.segments()[i]), whole(to.segments().at(i))});
}

// A variable that is whole here and in parts in the other build is taken apart likewise.
std::vector<const Name*> Succession::names_of(Image& image, Image& other) {
  const auto key_of = [](const Name& name) {
    return std::string(name.symbol.source) + ' ' + own_name(name, true);
  };
  std::multimap<std::string, const Name*> parts;
  for (const Name& name : other.names()) {
    if (name.is_part()) parts.emplace(key_of(name), &name);
  }
  std::vector<const Name*> names;
  for (const Name& name : image.names()) {
    auto [part, end] = parts.empty() || name.variable == nullptr || name.is_part()
                           ? std::pair(parts.end(), parts.end())
                           : parts.equal_range(key_of(name));
    if (part == end) names.push_back(&name);
    for (; part != end; ++part) {
      const std::vector<std::string>& path = part->second->variable->path;
      const auto [type, offset] = part_of(name.variable->type, std::span(path).subspan(1));
      if (type == nullptr) continue;
      Name& piece = made_names_.emplace_back(name);
      piece.start += offset;
      piece.symbol.size = type->size;
      piece.variable = &made_variables_.emplace_back(
          DebugTypes::Variable{type, name.variable->function, name.variable->unit, path});
      names.push_back(&piece);
    }
  }
  return names;
}

// A name with its file is nearly always enough. The further keys are for files of one name in two folders,
// for functions' statics without debug information, and for what has moved to another file.
void Succession::pair_names() {
  using List = std::vector<Candidate>;
  const std::vector<const Name*> old_names = names_of(from, to);
  for (const Name* name : old_names) pairs.push_back({name});
  List old = candidates_in(old_names, has_types()), next = candidates_in(names_of(to, from), has_types());
  std::vector<std::string> with_new_captures;
  for (const auto& [one, other] :
       {std::pair(&from.types(), &to.types()), std::pair(&to.types(), &from.types())}) {
    for (const auto& captures : one->captures()) {
      const auto same = other->captures().find(captures.first);
      if (has_types() && (same == other->captures().end() || *same != captures))
        with_new_captures.push_back(captures.first);
    }
  }
  rename_lambdas(old, with_new_captures, ", old");
  rename_lambdas(next, with_new_captures, ", new");

  Matcher matcher(pairs, std::move(old), std::move(next));
  matcher.pair_by([](const Candidate& each, const List&) { return each.full(); });
  matcher.pair_by([](const Candidate& each, const List&) {
    return each.name->variable != nullptr ? place_of(*each.name) + ' ' + each.own : "";
  });
  matcher.pair_by([](const Candidate& each, const List&) { return each.full() + ' ' + each.before; });
  matcher.pair_by([](const Candidate& each, const List& list) -> std::string {
    if (each.name->is_function() || each.name->symbol.source.empty()) return "";
    int before = 0, all = 0;
    for (const Candidate& other : list) {
      if (other.own != each.own || other.name->symbol.source != each.name->symbol.source) continue;
      if (other.name->symbol.name == each.name->symbol.name && &other != &each) return "";
      before += &other < &each ? 1 : 0;
      all++;
    }
    return fmt::format("{} {} of {}, {}", each.full(), before, all, each.name->symbol.size);
  });
  matcher.pair_by([](const Candidate& each, const List&) { return each.own; });
  matcher.pair_by([](const Candidate& each, const List&) { return without_parameters(*each.name); });
  matcher.mark_ambiguous();
}

// Clang's sanitizer counts its guard bytes in a symbol's size.
const Shape* Succession::shape_of(const Pair& pair) {
  const auto type_of = [](const Name* name) -> const Type* {
    if (name == nullptr || name->variable == nullptr || name->is_flag()) return nullptr;
    const Type* type = name->variable->type;
    return type->size > 0 && type->size <= name->symbol.size ? type : nullptr;
  };
  const Type *old = type_of(pair.from), *next = type_of(pair.to);
  return old != nullptr && next != nullptr ? &shapes.of(*old, *next) : nullptr;
}

}  // namespace bulkhead
