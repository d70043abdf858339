#include "host/core/net/send_queue.h"

#include <utility>

namespace bulkhead {

void SendQueue::add(const Address& to, ByteView packet) {
  peers_.push_back(socket_address_of(to));
  spaces_.push_back({nullptr, packet.size()});
  packets_.insert(packets_.end(), packet.begin(), packet.end());
}

void SendQueue::flush(int socket) {
  std::uint8_t* data = packets_.data();
  headers_.resize(peers_.size());
  for (std::size_t i = 0; i < headers_.size(); i++) {
    spaces_[i].iov_base = std::exchange(data, data + spaces_[i].iov_len);
    headers_[i].msg_hdr = {&peers_[i], sizeof peers_[i], &spaces_[i], 1, nullptr, 0, 0};
  }
  for (std::size_t next = 0; next < headers_.size();)
    next += std::max(sendmmsg(socket, &headers_[next], headers_.size() - next, 0), 1);
  packets_.clear();
  peers_.clear();
  spaces_.clear();
}

}  // namespace bulkhead
