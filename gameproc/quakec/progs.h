// A compiled QuakeC program, in version 6 of the format:
//
//   4 bytes each  the version, a checksum of the system's definitions, then a place and a count for each of
//                 statements, globals' definitions, fields' definitions, functions, strings and globals, and
//                 the cells in an entity
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "gameproc/quakec/cell.h"
#include "shared/base/bytes.h"

namespace bulkhead::quakec {

// The letters are the operands' types: float, vector, string, entity, field and function.
enum class Op : std::uint16_t {
  // clang-format off
  kDone,
  kMulF, kMulV, kMulFV, kMulVF, kDivF, kAddF, kAddV, kSubF, kSubV,
  kEqF, kEqV, kEqS, kEqE, kEqFunction, kNeF, kNeV, kNeS, kNeE, kNeFunction, kLe, kGe, kLt, kGt,
  kLoadF, kLoadV, kLoadS, kLoadE, kLoadField, kLoadFunction, kAddress,
  kStoreF, kStoreV, kStoreS, kStoreE, kStoreField, kStoreFunction,
  kStorePF, kStorePV, kStorePS, kStorePE, kStorePField, kStorePFunction,
  kReturn, kNotF, kNotV, kNotS, kNotE, kNotFunction, kIf, kIfNot,
  kCall0, kCall1, kCall2, kCall3, kCall4, kCall5, kCall6, kCall7, kCall8,
  kState, kGoto, kAnd, kOr, kBitAnd, kBitOr,
  // Stands for any other, whose number is then in `a`. For arrays, fteqcc writes some that only its own engine reaches.
  kUnknown,
  // clang-format on
};

// The operands are globals, but for a jump's distance.
struct Statement {
  Op op;
  std::uint16_t a, b, c;
};

enum class Type : std::uint16_t { kVoid, kString, kFloat, kVector, kEntity, kField, kFunction };

constexpr Cell cells_of(Type type) { return type == Type::kVector ? 3 : 1; }

struct Function {
  std::int32_t first_statement;   // For a builtin, minus its number.
  Cell first_local, local_count;  // The arguments are copied to the first of them.
  std::uint32_t unused;
  Cell name, file;
  std::int32_t argument_count;
  std::array<std::uint8_t, kMostArguments> argument_cells;

  bool is_builtin() const { return first_statement <= 0; }
};

// Whatever the file held, every operand is a global with two more after it, every jump lands on a statement,
// no statement runs off the end, and every name and every function's locals are in range. What a program
// computes is for the Interpreter to check.
struct Progs {
  static constexpr Cell kMostFieldCells = 2048;

  struct Definition {
    Type type;
    Cell offset;
  };
  using Definitions = std::map<std::string, Definition, std::less<>>;

  // The error does not name the file.
  static Result<Progs> load(ByteView file);

  // 0 if there is none.
  Cell function_named(std::string_view name) const;

  std::vector<Statement> statements;
  std::vector<Function> functions;
  std::string strings;
  std::vector<Cell> globals;  // As they start.
  Cell field_cells = 0;
  Definitions named_globals, named_fields;  // The first of each name that is no function's local.
};

}  // namespace bulkhead::quakec
