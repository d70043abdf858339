// The making, finding and placing of a module's entities.
#include <utility>

#include "gameproc/csqc/builtins.h"

namespace bulkhead::csqc {
namespace {

// The next after the first argument whose field, the second, passes the test.
template <typename Test>
void find_entity(Module& module, Call call, const Test& passes) {
  quakec::Memory& memory = call.variables.memory;
  const Cell field = call.variables.argument(1).cell();
  Cell entity = module.entities.after(call.entity(0));
  while (entity != 0 && !passes(memory.entities()[memory.address_of(entity, field, 1)]))
    entity = module.entities.after(entity);
  call.give_entity(entity);
}

void find_by_text(Module& module, Call call) {
  find_entity(module, call, [&](Cell cell) { return call.variables.memory.text(cell) == call.text(2); });
}

void find_by_number(Module& module, Call call) {
  find_entity(module, call, [&](Cell cell) { return quakec::number_in(cell) == call.number(2); });
}

void find_in_radius(Module& module, Call call) {
  Cell chain = 0;
  for (Cell entity = module.entities.after(0); entity != 0; entity = module.entities.after(entity)) {
    if (call.variables(entity, Field::kSolid).whole() != 0 &&
        length(call.variables.centre_of(entity) - call.vector(0)) <= call.number(1))
      call.variables(entity, Field::kChain).cell() = std::exchange(chain, entity);
  }
  call.give_entity(chain);
}

void set_origin(Module& module, Call call) {
  call.variables(call.entity(0), Field::kOrigin).set(call.vector(1));
  module.space.link(call.entity(0));
}

void resize(Module& module, Cell entity, const Bounds& box) {
  module.variables(entity, Field::kMins).set(box.mins);
  module.variables(entity, Field::kMaxs).set(box.maxs);
  module.space.link(entity);
}

// Only an inline model brings its bounds along.
void dress(Module& module, Cell entity, int index) {
  const std::string name(module.assets.model_name(index));
  module.variables(entity, Field::kModelIndex).set(index);
  module.variables(entity, Field::kModel).cell() = module.variables.memory.make_text(name);
  if (const std::optional<Bounds> box = module.space.bounds_of(name)) resize(module, entity, *box);
}

void precache_model(Module& module, Call call) { call.give(module.assets.model_index(call.text(0))); }

// The engine's fields, of those that are not 0.
std::string describe(Module& module, Cell entity) {
  std::string lines =
      fmt::format("entity {}{}\n", entity, module.entities.is_free(entity) ? ", which is free" : "");
  for (std::size_t index = 0; index < field_declarations().size(); index++) {
    const auto& [name, type] = field_declarations()[index];
    const Variable field = module.variables(entity, static_cast<Field>(index));
    if (type == quakec::Type::kVector ? field.vector() == Vec3() : field.cell() == 0) continue;
    const std::string value =
        type == quakec::Type::kVector
            ? fmt::format("'{} {} {}'", field.vector()[0], field.vector()[1], field.vector()[2])
        : type == quakec::Type::kFloat  ? fmt::format("{}", field.number())
        : type == quakec::Type::kString ? std::string(module.variables.memory.text(field.cell()))
                                        : fmt::format("#{}", field.cell());
    lines += fmt::format("  {:<12}{}\n", name, value);
  }
  return lines;
}

void describe_all(Module& module, Call) {
  for (Cell entity = module.entities.after(0); entity != 0; entity = module.entities.after(entity))
    module.report.print(describe(module, entity));
}

void fail_for_entity(Module& module, Call call) {
  const Cell self = call.variables[Global::kSelf].cell();
  module.report.print(
      fmt::format("objerror: {}\n{}{}", call.texts(0), module.program->stack(), describe(module, self)));
  if (self != 0) module.remove(self);
}

constexpr Builtin kEntityBuiltins[] = {
    {2, "setorigin", "-:ev", set_origin},
    {3, "setmodel", "-:es", [](Module& m, Call c) { dress(m, c.entity(0), m.assets.model_index(c.text(1))); },
     Builtin::kSlow},
    {4, "setsize", "-:evv",
     [](Module& m, Call c) {
       resize(m, c.entity(0), {c.vector(1), c.vector(2)});
     }},
    {11, "objerror", "-:s", fail_for_entity, Builtin::kSlow},
    {14, "spawn", "e:", [](Module& m, Call c) { c.give_entity(m.entities.spawn()); }, Builtin::kSlow},
    {15, "remove", "-:e", [](Module& m, Call c) { m.remove(c.entity(0)); }},
    {18, "find", "e:ens", find_by_text, Builtin::kSlow},
    {20, "precache_model", "f:s", precache_model, Builtin::kSlow},
    {22, "findradius", "e:vf", find_in_radius, Builtin::kSlow},
    {28, "coredump", "-:", describe_all, 1000 * Builtin::kSlow},
    {31, "eprint", "-:e", [](Module& m, Call c) { m.report.print(describe(m, c.entity(0))); },
     Builtin::kSlow},
    {47, "nextent", "e:e", [](Module& m, Call c) { c.give_entity(m.entities.after(c.entity(0))); }},
    {75, "precache_model2", "f:s", precache_model, Builtin::kSlow},
    {98, "findfloat", "e:enf", find_by_number, Builtin::kSlow},
    {333, "setmodelindex", "-:ef", [](Module& m, Call c) { dress(m, c.entity(0), c.whole(1)); }},
    {334, "modelnameforindex", "s:f",
     [](Module& m, Call c) { c.give_text(m.assets.model_name(c.whole(0))); }},
    {353, "wasfreed", "f:e",
     [](Module& m, Call c) {
       c.give(m.entities.is_free(c.count > 0 ? c.entity(0) : c.variables[Global::kSelf].cell()));
     }},
};

}  // namespace

Builtins entity_builtins() { return kEntityBuiltins; }

}  // namespace bulkhead::csqc
