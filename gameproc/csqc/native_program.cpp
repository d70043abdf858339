// A cgame.so. <bulkhead/cgame.h> is its side of the calls, and says how values are passed.
#include <dlfcn.h>

#include <csetjmp>
#include <cstdarg>

#include "gameproc/csqc/builtins.h"

namespace bulkhead::csqc {
namespace {

using Word = std::intptr_t;
using SystemCall = Word (*)(Word number, ...);
using DllEntry = void (*)(SystemCall);
using VmMain = Word (*)(int command, Word, Word, Word);

constexpr int kAttachCommand = 64, kCallCommand = 65;
constexpr int kReadTextCall = -1, kKeepTextCall = -2;
constexpr std::size_t kDeepestEntry = 64;

// By Entry, in the letters of a Builtin's signature.
constexpr std::string_view kEntryArguments[kEntries] = {"", "", "ff", "fff", "s", "f", "", "s", "s", "s"};

class NativeProgram final : public Program {
 public:
  NativeProgram(Variables cells, DllEntry dll_entry, VmMain vm_main)
      : Program(std::move(cells)), dll_entry_(dll_entry), vm_main_(vm_main) {}

  void attach(Module& module) override {
    module_ = &module;
    running = this;
    dll_entry_(system_call);
    quakec::Memory& memory = variables.memory;
    entries_ = run(kAttachCommand, {reinterpret_cast<Word>(memory.globals() + quakec::kReservedGlobals),
                                    reinterpret_cast<Word>(memory.entities()),
                                    static_cast<Word>(memory.field_cells() * sizeof(Cell))});
  }

  bool has(Entry entry) const override { return (entries_ >> static_cast<int>(entry) & 1) != 0; }

  void enter(Entry entry) override {
    std::array<Word, 3> arguments{};
    std::string text;
    const std::string_view letters = kEntryArguments[static_cast<int>(entry)];
    for (std::size_t i = 0; i < letters.size(); i++) {
      const Cell cell = variables.argument(static_cast<int>(i)).cell();
      if (letters[i] == 's') text = variables.memory.text(cell);
      arguments[i] = letters[i] == 's' ? reinterpret_cast<Word>(text.c_str()) : cell;
    }
    variables.result().set(run(static_cast<int>(entry), arguments) != 0);
  }

  void call(Cell function) override { run(kCallCommand, {static_cast<Word>(function)}); }

  std::string stack() const override {
    std::string lines;
    for (const int command : commands_) lines.insert(0, fmt::format("  in vmMain, command {}\n", command));
    return lines;
  }

 private:
  // A trap must not unwind through the module's frames, so it jumps over them, and is thrown again from here.
  Word run(int command, const std::array<Word, 3>& arguments) {
    if (commands_.size() == kDeepestEntry) trap("nests its calls too deeply");
    commands_.push_back(command);
    std::jmp_buf here;
    std::jmp_buf* const outer = way_out_;
    way_out_ = &here;
    if (setjmp(here) != 0) {
      way_out_ = outer;
      throw quakec::Trap(trapped_);
    }
    const Word result = vm_main_(command, arguments[0], arguments[1], arguments[2]);
    way_out_ = outer;
    commands_.pop_back();
    return result;
  }

  static Word system_call(Word number, ...) {
    if (running->way_out_ == nullptr) return 0;  // From dllEntry.
    std::va_list arguments;
    va_start(arguments, number);
    const std::optional<Word> result = running->answer_or_note_trap(static_cast<int>(number), arguments);
    va_end(arguments);
    if (!result) std::longjmp(*running->way_out_, 1);
    return *result;
  }

  std::optional<Word> answer_or_note_trap(int number, std::va_list& arguments) {
    try {
      return answer(number, arguments);
    } catch (const std::exception& failure) {
      trapped_ = failure.what();
      return std::nullopt;
    }
  }

  Word answer(int number, std::va_list& arguments) {
    const auto next = [&] { return va_arg(arguments, Word); };
    if (number == kReadTextCall) return lend(static_cast<Cell>(next()));
    if (number == kKeepTextCall) return keep(next());

    const Builtin& builtin = builtin_numbered(number, "");
    const std::string_view letters = builtin.arguments();
    for (std::size_t i = 0; i < letters.size(); i++)
      take(letters[i], next(), variables.argument(static_cast<int>(i)));
    auto* const vector = builtin.result() == 'v' ? reinterpret_cast<Vec3*>(next()) : nullptr;
    builtin.run(*module_, {variables, static_cast<int>(letters.size())});
    if (vector != nullptr) *vector = variables.result().vector();
    return builtin.result() == 's' ? lend(variables.result().cell()) : variables.result().cell();
  }

  void take(char letter, Word given, Variable argument) {
    if (letter == 'v') return argument.set(given != 0 ? *reinterpret_cast<const Vec3*>(given) : Vec3());
    argument.cell() = letter == 's' ? keep(given) : static_cast<Cell>(given);
  }

  Cell keep(Word text) {
    return text != 0 ? variables.memory.make_text(reinterpret_cast<const char*>(text)) : 0;
  }

  Word lend(Cell text) {
    std::string& copy = lent_[next_lent_++ % lent_.size()] = variables.memory.text(text);
    return reinterpret_cast<Word>(copy.c_str());
  }

  static inline NativeProgram* running = nullptr;  // The system call has no room for a context.

  DllEntry dll_entry_;
  VmMain vm_main_;
  Module* module_ = nullptr;
  Word entries_ = 0;
  std::vector<int> commands_;  // That vmMain is running.
  std::jmp_buf* way_out_ = nullptr;
  std::string trapped_;
  std::array<std::string, 16> lent_;
  std::size_t next_lent_ = 0;
};

}  // namespace

Result<std::unique_ptr<Program>> load_library(const std::string& path) {
  void* const library = dlopen(path.c_str(), RTLD_NOW);
  if (library == nullptr) {
    std::string_view cause = dlerror();
    if (cause.starts_with(path + ": ")) cause.remove_prefix(path.size() + 2);
    return Error{std::string(cause)};
  }
  const auto dll_entry = reinterpret_cast<DllEntry>(dlsym(library, "dllEntry"));
  const auto vm_main = reinterpret_cast<VmMain>(dlsym(library, "vmMain"));
  if (dll_entry == nullptr || vm_main == nullptr) return fail("it does not export both dllEntry and vmMain");

  quakec::Progs blank;
  blank.strings = std::string(1, '\0');
  blank.globals.resize(quakec::kReservedGlobals);
  return std::unique_ptr<Program>(std::make_unique<NativeProgram>(*Variables::of(blank), dll_entry, vm_main));
}

}  // namespace bulkhead::csqc
