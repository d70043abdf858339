#include "gameproc/csqc/builtins.h"

namespace bulkhead::csqc {
namespace {

constexpr int kBuiltinNumbers = 512;

// Quake's that only a server has, from checkclient to multicast.
constexpr int kServerBuiltins[] = {17, 21, 23, 24, 44, 52, 53, 54, 55, 56,
                                   57, 58, 59, 68, 70, 77, 78, 79, 80, 82};

const std::array<const Builtin*, kBuiltinNumbers>& builtins_by_number() {
  static const auto kTable = [] {
    std::array<const Builtin*, kBuiltinNumbers> table{};
    for (const auto group :
         {scene_builtins, flat_builtins, maths_builtins, text_builtins, entity_builtins, world_builtins,
          walking_builtins, effect_builtins, console_builtins, match_builtins, prediction_builtins}) {
      for (const Builtin& builtin : group()) table.at(builtin.number) = &builtin;
    }
    return table;
  }();
  return kTable;
}

}  // namespace

std::string Call::texts(int first) const {
  std::string all;
  for (int index = first; index < count; index++) all += text(index);
  return all;
}

Cell Call::entity(int index) const {
  const Cell number = variables.argument(index).cell();
  variables.memory.entity(number);
  return number;
}

const Builtin& builtin_numbered(int number, std::string_view name) {
  const Builtin* const builtin =
      number >= 0 && number < kBuiltinNumbers ? builtins_by_number()[number] : nullptr;
  if (builtin != nullptr) return *builtin;
  trap("calls builtin #{}{}, which {}", number, name.empty() ? "" : fmt::format(" ({:.64})", name),
       std::ranges::count(kServerBuiltins, number) > 0 ? "only a server has" : "does not exist");
}

std::vector<const Builtin*> all_builtins() {
  std::vector<const Builtin*> all(builtins_by_number().begin(), builtins_by_number().end());
  std::erase(all, nullptr);
  return all;
}

}  // namespace bulkhead::csqc
