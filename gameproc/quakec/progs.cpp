#include "gameproc/quakec/progs.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace bulkhead::quakec {
namespace {

constexpr std::uint32_t kVersion = 6, kFteVersion = 7;
constexpr std::size_t kMostGlobals = 1 << 16, kLongestName = 255;
constexpr std::uint16_t kSavedFlag = 1 << 15;  // In a definition's type.

struct Lump {
  std::uint32_t start, count;
};

struct Header {
  std::uint32_t version, checksum;
  Lump statements, global_definitions, field_definitions, functions, strings, globals;
  std::uint32_t field_cells;
};

struct StoredDefinition {
  std::uint16_t type, offset;
  Cell name;
};

static_assert(sizeof(Header) == 60 && sizeof(Statement) == 8 && sizeof(Function) == 36);

// Each check may rely on those before it.
class Loader {
 public:
  explicit Loader(ByteView file) : file_(file) {}

  Progs load() {
    read_header();
    read_lump(header_.statements, "statements", progs_.statements);
    read_lump(header_.functions, "functions", progs_.functions);
    read_lump(header_.strings, "strings", progs_.strings);
    read_lump(header_.globals, "globals", progs_.globals);
    if (progs_.strings.empty() || progs_.strings.front() != '\0')
      trap("its first string is not the empty one");
    progs_.globals.resize(std::max<std::size_t>(progs_.globals.size(), kReservedGlobals));
    progs_.field_cells = header_.field_cells;

    for (std::size_t i = 0; i < progs_.statements.size(); i++) check_statement(i);
    for (std::size_t i = 0; i < progs_.functions.size(); i++) check_function(i);
    progs_.named_globals = read_definitions(header_.global_definitions, "globals' names", find_locals());
    progs_.named_fields =
        read_definitions(header_.field_definitions, "fields' names", std::vector<bool>(progs_.field_cells));

    progs_.statements.push_back({Op::kDone, 0, 0, 0});
    progs_.globals.resize(progs_.globals.size() + 2);
    return std::move(progs_);
  }

 private:
  void read_header() {
    if (file_.size() < sizeof header_) trap("it is cut short, or is no compiled QuakeC");
    std::memcpy(&header_, file_.data(), sizeof header_);
    if (header_.version == kFteVersion)
      trap("it is in FTE's extended format; compile it with fteqcc -Tq1, and without int or pointers");
    if (header_.version != kVersion) trap("it is no compiled QuakeC of version {}", kVersion);
    if (header_.globals.count > kMostGlobals)
      trap("it has {} globals, and the limit is {}", header_.globals.count, kMostGlobals);
    if (header_.field_cells > Progs::kMostFieldCells)
      trap("its entities have {} fields, and the limit is {}", header_.field_cells, Progs::kMostFieldCells);
  }

  template <typename List>
  void read_lump(Lump lump, std::string_view what, List& list) const {
    const std::uint64_t bytes = std::uint64_t{lump.count} * sizeof list[0];
    if (lump.start + bytes > file_.size())
      trap("it is cut short or damaged: its {} lie beyond its end", what);
    list.resize(lump.count);
    std::copy_n(file_.data() + lump.start, bytes, reinterpret_cast<std::uint8_t*>(list.data()));
  }

  void check_statement(std::size_t index) {
    Statement& statement = progs_.statements[index];
    const auto check_global = [&](std::uint16_t global) {
      if (global >= progs_.globals.size())
        trap("statement {} uses global {}, but there are {}", index, global, progs_.globals.size());
    };
    const auto check_jump = [&](std::uint16_t distance) {
      if (index + static_cast<std::int16_t>(distance) >= progs_.statements.size())
        trap("statement {} jumps out of the program", index);
    };
    if (statement.op > Op::kBitOr)
      return void(statement = {Op::kUnknown, static_cast<std::uint16_t>(statement.op), 0, 0});
    (statement.op == Op::kGoto ? check_jump(statement.a) : check_global(statement.a));
    (statement.op == Op::kIf || statement.op == Op::kIfNot ? check_jump(statement.b)
                                                           : check_global(statement.b));
    check_global(statement.c);
  }

  void check_function(std::size_t index) {
    const Function& function = progs_.functions[index];
    if (function.name >= progs_.strings.size() || function.file >= progs_.strings.size())
      trap("the name of function {} is not among the strings", index);
    if (function.is_builtin()) return;
    if (std::cmp_greater_equal(function.first_statement, progs_.statements.size()))
      trap("function {} starts outside the program", index);
    // With `...`, the count is that of the others, negated, less one.
    const std::int32_t count =
        function.argument_count < 0 ? ~function.argument_count : function.argument_count;
    if (std::cmp_greater(count, kMostArguments)) trap("function {} has {} arguments", index, count);
    progs_.functions[index].argument_count = count;
    const auto arguments = std::span(function.argument_cells).first(count);
    const std::uint64_t cells =
        std::max(std::accumulate(arguments.begin(), arguments.end(), Cell{}), function.local_count);
    if (std::ranges::any_of(arguments, [](int size) { return size > 3; }) ||
        function.first_local + cells > progs_.globals.size())
      trap("the variables of function {} are not among the globals", index);
  }

  // By global. Functions may share theirs, so each range is not marked by itself.
  std::vector<bool> find_locals() const {
    std::vector<int> changes(progs_.globals.size() + 1);
    for (const Function& function : progs_.functions) {
      if (function.is_builtin()) continue;
      changes[function.first_local]++;
      changes[function.first_local + function.local_count]--;
    }
    std::partial_sum(changes.begin(), changes.end(), changes.begin());
    return {changes.begin(), changes.end() - 1};
  }

  // `is_local` has a place for each cell that there is.
  Progs::Definitions read_definitions(Lump lump, std::string_view what,
                                      const std::vector<bool>& is_local) const {
    std::vector<StoredDefinition> stored;
    read_lump(lump, what, stored);
    Progs::Definitions named;
    for (const StoredDefinition& each : stored) {
      if (each.name >= progs_.strings.size()) trap("one of its {} is not among the strings", what);
      const auto type = static_cast<Type>(each.type & ~kSavedFlag);
      const char* const name = &progs_.strings[each.name];
      // One that the compiler has left without storage cannot be in use.
      if (type != Type::kVoid && each.offset + cells_of(type) <= is_local.size() && !is_local[each.offset])
        named.try_emplace({name, strnlen(name, kLongestName)}, Progs::Definition{type, each.offset});
    }
    return named;
  }

  ByteView file_;
  Header header_{};
  Progs progs_;
};

}  // namespace

Result<Progs> Progs::load(ByteView file) {
  try {
    return Loader(file).load();
  } catch (const Trap& flaw) {
    return Error{flaw.what()};
  }
}

Cell Progs::function_named(std::string_view name) const {
  const auto found = std::ranges::find_if(functions, [&](const Function& function) {
    return !function.is_builtin() && strings.compare(function.name, name.size(), name) == 0 &&
           strings[function.name + name.size()] == '\0';
  });
  return found != functions.end() ? static_cast<Cell>(found - functions.begin()) : 0;
}

}  // namespace bulkhead::quakec
