#include "ipc/rpc/channel.h"

#include <capnp/rpc.capnp.h>
#include <capnp/serialize.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <functional>
#include <utility>

#include "shared/base/prefault.h"

namespace bulkhead {
namespace {

constexpr std::size_t kWord = sizeof(capnp::word);
constexpr std::size_t kReadSize = 64 << 10;
constexpr std::uint32_t kMaxSegments = 512;

// Removes the first bytes, and gives back the memory that a rare large message took.
void consume(Bytes& buffer, std::size_t count) {
  buffer.erase(buffer.begin(), buffer.begin() + static_cast<std::ptrdiff_t>(count));
  if (buffer.capacity() > 4 * kReadSize) buffer.shrink_to_fit();
}

class PieceStream final : public kj::OutputStream {
 public:
  explicit PieceStream(std::function<void(ByteView)> take) : take_(std::move(take)) {}

  using OutputStream::write;
  void write(const void* piece, std::size_t size) override {
    take_({static_cast<const std::uint8_t*>(piece), size});
  }

 private:
  std::function<void(ByteView)> take_;
};

// Empty for a plain return.
std::string offence_in(kj::ArrayPtr<const capnp::word> words) {
  try {
    capnp::FlatArrayMessageReader reader(words);
    const auto message = reader.getRoot<capnp::rpc::Message>();
    if (!message.isReturn()) return "sent a message that is no answer";
    const auto answer = message.getReturn();
    return answer.isResults() && answer.getResults().getCapTable().size() > 1
               ? "sent capabilities that were not asked for"
               : "";
  } catch (const kj::Exception&) {
    return "sent a malformed message";
  }
}

}  // namespace

Channel::Channel(kj::AutoCloseFd socket, Limits limits) : socket_(std::move(socket)), limits_(limits) {}

void Channel::receive() {
  if (!open_) return;
  std::array<std::uint8_t, kReadSize> chunk;
  const ssize_t count = read(socket_, chunk.data(), chunk.size());
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return;
  if (count <= 0) return close("");
  inbox_.insert(inbox_.end(), chunk.begin(), chunk.begin() + count);
  deliver();
}

// 0 until the whole of the next message is here.
std::size_t Channel::next_message_size() {
  if (inbox_.empty()) return 0;
  if (limits_.messages == 0) {
    close("sent a message that was not asked for");
    return 0;
  }
  if (inbox_.size() < kWord) return 0;

  std::uint32_t last_segment = 0;
  std::memcpy(&last_segment, inbox_.data(), sizeof last_segment);
  const auto words = kj::arrayPtr(reinterpret_cast<const capnp::word*>(inbox_.data()), inbox_.size() / kWord);
  const std::size_t size = capnp::expectedSizeInWordsFromPrefix(words);
  if (last_segment >= kMaxSegments || size > limits_.message_bytes / kWord) {
    close(fmt::format("sent a message of more than {} bytes or {} segments", limits_.message_bytes,
                      kMaxSegments));
    return 0;
  }
  if (size > words.size()) {
    reserve_to_fill(inbox_, size * kWord);
    return 0;
  }
  std::string offence = limits_.returns_only ? offence_in(words.slice(0, size)) : "";
  if (offence.empty()) return size * kWord;
  close(std::move(offence));
  return 0;
}

// What the other side sent before it hung up still counts; what follows an offence does not.
void Channel::deliver() {
  const std::size_t size = offence_.empty() ? next_message_size() : 0;
  if (reader_.get() == nullptr || !reader_->isWaiting() || (open_ && size == 0)) return;
  auto reader = std::move(reader_);
  if (size == 0) return reader->fulfill(nullptr);

  // A large message takes the inbox with it.
  const bool takes_inbox = size == inbox_.size() && size > kReadSize;
  Bytes bytes = takes_inbox ? std::exchange(inbox_, {}) : Bytes(inbox_.data(), inbox_.data() + size);
  if (!takes_inbox) consume(inbox_, size);
  limits_.messages--;
  auto message = kj::heap<capnp::FlatArrayMessageReader>(
      kj::arrayPtr(reinterpret_cast<const capnp::word*>(bytes.data()), size / kWord), options_);
  reader->fulfill(capnp::MessageReaderAndFds{message.attach(std::move(bytes)), nullptr});
}

void Channel::close(std::string offence) {
  if (!open_) return;
  open_ = false;
  offence_ = std::move(offence);
  deliver();
}

void Channel::abandon() {
  corked_ = true;
  open_ = false;
  socket_.release();
}

std::size_t Channel::send_some(ByteView bytes) {
  std::size_t sent = 0;
  while (sent < bytes.size()) {
    const ssize_t count = send(socket_, &bytes[sent], bytes.size() - sent, MSG_NOSIGNAL);
    if (count > 0) sent += count;
    if (count >= 0 || errno == EINTR) continue;
    if (errno != EAGAIN) close("");
    break;
  }
  return sent;
}

void Channel::flush() {
  sent_ += send_some(ByteView(outbox_).subspan(sent_));
  if (sent_ < outbox_.size()) return;
  consume(outbox_, sent_);
  sent_ = 0;
}

kj::Promise<kj::Maybe<capnp::MessageReaderAndFds>> Channel::tryReadMessage(kj::ArrayPtr<kj::AutoCloseFd>,
                                                                           capnp::ReaderOptions options,
                                                                           kj::ArrayPtr<capnp::word>) {
  auto pair = kj::newPromiseAndFulfiller<kj::Maybe<capnp::MessageReaderAndFds>>();
  reader_ = std::move(pair.fulfiller);
  options_ = options;
  options_.traversalLimitInWords =
      std::min<std::uint64_t>(options.traversalLimitInWords, limits_.message_bytes / kWord);
  deliver();
  return std::move(pair.promise);
}

kj::Promise<void> Channel::writeMessage(kj::ArrayPtr<const int>,
                                        kj::ArrayPtr<const kj::ArrayPtr<const capnp::word>> segments) {
  if (corked_ || capnp::computeSerializedSizeInWords(segments) * kWord <= kReadSize) {
    append_message(outbox_, segments);
  } else {
    // A large message is copied only as far as the socket has no room for it.
    flush();
    PieceStream stream([this](ByteView piece) {
      if (outbox_.empty()) piece = piece.subspan(send_some(piece));
      outbox_.insert(outbox_.end(), piece.begin(), piece.end());
    });
    capnp::writeMessage(stream, segments);
  }
  if (!corked_) flush();
  return kj::READY_NOW;
}

kj::Promise<void> Channel::writeMessages(
    kj::ArrayPtr<kj::ArrayPtr<const kj::ArrayPtr<const capnp::word>>> messages) {
  kj::Promise<void> done = kj::READY_NOW;
  for (const auto segments : messages) done = writeMessage(nullptr, segments);
  return done;
}

}  // namespace bulkhead
