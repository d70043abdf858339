#include "gameproc/quakec/interpreter.h"

#include <algorithm>
#include <utility>

#include "shared/math/truncate.h"

namespace bulkhead::quakec {
namespace {

constexpr std::size_t kFramesShown = 16;

Cell truth(bool value) { return cell_of(value ? 1 : 0); }

// The two may overlap.
void copy_vector(Cell* to, const Cell* from) {
  const std::array cells{from[0], from[1], from[2]};
  std::ranges::copy(cells, to);
}

}  // namespace

void Interpreter::call(Cell function) {
  // A builtin can call another without any frame between them.
  if (++builtins_calling_ > kDeepestCall) trap("nests its calls too deeply");
  const Statement* at = enter(function, 0);
  builtins_calling_--;
  if (at == nullptr) return;
  try {
    run(at);
  } catch (const Trap&) {
    if (frames_.back().at == nullptr) frames_.back().at = at;
    throw;
  }
}

const Statement* Interpreter::enter(Cell function, int argument_count) {
  if (function == 0) trap("calls a function that is null");
  if (function >= progs_.functions.size()) trap("calls something that is no function");
  const Function& callee = progs_.functions[function];
  if (is_tracing_) engine_.note_call(memory_.text(callee.name), frames_.size());
  if (callee.is_builtin()) {
    engine_.call_builtin(-std::max(callee.first_statement, -0x7fffffff), argument_count,
                         memory_.text(callee.name));
    return nullptr;
  }

  std::vector<Cell>& saved = memory_.saved_locals;
  if (frames_.size() == kDeepestCall || saved.size() + callee.local_count > kMostSavedLocals)
    trap("nests its calls too deeply");
  Cell* const globals = memory_.globals();
  Cell* local = globals + callee.first_local;
  saved.insert(saved.end(), local, local + callee.local_count);
  left_ -= callee.local_count / 16;
  for (int i = 0; i < callee.argument_count; i++) {
    for (int cell = 0; cell < callee.argument_cells[i]; cell++)
      *local++ = globals[kFirstArgument + 3 * i + cell];
  }
  frames_.push_back({&callee, nullptr});
  return &progs_.statements[callee.first_statement];
}

void Interpreter::leave() {
  const Function& function = *frames_.back().function;
  std::vector<Cell>& saved = memory_.saved_locals;
  const auto first = saved.end() - function.local_count;
  std::copy(first, saved.end(), memory_.globals() + function.first_local);
  saved.erase(first, saved.end());
  frames_.pop_back();
}

// Until the function that has just been entered returns.
void Interpreter::run(const Statement*& at) {
  const std::size_t depth = frames_.size();
  Cell* const globals = memory_.globals();
  for (const Statement* next = at;;) {
    at = next++;
    if (--left_ < 0) trap("runs away: it takes more than {} statements for one frame", allowed_);
    const auto a = [&] { return globals + at->a; };
    const auto b = [&] { return globals + at->b; };
    Cell* const c = globals + at->c;
    const auto fa = [&] { return number_in(*a()); };
    const auto fb = [&] { return number_in(*b()); };
    const auto jump = [&](std::uint16_t distance) { next = at + static_cast<std::int16_t>(distance); };

    // clang-format off
    switch (at->op) {
      case Op::kMulF: *c = cell_of(fa() * fb()); break;
      case Op::kMulV: *c = cell_of(dot(vector_in(a()), vector_in(b()))); break;
      case Op::kMulFV: store(c, vector_in(b()) * fa()); break;
      case Op::kMulVF: store(c, vector_in(a()) * fb()); break;
      case Op::kDivF: *c = cell_of(fa() / fb()); break;
      case Op::kAddF: *c = cell_of(fa() + fb()); break;
      case Op::kAddV: store(c, vector_in(a()) + vector_in(b())); break;
      case Op::kSubF: *c = cell_of(fa() - fb()); break;
      case Op::kSubV: store(c, vector_in(a()) - vector_in(b())); break;
      case Op::kBitAnd: *c = cell_of(static_cast<float>(truncate_to_int(fa()) & truncate_to_int(fb()))); break;
      case Op::kBitOr: *c = cell_of(static_cast<float>(truncate_to_int(fa()) | truncate_to_int(fb()))); break;

      case Op::kEqF: *c = truth(fa() == fb()); break;
      case Op::kNeF: *c = truth(fa() != fb()); break;
      case Op::kEqV: *c = truth(vector_in(a()) == vector_in(b())); break;
      case Op::kNeV: *c = truth(vector_in(a()) != vector_in(b())); break;
      case Op::kEqS: *c = truth(memory_.text(*a()) == memory_.text(*b())); break;
      case Op::kNeS: *c = truth(memory_.text(*a()) != memory_.text(*b())); break;
      case Op::kEqE: case Op::kEqFunction: *c = truth(*a() == *b()); break;
      case Op::kNeE: case Op::kNeFunction: *c = truth(*a() != *b()); break;
      case Op::kLe: *c = truth(fa() <= fb()); break;
      case Op::kGe: *c = truth(fa() >= fb()); break;
      case Op::kLt: *c = truth(fa() < fb()); break;
      case Op::kGt: *c = truth(fa() > fb()); break;
      case Op::kAnd: *c = truth(is_true(*a()) && is_true(*b())); break;
      case Op::kOr: *c = truth(is_true(*a()) || is_true(*b())); break;
      case Op::kNotF: case Op::kNotE: case Op::kNotFunction: *c = truth(!is_true(*a())); break;
      case Op::kNotV: *c = truth(vector_in(a()) == Vec3()); break;
      case Op::kNotS: *c = truth(memory_.text(*a()).empty()); break;

      case Op::kLoadF: case Op::kLoadS: case Op::kLoadE: case Op::kLoadField: case Op::kLoadFunction:
        *c = memory_.entities()[memory_.address_of(*a(), *b(), 1)]; break;
      case Op::kLoadV: copy_vector(c, memory_.entities() + memory_.address_of(*a(), *b(), 3)); break;
      case Op::kAddress: *c = memory_.address_of(*a(), *b(), 1); break;
      case Op::kStoreF: case Op::kStoreS: case Op::kStoreE: case Op::kStoreField: case Op::kStoreFunction:
        *b() = *a(); break;
      case Op::kStoreV: copy_vector(b(), a()); break;
      case Op::kStorePF: case Op::kStorePS: case Op::kStorePE: case Op::kStorePField: case Op::kStorePFunction:
        *memory_.at(*b(), 1) = *a(); break;
      case Op::kStorePV: copy_vector(memory_.at(*b(), 3), a()); break;
      case Op::kUnknown: trap("uses operation {}, which version 6 lacks; compile it with fteqcc -Tq1", at->a);
      case Op::kState: engine_.set_state(*a(), *b()); break;

      case Op::kIf: if (is_true(*a())) jump(at->b); break;
      case Op::kIfNot: if (!is_true(*a())) jump(at->b); break;
      case Op::kGoto: jump(at->a); break;

      case Op::kCall0: case Op::kCall1: case Op::kCall2: case Op::kCall3: case Op::kCall4:
      case Op::kCall5: case Op::kCall6: case Op::kCall7: case Op::kCall8: {
        const std::size_t caller = frames_.size() - 1;
        frames_[caller].at = at;
        const Statement* const first = enter(*a(), static_cast<int>(at->op) - static_cast<int>(Op::kCall0));
        first != nullptr ? void(next = first) : void(frames_[caller].at = nullptr);
        break;
      }
      case Op::kDone: case Op::kReturn:
        copy_vector(globals + kReturn, a());
        leave();
        if (frames_.size() < depth) return;
        next = std::exchange(frames_.back().at, nullptr) + 1;
        break;
    }
    // clang-format on
  }
}

std::string Interpreter::stack() const {
  std::string lines;
  for (std::size_t i = 0; i < std::min(frames_.size(), kFramesShown); i++) {
    const auto& [function, at] = frames_[frames_.size() - 1 - i];
    const std::string_view file = memory_.text(function->file);
    lines += fmt::format("  in {:.64}", memory_.text(function->name));
    if (!file.empty()) lines += fmt::format(" ({:.64})", file.substr(file.rfind('/') + 1));
    if (at != nullptr) lines += fmt::format(", statement {}", at - progs_.statements.data());
    lines += '\n';
  }
  if (frames_.size() > kFramesShown) lines += fmt::format("  and {} more\n", frames_.size() - kFramesShown);
  return lines;
}

}  // namespace bulkhead::quakec
