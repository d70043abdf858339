#pragma once

#include "gameproc/csqc/module.h"

namespace bulkhead::csqc {

// Takes a client module through its turns: loads it in the first, and calls its entry points for what each
// tells.
class Turns {
 public:
  // About a tenth of a second.
  static constexpr std::int64_t kUsualStatements = 20'000'000;

  explicit Turns(std::int64_t statements_in_turn = kUsualStatements)
      : statements_in_turn_(statements_in_turn) {}

  // Good until the next. After one with an error, there must be no other.
  const Outcome& take(rpc::Turn::Reader turn);

 private:
  Status load(rpc::Turn::Start::Reader start);
  void run(rpc::Turn::Reader turn);
  void set_globals();
  // Whether it has that entry point.
  bool enter(Entry entry);
  bool enter_with_text(Entry entry, capnp::Text::Reader text);
  void update_entity(rpc::Turn::Entity::Reader sent);
  // Whether the module has taken it.
  bool deliver(rpc::Turn::Event::Reader event);
  bool deliver_input(int kind, float first, float second);

  std::int64_t statements_in_turn_;
  std::optional<Module> module_;
  Outcome refusal_;
};

}  // namespace bulkhead::csqc
