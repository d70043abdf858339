// Bytes from the game process arrive in pieces. The Channel frames them, and each message is checked as an
// answer.
#include "ipc/rpc/channel.h"

#include <capnp/rpc.capnp.h>
#include <capnp/serialize.h>
#include <kj/debug.h>
#include <sys/socket.h>
#include <unistd.h>

#include "host/supervisor/answer.h"
#include "ipc/rpc/game.capnp.h"
#include "shared/base/overloaded.h"
#include "shared/protocol/configstrings.h"
#include "shared/protocol/game_messages.h"
#include "tests/fuzz/rig/target.h"
#include "tests/fuzz/server_rig/answers.h"

namespace bulkhead::fuzz {
namespace {

constexpr Channel::Limits kLimits{.message_bytes = 2048, .messages = 2, .returns_only = true};

void expect_sendable(const Bytes& message) {
  Reader in(message);
  const Result<Bytes> again = take_game_message(in);
  expect(again && *again == message && in.at_end(), "a checked message does not pass the check unchanged");
}

void expect_sound(const Effect& effect) {
  expect(effect.input == 0, "an effect names an input that was not sent");
  std::visit(
      Overloaded{
          [](const effect::Messages& messages) { std::ranges::for_each(messages.list, expect_sendable); },
          [](const effect::Configstring& change) {
            std::ranges::for_each(configstring_messages(change.index, change.text), expect_sendable);
          },
          [](const auto&) {}},
      effect.what);
}

Bytes flat(capnp::MessageBuilder& message) {
  const kj::Array<capnp::word> words = capnp::messageToFlatArray(message);
  return {words.asBytes().begin(), words.asBytes().end()};
}

// As the host takes it out of its RPC message. Empty if that fails.
Bytes answer_in(capnp::rpc::Payload::Reader results) {
  capnp::MallocMessageBuilder copy;
  try {
    copy.setRoot(results.getContent().getAs<rpc::Game::StepResults>().getAnswer());
  } catch (const kj::Exception&) {
    return {};
  }
  return flat(copy);
}

Bytes as_return(const Bytes& answer) {
  const AnswerWords words = words_of(answer);
  capnp::FlatArrayMessageReader reader({reinterpret_cast<const capnp::word*>(words.data()), words.size()});
  capnp::MallocMessageBuilder message;
  auto results = message.initRoot<capnp::rpc::Message>().initReturn().initResults();
  results.initCapTable(1);
  results.getContent().initAs<rpc::Game::StepResults>().setAnswer(reader.getRoot<rpc::Answer>());
  return flat(message);
}

void check(capnp::rpc::Message::Reader message) {
  expect(message.isReturn(), "a message that is no return was delivered");
  if (!message.getReturn().isResults()) return;
  const Unchecked words(words_of(answer_in(message.getReturn().getResults())));
  for (const Input& input : {Input{input::RunFrame{}}, Input{input::ClientConnect{}, ClientSlot{}}}) {
    if (const Result<Answer> answer = check_answer(words, {&input, 1}))
      std::ranges::for_each(answer->effects, expect_sound);
  }
}

}  // namespace

// The first byte is the size of the pieces.
std::vector<Bytes> seeds() {
  std::vector<Bytes> all = sample_answers();
  for (Bytes& answer : all) {
    answer = as_return(answer);
    answer.insert(answer.begin(), 100);
  }
  return all;
}

void run(ByteView input) {
  kj::EventLoop loop;
  kj::WaitScope scope(loop);
  int ends[2];
  expect(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0, "there is no socket");
  kj::AutoCloseFd theirs(ends[1]);
  Channel channel(kj::AutoCloseFd(ends[0]), kLimits);

  Reader in(input);
  for (const std::size_t piece = in.byte() + 1; !in.at_end() && channel.open(); channel.receive()) {
    const ByteView bytes = in.bytes(std::min(piece, in.rest().size()));
    expect(write(theirs, bytes.data(), bytes.size()) > 0, "the socket cannot be written");
  }
  theirs = nullptr;
  channel.receive();

  for (std::size_t count = 1;; count++) {
    auto next = channel.tryReadMessage(nullptr, {.traversalLimitInWords = 4096}, nullptr).wait(scope);
    if (next == nullptr) break;
    expect(count <= kLimits.messages, "a message that was not asked for was delivered");
    check(KJ_ASSERT_NONNULL(next).reader->getRoot<capnp::rpc::Message>());
  }
}

}  // namespace bulkhead::fuzz
