#pragma once

#include <capnp/serialize-async.h>
#include <capnp/serialize.h>
#include <kj/io.h>

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "shared/base/bytes.h"

namespace bulkhead {

// Adds a message to `buffer` as it would cross a channel.
template <typename T>
void append_message(std::vector<T>& buffer, kj::ArrayPtr<const kj::ArrayPtr<const capnp::word>> segments) {
  static_assert(sizeof(capnp::word) % sizeof(T) == 0);
  const std::size_t start = buffer.size();
  buffer.resize(start + capnp::computeSerializedSizeInWords(segments) * (sizeof(capnp::word) / sizeof(T)));
  kj::ArrayOutputStream stream(kj::arrayPtr(&buffer[start], buffer.size() - start).asBytes());
  capnp::writeMessage(stream, segments);
}

// For what the host sends, which may hold a map.
inline capnp::ReaderOptions trusting_reader() {
  capnp::ReaderOptions options;
  options.traversalLimitInWords = kj::maxValue;
  return options;
}

// Carries Cap'n Proto's messages over a stream socket, without KJ's own I/O: that has an epoll set, which
// libuv cannot own and a fork cannot share. The owner calls receive() when the socket is readable, or to
// block on it.
//
// The RPC layer does not guard its own resources, so the size and the number of incoming messages are capped
// here.
class Channel final : public capnp::MessageStream {
 public:
  struct Limits {
    std::size_t message_bytes = std::numeric_limits<std::size_t>::max();
    std::size_t messages = std::numeric_limits<std::size_t>::max();  // Until allow() adds more.
    // Only the returns of calls, each with one capability at most. The RPC layer spends memory and a message
    // of its own on each capability that it is handed, wanted or not.
    bool returns_only = false;
  };

  Channel(kj::AutoCloseFd socket, Limits limits);

  int fd() const { return socket_.get(); }
  void allow(std::size_t messages) { limits_.messages += messages; }

  void receive();
  bool open() const { return open_; }
  // How the other side broke a limit, if that is why the channel closed.
  const std::string& offence() const { return offence_; }
  // Leaves the descriptor open, and never uses it again.
  void abandon();

  // While the channel is corked, messages wait for the next one that is written uncorked. That saves the
  // other side a wake-up for each message that needs no answer.
  void set_corked(bool corked) { corked_ = corked; }
  // A socket that does not block may leave output waiting. Call flush() when it is writable.
  bool output_waiting() const { return !corked_ && sent_ < outbox_.size(); }
  void flush();

  kj::Promise<kj::Maybe<capnp::MessageReaderAndFds>> tryReadMessage(
      kj::ArrayPtr<kj::AutoCloseFd> fd_space, capnp::ReaderOptions options,
      kj::ArrayPtr<capnp::word> scratch) override;
  kj::Promise<void> writeMessage(kj::ArrayPtr<const int> fds,
                                 kj::ArrayPtr<const kj::ArrayPtr<const capnp::word>> segments) override;
  kj::Promise<void> writeMessages(
      kj::ArrayPtr<kj::ArrayPtr<const kj::ArrayPtr<const capnp::word>>> messages) override;
  kj::Maybe<int> getSendBufferSize() override { return nullptr; }
  kj::Promise<void> end() override { return kj::READY_NOW; }

 private:
  std::size_t next_message_size();
  std::size_t send_some(ByteView bytes);
  void deliver();
  void close(std::string offence);

  kj::AutoCloseFd socket_;
  Limits limits_;
  bool open_ = true;
  bool corked_ = false;
  std::string offence_;

  Bytes inbox_, outbox_;
  std::size_t sent_ = 0;
  kj::Own<kj::PromiseFulfiller<kj::Maybe<capnp::MessageReaderAndFds>>> reader_;
  capnp::ReaderOptions options_;
};

}  // namespace bulkhead
