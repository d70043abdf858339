// Answers as a game process would send them. Its edicts are plain Edicts, from kEdictPages on.
#pragma once

#include "host/supervisor/inputs.h"

namespace bulkhead::fuzz {

using AnswerWords = std::vector<std::uint64_t>;

AnswerWords words_of(ByteView bytes);

// With no effects but the replies that these inputs need, which all accept.
AnswerWords proper_answer(std::span<const Input> inputs, int edict_count);

// One with each kind of effect, for a step of one input, and one of each other kind of answer.
std::vector<Bytes> sample_answers();

}  // namespace bulkhead::fuzz
