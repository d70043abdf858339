#include "shared/protocol/move_checksum.h"

#include <algorithm>

namespace bulkhead {
namespace {

constexpr std::size_t kBytesCovered = 60, kSaltBytes = 4, kSaltPeriod = 1020;

// A constant of protocol 34, in hex. Zeros follow it.
constexpr std::string_view kSalt =
    "844751c1932221242f66604db07cda8854152bc66c89c59d48eee68ab5f4cbfbf10c2ea0d7c91fd6069a0941546746c7"
    "74e3c8b65da636c4ab2c7e85a8a4a64d9619199accd8ac395e3cf2f55a72e5a9d1b323826f29cbd1cc71fbea92eb1cca"
    "4c70fe4dc967434794b947bc3f01ab7ba6e276ef5a7a290b515467d81c143e29ece92d4867ffed544f48c0aa61f77812"
    "037a9e8bcf837baeca7bd9e9532aebd2d8cda31025785ab5230693b784d2bd9675a55ecf4ee950a1e69db1e38566284e"
    "43dc6ebb339ef30d00c1cf6734067c71e363b7b7df92c4c2255cffc36efcaa1e2a48111c366878867930c3d6debc3a2a"
    "6d1e46dde0801e443b6faf31daa2bd770656c0b7924b37c0fcc2d5fba8daf557a818c0dfe7aa2ae07c6f77b126baf92e"
    "1d16cbb8a244d52f1a7974874b00c94a3a658fe65de50a77d81a144175b1e2502c93382b6df3f6db1fcdff1470e716e8"
    "3df0e3bc5eb63fcc812467f3973bfe3a9685dfe46e3c85050ea32b07c8bfe51382620861694b47627344648ee291a69a"
    "b7e904b6540cc5a947a6c908fe4ea6cc8a5b906f2b3fb60a96c078583c766d941ae44eb838bbf5eb29d8b0f3151e9996"
    "3c5d63d5b1ad52b85570753e1ad5daf67a487d4441f911ced7caa53d7a797e7d251b77bcf7c70f849510926715115a5e"
    "41660f3803b2f15df8abc002768428f49d56466020db68a7bbeeac15012f2009dbc016a189f9945900c176bfc14d5d2d"
    "a9852cd6d314cc02c3c2fa6bb7a6efdd1226a463e362bd568a522bb9df09bc0e97a9b0824608d51a8e1ba79098b9bb3c"
    "179af282ba640a7fca5a8c7cd379095b26bbbd25df3d6f9a8fee2166b08d844c9145d4774fb38cbca899aa19537c0287"
    "bb0b7c1a2ddf484406d67d0c2d3576aec45f718597c43def52be00e4cd49d1d11c3cd01c42afd4bd58340732eeb9b5ea"
    "ffd78c0d2e2faf87bbe6527122f52517a18204c24abd57c6abc8350c3cd9c243db2792cfb82560fa213b0452c896ba74"
    "e3673e8e8d61909259b61a1c5e21c165e5a634056fc560b183c1d5d5edd9c7117b497af9f984479be2a582e0c288d0b2"
    "58887f4509677461bfe640e29dc2470589edcbbbb727e7dc7afdbfa8d0aa10393c20f0d36eb172f8e60fef37e509335a"
    "8343804f652f7c8c6aa0820cd4d4fa81603ddf06f15f080d6d43f2e3117d8032c5fbc5d927ecc64e65277687a6eeeed7"
    "8bd1a05cb042130e954af206c64333f4c7f8e71fdde4464a70396cd0edcabe603bd17b5748e53a79c16933531b80b891"
    "7db4f6171a1d5a32d6cc71293f28bbf35e71b843aff8b964efc4a56c0853c70010394fdde4b61927fbb8f53273e5cb32";

std::uint8_t salt_at(std::size_t place) {
  const auto digit = [](char c) { return c <= '9' ? c - '0' : c - 'a' + 10; };
  return 2 * place < kSalt.size() ? digit(kSalt[2 * place]) << 4 | digit(kSalt[2 * place + 1]) : 0;
}

}  // namespace

// The low byte of CRC-16/CCITT, mixed with the plain sum.
std::uint8_t move_checksum(ByteView moves, std::uint32_t sequence) {
  std::uint16_t crc = 0xffff;
  unsigned sum = 0;
  const auto take = [&](std::uint8_t byte) {
    sum += byte;
    crc ^= byte << 8;
    for (int bit = 0; bit < 8; bit++) crc = crc << 1 ^ ((crc & 0x8000) != 0 ? 0x1021 : 0);
  };
  std::ranges::for_each(moves.first(std::min(moves.size(), kBytesCovered)), take);
  for (std::size_t i = 0; i < kSaltBytes; i++) take(salt_at(sequence % kSaltPeriod + i));
  return static_cast<std::uint8_t>(crc ^ sum);
}

}  // namespace bulkhead
