#pragma once

namespace bulkhead {

// Answers the host's steps until it closes the channel, which it takes over. Blocks in read() between steps.
void serve_game(int channel, int region);

}  // namespace bulkhead
