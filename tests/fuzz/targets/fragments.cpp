// Packets of protocol 36 arrive at an end that is itself sending. Whatever they are, it stays within its
// bounds.
#include "shared/protocol/netchan.h"
#include "tests/fuzz/rig/target.h"

namespace bulkhead::fuzz {
namespace {

enum Kind { kArrives, kQueue, kSend, kKinds };

}  // namespace

std::vector<Bytes> seeds() {
  Dialect small = Dialect::newest(36);
  small.payload = 20;
  Netchan client(Netchan::End::kClient, 7, small);
  std::vector<Record> story{{kQueue, "\xff\x20"}, {kSend}};
  Writer packet;
  for (int i = 0; i < 3; i++) {
    client.write_packet(packet, Bytes(50, i));
    do {
      story.emplace_back(kArrives, packet.view());
    } while (client.write_fragment(packet));
    story.emplace_back(kSend);
  }
  return {write_story(story)};
}

void run(ByteView input) {
  Netchan server(Netchan::End::kServer, 7, Dialect::newest(36));
  std::size_t arrived = 0, delivered = 0, queued = 0;
  Writer packet;
  for (const Record& record : read_story(input, kKinds)) {
    const std::size_t size = Reader(record.body).word() % (kMaxMessage + 1);
    if (record.kind == kArrives) {
      arrived += record.body.size();
      if (const auto incoming = server.receive(record.body)) delivered += incoming->payload.size();
      expect(delivered <= arrived, "more was delivered than had arrived");
    } else if (record.kind == kQueue) {
      server.send_reliably(Bytes(size));
      queued += size;
    } else {
      server.write_packet(packet, Bytes(size));
      do {
        expect(packet.size() <= kMaxPacket, "a packet is too long");
      } while (server.write_fragment(packet));
    }
    expect(server.backlog() <= queued, "the backlog is more than was queued");
  }
}

}  // namespace bulkhead::fuzz
