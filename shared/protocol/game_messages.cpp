#include "shared/protocol/game_messages.h"

#include "shared/protocol/configstrings.h"
#include "shared/protocol/directions.h"
#include "shared/protocol/server_messages.h"
#include "shared/protocol/temp_entity.h"

namespace bulkhead {
namespace {

// A message's fields are written as letters: those of fields_of(), l for four bytes, and t for text, which is
// cut to fit in a packet.

// Copies a message field by field.
class Copier {
 public:
  explicit Copier(Reader& in) : in_(in) {}

  // Returns the last number among the fields.
  int copy(std::string_view fields) {
    int last = 0;
    for (const char field : fields) {
      if (field == 't') {
        out_.string(in_.string().substr(0, kMaxPayload - out_.size() - 1));
      } else if (field == 'p' || field == 'l') {
        out_.bytes(in_.bytes(field == 'p' ? 6 : 4));
      } else if (field == 'b' || field == 'd') {
        out_.byte(last = in_.byte());
      } else {
        out_.word(last = in_.word());
      }
      require((field != 'd' || last < kDirections) && (field != 'e' || last < kMaxEdicts));
    }
    return last;
  }

  void require(bool condition) {
    if (!condition) in_.reject();
  }

  void temp_entity() {
    auto type = in_.get<TempType>();
    if (type == TempType::kRailTrail2)
      type = TempType::kRailTrail;  // Only Q2PRO's client knows the second colour.
    out_.put(type);
    if (fields_of(type) == nullptr) return in_.reject();
    const bool lasting_steam = type == TempType::kSteam && Reader(in_.rest()).get<std::int16_t>() != -1;
    copy(fields_of(type));
    if (lasting_steam) copy("l");
  }

  void sound() {
    const int flags = copy("b");
    require(flags < 2 * kSoundDelay);
    copy("b");
    for (const int flag : {kSoundVolume, kSoundAttenuation, kSoundDelay}) {
      if ((flags & flag) != 0) copy("b");
    }
    if ((flags & kSoundEntity) != 0) require(copy("w") >> 3 < kMaxEdicts);
    if ((flags & kSoundOrigin) != 0) copy("p");
  }

  void configstring() {
    const int index = copy("w");
    require(Configstrings::valid(index));
    if (in_.ok()) out_.string(in_.string().substr(0, Configstrings::capacity(index)));
  }

  // Never cut, since part of a command is another command.
  void stuff_text() { out_.string(in_.string()); }

  void inventory() { out_.bytes(in_.bytes(256 * sizeof(std::int16_t))); }

  const Writer& out() const { return out_; }

 private:
  Reader& in_;
  Writer out_;
};

}  // namespace

Result<Bytes> take_game_message(Reader& in) {
  Copier copier(in);
  const int op = copier.copy("b");
  switch (static_cast<ServerOp>(op)) {
    case ServerOp::kMuzzleFlash:
    case ServerOp::kMonsterFlash:
      copier.require(copier.copy("e") != 0);
      copier.copy("b");
      break;
    case ServerOp::kTempEntity:
      copier.temp_entity();
      break;
    case ServerOp::kLayout:
    case ServerOp::kCenterPrint:
      copier.copy("t");
      break;
    case ServerOp::kStuffText:
      copier.stuff_text();
      break;
    case ServerOp::kPrint:
      copier.copy("bt");
      break;
    case ServerOp::kInventory:
      copier.inventory();
      break;
    case ServerOp::kSound:
      copier.sound();
      break;
    case ServerOp::kConfigstring:
      copier.configstring();
      break;
    case ServerOp::kNop:
    case ServerOp::kDisconnect:
    case ServerOp::kReconnect:
      break;
    default:
      in.reject();
      return fail("a mod cannot send a message of type {}", op);
  }
  if (!in.ok()) return fail("a message of type {} is cut short or has a value out of range", op);
  if (copier.out().size() > kMaxPayload) {
    in.reject();
    return fail("a message of type {} is longer than the {} bytes that fit in a packet", op, kMaxPayload);
  }
  return copier.out().copy();
}

}  // namespace bulkhead
