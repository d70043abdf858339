// Reading a message that a confined process wrote.
#pragma once

#include <capnp/serialize.h>

#include <span>

#include "ipc/rpc/convert.h"
#include "shared/base/result.h"

namespace bulkhead {

// Cap'n Proto's readers throw at a malformed message. These checks do too, so that one place catches both.
[[noreturn]] inline void reject(const char* why) {
  kj::throwFatalException({kj::Exception::Type::FAILED, "", 0, kj::str(why)});
}

inline void require(bool condition, const char* otherwise) {
  if (!condition) reject(otherwise);
}

inline std::string text_within(capnp::Text::Reader text, std::size_t longest) {
  require(text.size() <= longest, "a text is too long");
  return std::string(from_rpc(text));
}

// What `read` makes of the message's root, or why it was rejected.
template <typename Root, typename Read>
auto read_distrusted(std::span<const std::uint64_t> message, const Read& read)
    -> Result<std::invoke_result_t<Read, typename Root::Reader>> {
  try {
    capnp::ReaderOptions options;
    options.traversalLimitInWords = 4 * message.size() + 64;  // Some fields are read more than once.
    capnp::FlatArrayMessageReader reader(
        {reinterpret_cast<const capnp::word*>(message.data()), message.size()}, options);
    return read(reader.getRoot<Root>());
  } catch (const kj::Exception& exception) {
    return fail("{:.200}", exception.getDescription().cStr());
  }
}

}  // namespace bulkhead
