#pragma once

#include <capnp/message.h>
#include <capnp/serialize.h>

#include <cstring>
#include <functional>

#include "host/supervisor/answer.h"
#include "ipc/rpc/game.capnp.h"

namespace bulkhead::testing {

using AnswerWords = std::vector<std::uint64_t>;

// An answer as a game process would send it.
inline AnswerWords answer(const std::function<void(rpc::Answer::Builder)>& fill) {
  capnp::MallocMessageBuilder message;
  fill(message.initRoot<rpc::Answer>());
  const auto flat = capnp::messageToFlatArray(message);
  AnswerWords words(flat.size());
  std::memcpy(words.data(), flat.begin(), flat.asBytes().size());
  return words;
}

inline AnswerWords one_effect(const std::function<void(rpc::Effect::Builder)>& fill) {
  return answer([&](rpc::Answer::Builder out) { fill(out.initCompleted().initEffects(1)[0]); });
}

}  // namespace bulkhead::testing
