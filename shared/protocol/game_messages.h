// Mods write raw protocol bytes for their clients. One wrong byte would spoil the rest of the packet and
// disconnect everyone who gets it, so the bytes are parsed before they are sent.
#pragma once

#include "shared/base/result.h"
#include "shared/protocol/wire.h"

namespace bulkhead {

// Takes one message from `in`, and returns it in the form to send. Text for the screen is cut to fit in a
// packet. Refuses a message that is malformed, that still does not fit, or that only an engine may send;
// nothing after it can be read then.
Result<Bytes> take_game_message(Reader& in);

}  // namespace bulkhead
