#include "shared/protocol/client_program.h"

#include <fmt/core.h>
#include <sha2.h>

namespace bulkhead {
namespace {

constexpr std::size_t kChecksumDigits = 32;

}  // namespace

std::string program_checksum(ByteView program) {
  char digits[SHA256_DIGEST_STRING_LENGTH];
  return {SHA256Data(program.data(), program.size(), digits), kChecksumDigits};
}

bool is_program_checksum(std::string_view text) {
  return text.size() == kChecksumDigits && text.find_first_not_of("0123456789abcdef") == text.npos;
}

std::string program_download_name(std::string_view checksum) {
  return fmt::format("{}/{}.dat", kProgramFolder, checksum);
}

}  // namespace bulkhead
