#include "tests/fuzz/server_rig/answers.h"

#include <capnp/message.h>
#include <capnp/serialize.h>

#include <cstddef>

#include "ipc/memory/shared_region.h"
#include "ipc/rpc/convert.h"
#include "shared/abi/edict.h"
#include "shared/protocol/server_messages.h"

namespace bulkhead::fuzz {
namespace {

using Out = rpc::Effect::Builder;

template <typename Fill>
Bytes answer(const Fill& fill) {
  capnp::MallocMessageBuilder message;
  fill(message.initRoot<rpc::Answer>());
  const kj::Array<capnp::word> flat = capnp::messageToFlatArray(message);
  return {flat.asBytes().begin(), flat.asBytes().end()};
}

capnp::List<rpc::Effect>::Builder complete(rpc::Answer::Builder out, std::size_t effects, int edict_count) {
  auto completed = out.initCompleted();
  auto layout = completed.initEdicts();
  layout.setOffset(kEdictPages);
  layout.setStride(sizeof(Edict));
  layout.setCount(edict_count);
  layout.setInuseOffset(offsetof(Edict, inuse));
  layout.setPlacementOffset(offsetof(Edict, placement));
  layout.setSvflagsOffset(offsetof(Edict, svflags));
  return completed.initEffects(effects);
}

void to_both(rpc::Effect::Delivery::Builder out, bool reliable) {
  out.initClients(2)[1] = 1;
  out.setReliable(reliable);
}

void set_messages(Out out, bool reliable) {
  Writer bytes;
  bytes.bytes(print_message(PrintLevel::kChat, "hello\n"));
  bytes.bytes(stuff_text_message("play a.wav; set x $y\n"));
  bytes.bytes(configstring_messages(5, "xv 0").front());
  write_sound(bytes, {.index = 1, .entity = EntityId{1}, .positioned = true});
  bytes.put(ServerOp::kTempEntity);
  bytes.bytes(Bytes(8));
  to_both(out.initMessage().initDelivery(), reliable);
  out.getMessage().setBytes({bytes.view().data(), bytes.size()});
}

void set_reply(Out out, const std::string& userinfo) {
  out.initReply().setAccepted(true);
  out.getReply().setUserinfo(to_rpc(userinfo));
}

void set_reloaded(Out out) { out.initReloaded().initChangedTypes(1).set(0, "edict_s (+armor)"); }

void set_custom(Out out) {
  auto custom = out.initCustom();
  custom.setViewing(1);
  auto entities = custom.initEntities(2);
  entities[0].setNumber(3);
  entities[0].initShown(4);
  entities[1].setNumber(2);
  entities[1].setHidden();
  to_rpc({{kMaxStats, 7}}, custom.initValues(1));
}

constexpr void (*kEffects[])(Out) = {
    [](Out out) { out.setConsolePrint("to the console\n"); },
    [](Out out) { out.initBroadcastPrint().setText("to all\n"); },
    [](Out out) { out.initClientPrint().setText("to one\n"); },
    [](Out out) { out.initCenterPrint().setText("in the middle"); },
    [](Out out) { to_both(out.initSound().initDelivery(), false); },
    [](Out out) { set_messages(out, false); },
    [](Out out) { set_messages(out, true); },
    [](Out out) { out.initConfigstring().setText("a title"); },
    [](Out out) {
      to_rpc({"hostname", "mine", std::nullopt, kCvarServerinfo}, out.initCvar());
    },
    [](Out out) { out.setCommand("set x $rcon_password s; exec some; status; kick 1; sv a; gamemap one\n"); },
    [](Out out) { out.setCommand("alias a \"say $rcon_password; wait\"; a; cvarlist rcon; map one\n"); },
    [](Out out) { out.initAreaPortal().setOpen(true); },
    set_reloaded,
    set_custom,
    [](Out out) { set_reply(out, R"(\name\other\rate\2000)"); },
};

const std::string* userinfo_of(const Input& input) {
  if (const auto* connect = std::get_if<input::ClientConnect>(&input.call)) return &connect->userinfo;
  const auto* change = std::get_if<input::ClientUserinfoChanged>(&input.call);
  return change != nullptr ? &change->userinfo : nullptr;
}

}  // namespace

AnswerWords words_of(ByteView bytes) {
  AnswerWords words(bytes.size() / sizeof(std::uint64_t));
  std::copy_n(bytes.data(), words.size() * sizeof(std::uint64_t),
              reinterpret_cast<std::uint8_t*>(words.data()));
  return words;
}

AnswerWords proper_answer(std::span<const Input> inputs, int edict_count) {
  return words_of(answer([&](rpc::Answer::Builder out) {
    const auto is_answered = [](const Input& input) {
      return userinfo_of(input) != nullptr || input.is<input::Reload>();
    };
    auto effects = complete(out, std::ranges::count_if(inputs, is_answered), edict_count);
    for (std::size_t i = 0, replies = 0; i < inputs.size(); i++) {
      if (!is_answered(inputs[i])) continue;
      Out effect = effects[replies++];
      const std::string* userinfo = userinfo_of(inputs[i]);
      userinfo != nullptr ? set_reply(effect, *userinfo) : set_reloaded(effect);
      effect.setInput(i);
    }
  }));
}

std::vector<Bytes> sample_answers() {
  std::vector<Bytes> answers{answer([](rpc::Answer::Builder out) { out.setError("an error"); }),
                             answer([](rpc::Answer::Builder out) { out.setRefusal("a refusal"); }),
                             answer([](rpc::Answer::Builder out) { out.setMisfit("a misfit"); })};
  for (const auto fill : kEffects)
    answers.push_back(answer([&](rpc::Answer::Builder out) { fill(complete(out, 1, 8)[0]); }));
  return answers;
}

}  // namespace bulkhead::fuzz
