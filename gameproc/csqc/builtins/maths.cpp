// Numbers, vectors and angles.
#include "gameproc/csqc/builtins.h"
#include "shared/math/angles.h"

namespace bulkhead::csqc {
namespace {

float random_share(Module& module) { return static_cast<float>(module.random() >> 8) / (1 << 24); }

void random_vector(Module& module, Call call) {
  Vec3 vector;
  do {
    for (float& along : vector.v) along = 2 * random_share(module) - 1;
  } while (dot(vector, vector) >= 1);
  call.give(vector);
}

void make_vectors(Module&, Call call) {
  const Basis basis = Basis::of(call.vector(0));
  call.variables[Global::kForward].set(basis.forward);
  call.variables[Global::kRight].set(basis.right);
  call.variables[Global::kUp].set(basis.up);
}

// Looking down is positive, as for makevectors and for Quake II's models.
void vector_to_angles(Module&, Call call) {
  const Vec3 vector = call.vector(0);
  call.give({pitch_of(vector), yaw_of(vector), 0});
}

template <typename Better>
void choose(Module&, Call call) {
  float best = call.number(0);
  for (int index = 1; index < call.count; index++) best = std::min(best, call.number(index), Better());
  call.give(best);
}

constexpr Builtin kMathsBuiltins[] = {
    {1, "makevectors", "-:v", make_vectors},
    {7, "random", "f:", [](Module& m, Call c) { c.give(random_share(m)); }},
    {9, "normalize", "v:v", [](Module&, Call c) { c.give(normalized(c.vector(0))); }},
    {12, "vlen", "f:v", [](Module&, Call c) { c.give(length(c.vector(0))); }},
    {13, "vectoyaw", "f:v", [](Module&, Call c) { c.give(yaw_of(c.vector(0))); }},
    {36, "rint", "f:f", [](Module&, Call c) { c.give(std::round(c.number(0))); }},
    {37, "floor", "f:f", [](Module&, Call c) { c.give(std::floor(c.number(0))); }},
    {38, "ceil", "f:f", [](Module&, Call c) { c.give(std::ceil(c.number(0))); }},
    {43, "fabs", "f:f", [](Module&, Call c) { c.give(std::abs(c.number(0))); }},
    {51, "vectoangles", "v:v", vector_to_angles},
    {60, "sin", "f:f", [](Module&, Call c) { c.give(std::sin(c.number(0))); }},
    {61, "cos", "f:f", [](Module&, Call c) { c.give(std::cos(c.number(0))); }},
    {62, "sqrt", "f:f", [](Module&, Call c) { c.give(std::sqrt(c.number(0))); }},
    {91, "randomvec", "v:", random_vector},
    {94, "min", "f:ff", choose<std::less<>>},
    {95, "max", "f:ff", choose<std::greater<>>},
    {96, "bound", "f:fff",
     [](Module&, Call c) { c.give(std::max(c.number(0), std::min(c.number(1), c.number(2)))); }},
    {97, "pow", "f:ff", [](Module&, Call c) { c.give(std::pow(c.number(0), c.number(1))); }},
    {471, "asin", "f:f", [](Module&, Call c) { c.give(std::asin(c.number(0))); }},
    {472, "acos", "f:f", [](Module&, Call c) { c.give(std::acos(c.number(0))); }},
    {473, "atan", "f:f", [](Module&, Call c) { c.give(std::atan(c.number(0))); }},
    {474, "atan2", "f:ff", [](Module&, Call c) { c.give(std::atan2(c.number(0), c.number(1))); }},
    {475, "tan", "f:f", [](Module&, Call c) { c.give(std::tan(c.number(0))); }},
};

}  // namespace

Builtins maths_builtins() { return kMathsBuiltins; }

}  // namespace bulkhead::csqc
