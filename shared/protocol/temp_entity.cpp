#include "shared/protocol/temp_entity.h"

#include "shared/protocol/directions.h"

namespace bulkhead {
namespace {

// By type, ten to a row. A beam's first field only tells it from other beams, so it need not name an entity.
// clang-format off
constexpr const char* kFields[kTempTypes] = {
    "pd",     "pd",  "pd",    "pp",   "pd",   "p",    "p",   "p",   "p",   "pd",
    "bpdb",   "pp",  "pd",    "pd",   "pd",   "bpdb", "wpp", "p",   "p",   "wpp",
    "p",      "p",   "p",     "pp",   "wppp", "bpdb", "pd",  "pp",  "p",   "bpdb",
    "pd",     "pp",  nullptr, "ewpp", "pp",   "p",    "pw",  "ppb", "wpp", "wpp",
    "wbpdbw", "pp",  "pd",    "pd",   "pd",   "p",    "pd",  "p",   "p",   "p",
    "wp",     "p",   "p",     "p",    "p",    "pd"};
// clang-format on

}  // namespace

const char* fields_of(TempType type) {
  const int index = static_cast<int>(type);
  return index < kTempTypes ? kFields[index] : nullptr;
}

TempEntity read_temp_entity(Reader& in) {
  TempEntity effect;
  effect.type = in.get<TempType>();
  const char* fields = fields_of(effect.type);
  if (fields == nullptr) {
    in.reject();
    return effect;
  }
  std::size_t bytes = 0, words = 0, points = 0;
  for (const char field : std::string_view(fields)) {
    if (field == 'b') effect.bytes.at(bytes++) = in.get<std::uint8_t>();
    if (field == 'w' || field == 'e') effect.words.at(words++) = in.get<std::int16_t>();
    if (field == 'p') effect.points.at(points++) = from_eighths(in.get<Shorts3>());
    if (field == 'd') effect.direction = unpack_direction(in.get<std::uint8_t>());
  }
  if (effect.type == TempType::kSteam && effect.words[0] != -1) effect.milliseconds = in.get<std::int32_t>();
  return effect;
}

}  // namespace bulkhead
