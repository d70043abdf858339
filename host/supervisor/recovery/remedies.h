#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "host/supervisor/fault.h"

namespace bulkhead {

// Rungs 1 and 2: the ways to change a step that failed, until it completes or none is left.
class Remedies {
 public:
  enum class Verdict {
    kTryAgain,   // With inputs().
    kExhausted,  // The damage is older than this step.
    kHopeless,   // The step is of no use without what failed.
  };

  struct World {
    int max_clients, players;
    bool may_remove;  // Entities have not been removed too often.
  };

  Remedies(std::vector<Input> inputs, World world) : inputs_(std::move(inputs)), world_(world) {}

  // `fault` is from running inputs(), perhaps with others after them.
  Verdict answer(const Fault& fault);
  // Whether that one had another cause than those before it.
  bool cause_was_new() const { return cause_was_new_; }
  // In an older world no guess holds, and a frame that fails is not worth another.
  void start_from_older_world();

  std::vector<Input> inputs() const;
  // The next attempt only checks that a hang comes again, which need not take as long.
  bool only_confirms_hang() const { return confirming_hang_; }

  // Once an attempt has completed: the inputs that are held to have caused faults, and the entities that
  // went.
  std::vector<Input> culprits() const;
  std::vector<EntityId> removed() const;

 private:
  // The console's commands have no client.
  struct WithoutCommandsOf {
    std::optional<ClientSlot> sender;
  };
  using Guess = std::variant<input::RemoveEntity, WithoutCommandsOf>;

  Verdict drop(std::size_t index);
  Verdict guess(const Fault& fault);
  void make_guesses(const Fault& fault);
  bool is_left_out(const Input& input) const;
  std::vector<input::RemoveEntity> removals() const;

  std::vector<Input> inputs_, dropped_;
  World world_;
  std::map<ClientSlot, int> faults_, faulty_moves_;
  bool cause_was_new_ = false, confirming_hang_ = false, may_guess_ = true;

  int unexplained_ = 0;           // Faults that no single input caused.
  std::optional<Fault> studied_;  // The one that the guesses are about.
  std::deque<Guess> guesses_;     // The first is being tried.
  std::vector<input::RemoveEntity> confirmed_;
};

// Removes what a client sent after its ClientBegin was left out, up to the next connection in its slot.
void drop_inputs_of(ClientSlot slot, std::vector<Input>& inputs, std::size_t from = 0);

}  // namespace bulkhead
