#include "host/client/module/outcome_reading.h"

#include "host/supervisor/distrust.h"
#include "ipc/rpc/convert.h"
#include "shared/protocol/configstrings.h"

namespace bulkhead {
namespace {

using Sent = rpc::Outcome;

float within(float number, float least = -Outcome::kFarthest, float most = Outcome::kFarthest) {
  require(number >= least && number <= most, "a number is out of range");
  return number;
}

Vec3 vector_of(rpc::Vector::Reader in) { return {within(in.getX()), within(in.getY()), within(in.getZ())}; }

std::string text_of(capnp::Text::Reader text) { return text_within(text, Outcome::kLongestText); }
std::string short_text_of(capnp::Text::Reader text) { return text_within(text, Outcome::kLongestName); }

template <typename List, typename Read>
auto list_of(List list, std::size_t most, const Read& read) {
  require(list.size() <= most, "a list is too long");
  std::vector<decltype(read(list[0]))> items;
  items.reserve(list.size());
  for (const auto item : list) items.push_back(read(item));
  return items;
}

deed::Sound sound_of(Sent::Sound::Reader in) {
  return {
      short_text_of(in.getName()),  vector_of(in.getOrigin()),         in.getEntity(), in.getChannel() & 7,
      within(in.getVolume(), 0, 1), within(in.getAttenuation(), 0, 4), in.getLoops()};
}

deed::Particles particles_of(Sent::Particles::Reader in) {
  require(in.getEffect() < kParticleEffectNames.size(), "an effect does not exist");
  return {static_cast<ParticleEffect>(in.getEffect()),
          vector_of(in.getOrigin()),
          vector_of(in.getToward()),
          within(in.getAmount()),
          in.getColour(),
          in.getIsTrail()};
}

Deed deed_of(Sent::Deed::Reader in, AssetCounts& assets) {
  switch (in.which()) {
    case Sent::Deed::PRINT:
      return deed::Print{text_of(in.getPrint())};
    case Sent::Deed::CENTER_PRINT:
      return deed::CenterPrint{text_of(in.getCenterPrint())};
    case Sent::Deed::COMMAND:
      return deed::Command{text_of(in.getCommand())};
    case Sent::Deed::SET_CVAR:
      return deed::SetCvar{short_text_of(in.getSetCvar().getName()), text_of(in.getSetCvar().getValue())};
    case Sent::Deed::ADD_COMMAND:
      return deed::AddCommand{short_text_of(in.getAddCommand())};
    case Sent::Deed::ADD_MODEL:
      require(++assets.models <= Outcome::kMostAssets, "it has too many models");
      return deed::AddModel{short_text_of(in.getAddModel())};
    case Sent::Deed::ADD_PICTURE:
      require(++assets.pictures <= Outcome::kMostAssets, "it has too many pictures");
      return deed::AddPicture{short_text_of(in.getAddPicture())};
    case Sent::Deed::LOAD_SOUND:
      return deed::LoadSound{short_text_of(in.getLoadSound())};
    case Sent::Deed::SOUND:
      return sound_of(in.getSound());
    case Sent::Deed::PARTICLES:
      return particles_of(in.getParticles());
    case Sent::Deed::LIGHT_STYLE:
      return deed::LightStyle{in.getLightStyle().getNumber(), short_text_of(in.getLightStyle().getLetters())};
  }
  reject("a deed is of no known kind");
}

// Texts do not share letters, so that there are no more to draw than were sent.
Drawing::Flat flat_of(Sent::Flat::Reader in, std::size_t pictures, std::size_t& letters_used) {
  using enum Drawing::Flat::Kind;
  const Drawing::Flat flat{static_cast<Drawing::Flat::Kind>(in.getKind()),
                           within(in.getX()),
                           within(in.getY()),
                           within(in.getWidth()),
                           within(in.getHeight()),
                           in.getColour(),
                           in.getFirst(),
                           in.getCount()};
  require(flat.kind == kFill || (flat.kind == kPicture && flat.first < pictures) ||
              (flat.kind == kText && flat.first == std::exchange(letters_used, letters_used + flat.count)),
          "something is drawn that does not exist");
  return flat;
}

Drawing::View view_of(Sent::View::Reader in) {
  return {within(in.getX()),
          within(in.getY()),
          within(in.getWidth()),
          within(in.getHeight()),
          vector_of(in.getOrigin()),
          vector_of(in.getAngles()),
          within(in.getFovX(), 1, 179),
          within(in.getFovY(), 1, 179),
          in.getParts(),
          in.getFlatsBefore(),
          in.getModelCount(),
          in.getLightCount()};
}

Drawing::Model model_of(Sent::Model::Reader in, std::size_t models) {
  require(in.getIndex() < 0 ? std::cmp_less(~in.getIndex(), models) : in.getIndex() < kMaxAssets,
          "a model does not exist");
  require(in.getPlayer() >= 0 && in.getPlayer() < kMaxClients, "a player does not exist");
  return {in.getIndex(),
          in.getPlayer(),
          in.getSkin(),
          in.getFrame(),
          in.getOldFrame(),
          in.getFlags(),
          within(in.getOldShare(), 0, 1),
          within(in.getAlpha(), 0, 1),
          {within(in.getX()), within(in.getY()), within(in.getZ())},
          {within(in.getPitch()), within(in.getYaw()), within(in.getRoll())}};
}

Drawing::Light light_of(Sent::Light::Reader in) {
  return {vector_of(in.getOrigin()), vector_of(in.getColour()), within(in.getRadius())};
}

Drawing drawing_of(Sent::Reader in, const AssetCounts& assets) {
  std::size_t letters = 0, flats = 0, models = 0, lights = 0;
  require(in.getLetters().size() <= Drawing::kMostLetters, "it draws too many letters");
  Drawing drawing{list_of(in.getFlats(), Drawing::kMostFlats,
                          [&](auto flat) { return flat_of(flat, assets.pictures, letters); }),
                  std::string(in.getLetters().begin(), in.getLetters().end()),
                  list_of(in.getViews(), Drawing::kMostViews, view_of),
                  list_of(in.getModels(), Drawing::kMostModels,
                          [&](auto model) { return model_of(model, assets.models); }),
                  list_of(in.getLights(), Drawing::kMostLights, light_of)};
  for (const Drawing::View& view : drawing.views) {
    require(std::exchange(flats, view.flats_before) <= view.flats_before, "its views are out of order");
    models += view.model_count;
    lights += view.light_count;
  }
  require(letters <= drawing.letters.size() && flats <= drawing.flats.size() &&
              models <= drawing.models.size() && lights <= drawing.lights.size(),
          "something is drawn that was not sent");
  return drawing;
}

Outcome outcome_of(Sent::Reader in, AssetCounts& assets) {
  Outcome outcome;
  outcome.error = text_of(in.getError());
  outcome.deeds =
      list_of(in.getDeeds(), Outcome::kMostDeeds, [&](auto deed) { return deed_of(deed, assets); });
  outcome.taken = list_of(in.getTaken(), Outcome::kMostDeeds, [](bool is_taken) { return is_taken; });
  outcome.entries = in.getEntries();
  outcome.sensitivity = within(in.getSensitivity(), 0, Outcome::kMostSensitivity);
  if (in.hasListener())
    outcome.listener = {vector_of(in.getListener().getOrigin()),
                        normalized(vector_of(in.getListener().getRight()))};
  outcome.drawing = drawing_of(in, assets);
  return outcome;
}

}  // namespace

Result<Outcome> read_outcome(std::span<const std::uint64_t> message, AssetCounts& assets) {
  return read_distrusted<Sent>(message, [&](Sent::Reader in) { return outcome_of(in, assets); });
}

}  // namespace bulkhead
