#include "host/supervisor/recovery/packed_request.h"

#include <algorithm>

namespace bulkhead {

PackedRequest::PackedRequest(const Request& request) : rest_{request.cvars, {}, request.clock} {
  moves_.reserve(std::ranges::count_if(request.inputs, &Input::is<input::ClientThink>));
  for (std::uint32_t place = 0; place < request.inputs.size(); place++) {
    const Input& input = request.inputs[place];
    const auto* think = std::get_if<input::ClientThink>(&input.call);
    think != nullptr ? moves_.push_back({think->move, place, *input.client, think->style})
                     : rest_.inputs.push_back(input.without_asker());
  }
}

Request PackedRequest::unpack() const {
  Request request{rest_.cvars, {}, rest_.clock};
  request.inputs.reserve(rest_.inputs.size() + moves_.size());
  auto other = rest_.inputs.begin();
  for (const Move& move : moves_) {
    while (request.inputs.size() < move.place) request.inputs.push_back(*other++);
    request.inputs.push_back({input::ClientThink{move.move, move.style}, move.client});
  }
  request.inputs.insert(request.inputs.end(), other, rest_.inputs.end());
  return request;
}

std::size_t PackedRequest::size() const {
  constexpr std::size_t kWithText = 1024;
  return moves_.size() * sizeof(Move) + (rest_.inputs.size() + rest_.cvars.size()) * kWithText +
         rest_.clock.size() * sizeof(ClockReading);
}

}  // namespace bulkhead
