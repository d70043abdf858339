#include "gameproc/csqc/builtins.h"
#include "gameproc/quakec/interpreter.h"

namespace bulkhead::csqc {
namespace {

// By Entry. The specification has two names for some.
constexpr std::array<std::string_view, 2> kEntryNames[kEntries] = {{"CSQC_Init"},
                                                                   {"CSQC_Shutdown"},
                                                                   {"CSQC_UpdateView", "CSQC_Draw"},
                                                                   {"CSQC_InputEvent"},
                                                                   {"CSQC_ConsoleCommand"},
                                                                   {"CSQC_Ent_Update"},
                                                                   {"CSQC_Remove", "CSQC_Ent_Remove"},
                                                                   {"CSQC_Parse_StuffCmd"},
                                                                   {"CSQC_Parse_CenterPrint"},
                                                                   {"CSQC_Parse_Print"}};

class BytecodeProgram final : public Program, private quakec::Interpreter::Engine {
 public:
  BytecodeProgram(quakec::Progs progs, Variables cells, std::int64_t statements_in_turn)
      : Program(std::move(cells)), progs_(std::move(progs)), statements_in_turn_(statements_in_turn) {
    for (std::size_t entry = 0; entry < kEntries; entry++) {
      for (const std::string_view name : kEntryNames[entry]) {
        if (entries_[entry] == 0 && !name.empty()) entries_[entry] = progs_.function_named(name);
      }
    }
  }

  void attach(Module& module) override { module_ = &module; }
  void begin_turn() override { interpreter_.allow(statements_in_turn_); }
  bool has(Entry entry) const override { return entries_[static_cast<int>(entry)] != 0; }
  void enter(Entry entry) override { call(entries_[static_cast<int>(entry)]); }
  void call(Cell function) override { interpreter_.call(function); }
  void set_tracing(bool on) override { interpreter_.set_tracing(on); }
  std::string stack() const override { return interpreter_.stack(); }

 private:
  void call_builtin(int number, int argument_count, std::string_view name) override {
    const Builtin& builtin = builtin_numbered(number, name);
    builtin.run(*module_, {variables, argument_count});
    interpreter_.charge(builtin.cost);
  }

  void set_state(Cell frame, Cell next) override {
    constexpr float kFrameLength = 0.1F;
    const Cell self = variables[Global::kSelf].cell();
    variables(self, Field::kFrame).cell() = frame;
    variables(self, Field::kThink).cell() = next;
    variables(self, Field::kNextThink).set(variables[Global::kTime].number() + kFrameLength);
  }

  void note_call(std::string_view function, std::size_t depth) override {
    module_->report.print(fmt::format("{:{}}{:.64}\n", "", 2 * depth + 2, function));
  }

  quakec::Progs progs_;
  std::int64_t statements_in_turn_;
  quakec::Interpreter interpreter_{progs_, variables.memory, *this};
  std::array<Cell, kEntries> entries_{};
  Module* module_ = nullptr;
};

}  // namespace

Result<std::unique_ptr<Program>> load_bytecode(ByteView file, std::int64_t statements_in_turn) {
  Result<quakec::Progs> progs = quakec::Progs::load(file);
  Result<Variables> variables = progs ? Variables::of(*progs) : progs.error();
  if (!variables) return variables.error();
  return std::unique_ptr<Program>(
      std::make_unique<BytecodeProgram>(std::move(*progs), std::move(*variables), statements_in_turn));
}

}  // namespace bulkhead::csqc
