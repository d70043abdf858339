#include "tricks.h"

#include <capnp/serialize.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <map>
#include <string>
#include <thread>

#include "ipc/launch/descriptors.h"
#include "ipc/memory/shared_region.h"
#include "ipc/rpc/limits.h"
#include "shared/abi/edict.h"

namespace bulkhead::testing {
namespace {

using capnp::rpc::Message;

constexpr int kEdicts = 300;

void send_bytes(ByteView bytes) { kj::FdOutputStream(kChannelDescriptor).write(bytes.data(), bytes.size()); }

Bytes flat(capnp::MessageBuilder& message) {
  const kj::Array<capnp::word> words = capnp::messageToFlatArray(message);
  return {words.asBytes().begin(), words.asBytes().end()};
}

template <typename Fill>
void send_other(const Fill& fill) {
  capnp::MallocMessageBuilder message;
  fill(message.initRoot<Message>());
  send(message);
}

// Most numbers are small, so that entities and the player are often in the map and in sight.
[[noreturn]] void scribble(Chance chance) {
  const Mapping region(kRegionDescriptor, 0, kEdictPages + kEdicts * sizeof(Edict), PROT_READ | PROT_WRITE);
  const auto spoil = [&](std::size_t start, std::size_t size) {
    reinterpret_cast<volatile std::int32_t*>(region.data() + start)[chance.below(size / 4)] =
        chance.one_in(4) ? chance.any<std::int32_t>() : chance.below(4) - 1;
  };
  for (;;) {
    spoil(0, sizeof(Board));
    spoil(offsetof(Board, players), sizeof(Board::Player));
    spoil(kEdictPages, kEdicts * sizeof(Edict));
  }
}

// In one message, as many as fit.
void hand_over_capabilities(Response& response, Chance&) {
  auto table = response.as_return().getResults().initCapTable(kMaxAnswerBytes / 17);
  for (std::uint32_t i = 0; i < table.size(); i++) table[i].setSenderHosted(i + 1);
}

void hand_over_descriptors(Response& response, Chance&) {
  std::array<int, 100> descriptors{};
  descriptors.fill(kRegionDescriptor);
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof descriptors)]{};
  Bytes bytes = flat(response.message);
  iovec payload{bytes.data(), bytes.size()};
  msghdr message{};
  message.msg_iov = &payload;
  message.msg_iovlen = 1;
  message.msg_control = control;
  message.msg_controllen = sizeof control;
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  *header = {CMSG_LEN(sizeof descriptors), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), descriptors.data(), sizeof descriptors);
  if (sendmsg(kChannelDescriptor, &message, 0) < 0) send_bytes(bytes);  // The sandbox is the first to refuse.
}

// The table of segments stays, or the host would mostly just wait for more.
void mangle(Response& response, Chance& chance) {
  Bytes bytes = flat(response.message);
  for (int i = 0; i < 3; i++) bytes[8 + chance.below(bytes.size() - 8)] = chance.below(256);
  send_bytes(bytes);
}

void flood_client(Response& response, Chance& chance) {
  for (rpc::Effect::Builder effect : response.completed().initEffects(kMaxEffects / 8)) {
    Bytes bytes = chance.bytes(16);
    bytes[0] = std::array{1, 2, 3, 4, 5, 9, 10, 12, 14, 15, 16, 20}[chance.below(12)];
    auto message = effect.initMessage();
    message.setBytes({bytes.data(), bytes.size()});
    message.initDelivery().initClients(1);
    message.getDelivery().setReliable(chance.one_in(100));
    if (bytes.end() != std::ranges::find(bytes, 7)) message.initBytes(0);  // 7 would be a proper kick.
  }
}

using Trick = void (*)(Response&, Chance&);

// After these, the response is sent.
const std::map<std::string_view, Trick> kPreludes = {
    {"twice", [](Response& response, Chance&) { send(response.message); }},
    {"call",
     [](Response&, Chance&) { send_other([](Message::Builder out) { out.initCall().initTarget(); }); }},
    {"bootstrap", [](Response&, Chance&) { send_other([](Message::Builder out) { out.initBootstrap(); }); }},
    {"capabilities", hand_over_capabilities},
    {"misdirected", [](Response& response, Chance&) { response.as_return().setAnswerId(99); }},
    {"exception",
     [](Response& response, Chance&) { response.as_return().initException().setReason("\x1b[2J"); }},
    {"effect", [](Response& response, Chance&) { response.completed().initEffects(1)[0].setInput(9999); }},
    {"effects", [](Response& response, Chance&) { response.completed().initEffects(kMaxEffects + 1); }},
    {"layout", [](Response& response, Chance&) { response.completed().getEdicts().setOffset(kRegionSize); }},
    {"messages", flood_client},
    {"prints", [](Response&, Chance&) { std::fputs(std::string(1 << 20, '\n').c_str(), stderr); }},
    {"scribble", [](Response&, Chance& chance) { std::thread(scribble, chance).detach(); }},
};

const std::map<std::string_view, Trick> kSubstitutes = {
    {"garbage", [](Response&, Chance& chance) { send_bytes(chance.bytes(4096)); }},
    {"oversized",
     [](Response&, Chance&) {
       send_bytes(Bytes{0, 0, 0, 0, 0, 0, 0, 1});
     }},
    {"flood", [](Response&, Chance&) { send_bytes(Bytes(8 << 20)); }},
    {"silence", [](Response&, Chance&) {}},
    {"half", [](Response& response, Chance&) { send_bytes(ByteView(flat(response.message)).first(20)); }},
    {"descriptors", hand_over_descriptors},
    {"mangle", mangle},
};

}  // namespace

Response::Response(std::uint32_t question) {
  auto out = message.initRoot<Message>().initReturn();
  out.setAnswerId(question);
  auto answer = out.initResults().getContent().initAs<rpc::Game::StepResults>().initAnswer();
  auto layout = answer.initCompleted().initEdicts();
  layout.setOffset(kEdictPages);
  layout.setStride(sizeof(Edict));
  layout.setCount(kEdicts);
  layout.setInuseOffset(offsetof(Edict, inuse));
  layout.setPlacementOffset(offsetof(Edict, placement));
  layout.setSvflagsOffset(offsetof(Edict, svflags));
}

rpc::Answer::Completed::Builder Response::completed() {
  return as_return().getResults().getContent().getAs<rpc::Game::StepResults>().getAnswer().getCompleted();
}

void send(capnp::MessageBuilder& message) { send_bytes(flat(message)); }

void play_trick(std::string_view name, Response& response, Chance& chance) {
  if (kSubstitutes.contains(name)) return kSubstitutes.at(name)(response, chance);
  kPreludes.at(name)(response, chance);
  send(response.message);
}

}  // namespace bulkhead::testing
