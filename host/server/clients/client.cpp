#include "host/server/clients/client.h"

#include "shared/base/text.h"
#include "shared/protocol/info_string.h"

namespace bulkhead {
namespace {

constexpr int kDefaultRate = 5000, kLowestRate = 1500, kHighestRate = 1000000;  // Bytes a second.
constexpr int kDiskRate = 16 << 20, kPackingRate = 2 << 20, kLoadingRate = 2 << 20;
constexpr std::size_t kMaxName = 31;

// At a packet a frame, the first is about 5 seconds of backlog. The second is far more than a level's worth.
constexpr std::size_t kFarBehind = 64 << 10;
constexpr std::size_t kHopeless = 512 << 10;

constexpr std::size_t kMaxExtraBytes = 4 * kMaxPayload;
constexpr std::size_t kMaxSounds = 64;

}  // namespace

Client::Client(ClientSlot slot, const Address& address, std::uint16_t qport, const Dialect& dialect, Time now)
    : slot(slot),
      address(address),
      qport(qport),
      heard_at(now),
      active_at(now),
      state_since(now),
      channel(Netchan::End::kServer, qport, dialect),
      bandwidth(kDefaultRate),
      loading(kLoadingRate),
      disk(kDiskRate),
      packer(kPackingRate) {}

void Client::set_userinfo(std::string info) {
  userinfo = std::move(info);
  name = printable(info_value(userinfo, "name").substr(0, kMaxName));
  std::erase_if(name, [](char c) { return c == '"' || c < ' '; });  // It goes between quotes, on one line.
  const int rate = parse_number<int>(info_value(userinfo, "rate")).value_or(kDefaultRate);
  bandwidth.set_per_second(std::clamp(rate, kLowestRate, kHighestRate));
  print_level = parse_number<int>(info_value(userinfo, "msg")).value_or(0);
}

void Client::send(ByteView message) {
  overflowed = overflowed || channel.backlog() > kHopeless;
  if (!overflowed) channel.send_reliably(message);
}

void Client::send_unless_behind(ByteView message) {
  if (channel.backlog() <= kFarBehind) send(message);
}

void Client::print(PrintLevel level, std::string_view text) {
  if (static_cast<int>(level) >= print_level && channel.backlog() <= kFarBehind)
    send(print_message(level, text));
}

void Client::send_with_frame(ByteView message) {
  if (!spawned() || extras.size() + message.size() > kMaxExtraBytes) return;
  extras.bytes(message);
  extra_sizes.push_back(message.size());
}

void Client::send_with_frame(const SoundStart& sound) {
  if (spawned() && sounds.size() < kMaxSounds) sounds.push_back(sound);
}

void Client::clear_frame_extras() {
  extras.truncate(0);
  extra_sizes.clear();
  sounds.clear();
}

void Client::change_frame_rate(std::int32_t frame) {
  const int stride = cadence.stride();
  if (!cadence.grant(frame)) return;
  if (cadence.stride() != stride) frames.forget_frames();
  send(frame_rate_message(cadence.fps()));
}

std::size_t Client::frame_room() const {
  constexpr double kMostSeconds = 1, kMostFrames = 20;
  const double affordable = bandwidth.per_second() * std::min(kMostSeconds, kMostFrames / cadence.fps());
  const std::size_t largest = dialect().largest_message();
  return is_local() ? largest : std::clamp(static_cast<std::size_t>(affordable), kMaxPayload, largest);
}

void Client::reset_level() {
  clear_frame_extras();
  frame_receipt.reset();
  has_had_frame = false;
  frames.forget_frames();
  last_move = {};
  extended = {};
}

}  // namespace bulkhead
