#pragma once

#include <map>
#include <string>

#include "shared/protocol/frame.h"
#include "shared/protocol/netchan.h"

namespace bulkhead::fuzz {

// A client's end of a connection. It does nothing of its own accord, and expects all that it is sent to
// parse.
class Peer {
 public:
  static constexpr std::uint16_t kQport = 7;

  void receive(ByteView packet);

  std::string connect_request(std::string_view userinfo);
  Bytes packet(ByteView payload);

  std::int32_t load_id() const { return load_id_; }
  // -1 until it has had one.
  std::int32_t last_frame() const { return last_frame_; }

 private:
  void read_message(Reader& in);

  Netchan channel_{kQport};
  std::string challenge_;
  std::int32_t load_id_ = 0, last_frame_ = -1;
  std::map<int, Frame> frames_;
};

}  // namespace bulkhead::fuzz
