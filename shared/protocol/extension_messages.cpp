#include "shared/protocol/extension_messages.h"

#include "shared/base/overloaded.h"
#include "shared/base/text.h"
#include "shared/protocol/client_program.h"
#include "shared/protocol/server_messages.h"

namespace bulkhead {
namespace {

constexpr std::string_view kDisguise = "//bulkhead1 ";  // With the version of what follows.
// Base64 without padding. In hex, the largest message would overflow a line of id's console.
constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

template <typename Kind>
constexpr std::size_t kKindOf = svc::Extension(Kind{}).index();

svc::CustomEntity read_custom_entity(Reader& in) {
  svc::CustomEntity custom{in.get<EntityId>(), in.get<std::uint8_t>(), in.get<std::uint8_t>(), {}};
  custom.data = in.bytes(in.word());
  if (number(custom.entity) >= kMaxEdicts || custom.data.size() > kMaxCustomBytes) in.reject();
  return custom;
}

}  // namespace

Bytes extension_message(const svc::Extension& content) {
  Writer out;
  out.put(ServerOp::kExtension);
  out.byte(static_cast<int>(content.index()));
  std::visit(Overloaded{[&](const svc::Program& program) { out.string(program.checksum); },
                        [&](const svc::TimeScale& time) { out.put(time.scale); },
                        [&](const svc::CustomEntity& custom) {
                          out.put(custom.entity);
                          out.put(custom.life);
                          out.put(custom.revision);
                          out.word(static_cast<int>(custom.data.size()));
                          out.bytes(custom.data);
                        },
                        [&](const svc::CustomValue& value) {
                          out.word(value.index);
                          out.put(value.bits);
                        }},
             content);
  return out.copy();
}

svc::Extension read_extension(Reader& in) {
  switch (in.byte()) {
    case kKindOf<svc::Program>: {
      const svc::Program program{in.string()};
      if (!program.checksum.empty() && !is_program_checksum(program.checksum)) in.reject();
      return program;
    }
    case kKindOf<svc::TimeScale>: {
      const svc::TimeScale time{in.get<float>()};
      if (!(time.scale >= 0 && time.scale <= kFastestTimeScale)) in.reject();
      return time;
    }
    case kKindOf<svc::CustomEntity>:
      return read_custom_entity(in);
    case kKindOf<svc::CustomValue>: {
      const svc::CustomValue value{in.word(), in.get<std::uint32_t>()};
      if (value.index < kMaxStats || value.index >= kCustomValues) in.reject();
      return value;
    }
    default:
      in.reject();
      return {};
  }
}

Bytes disguise_for_demo(ByteView message) {
  std::string text(kDisguise);
  for (std::size_t bit = 0; bit < 8 * message.size(); bit += 6) {
    const unsigned pair = message[bit / 8] << 8 | (bit / 8 + 1 < message.size() ? message[bit / 8 + 1] : 0);
    text += kDigits[pair >> (10 - bit % 8) & 63];
  }
  return stuff_text_message(text + "\n");
}

std::optional<Bytes> undisguise(std::string_view stuffed) {
  if (!stuffed.starts_with(kDisguise)) return std::nullopt;
  Bytes message;
  unsigned bits = 0, count = 0;
  for (const char letter : trim(stuffed.substr(kDisguise.size()))) {
    const std::size_t digit = kDigits.find(letter);
    if (digit == kDigits.npos) return std::nullopt;
    bits = bits << 6 | digit;
    count += 6;
    if (count >= 8) message.push_back(static_cast<std::uint8_t>(bits >> (count -= 8)));
  }
  return message;
}

}  // namespace bulkhead
