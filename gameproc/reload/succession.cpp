#include "gameproc/reload/succession.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace bulkhead {
namespace {

struct Candidate {
  const Name* name;
  std::size_t index;
  std::string own;     // Its stem, and its function if it is a static of one.
  std::string before;  // The symbol before it, which is mostly the function that first uses it.

  std::string full() const { return std::string(name->symbol.source) + ' ' + own; }
};

std::vector<Candidate> candidates_in(const std::vector<Name>& names, bool with_functions) {
  std::vector<Candidate> list;
  list.reserve(names.size());
  for (const Name& name : names) {
    std::string own = name.stem();
    if (with_functions && name.variable != nullptr && !name.variable->function.empty())
      own += ' ' + name.variable->function;
    if (name.is_function()) own += '(';
    list.push_back({&name, list.size(), std::move(own), list.empty() ? "" : list.back().own});
  }
  return list;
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
    for (const Candidate& each : new_) left.insert(each.own);
    for (const Candidate& each : old_) pairs_[each.index].is_ambiguous = left.contains(each.own);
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
    return &segments_.emplace_back(Name{{"the library", "", 0, segment.size, ElfFile::Symbol::Kind::kData},
                                        segment.start,
                                        segment.use,
                                        nullptr});
  };
  for (std::size_t i = 0; i < from.segments().size(); i++)
    pairs.push_back({whole(from.segments()[i]), whole(to.segments().at(i))});
}

// A name with its file is nearly always enough. The further keys are for files of one name in two folders,
// for functions' statics without debug information, and for what has moved to another file.
void Succession::pair_names() {
  using List = std::vector<Candidate>;
  for (const Name& name : from.names()) pairs.push_back({&name});
  Matcher matcher(pairs, candidates_in(from.names(), has_types()), candidates_in(to.names(), has_types()));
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
  matcher.mark_ambiguous();
}

// Clang's sanitizer counts its guard bytes in a symbol's size.
const Shape* Succession::shape_of(const Pair& pair) {
  const auto type_of = [](const Name* name) -> const Type* {
    if (name == nullptr || name->variable == nullptr) return nullptr;
    const Type* type = name->variable->type;
    return type->size > 0 && type->size <= name->symbol.size ? type : nullptr;
  };
  const Type *old = type_of(pair.from), *next = type_of(pair.to);
  return old != nullptr && next != nullptr ? &shapes.of(*old, *next) : nullptr;
}

}  // namespace bulkhead
