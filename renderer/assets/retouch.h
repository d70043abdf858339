// A filter mixes each pixel with its neighbours, even those that were never meant to show. These change such
// pixels so that it does no harm.
#pragma once

#include "shared/media/palette.h"

namespace bulkhead::render {

// Gives each transparent pixel the mean colour of its visible neighbours.
void bleed_into_holes(Image& image);

// The pieces of a skin lie on a background of one loud colour, which starts at its first pixel. This turns it
// to black, or to the colour of what borders it, as the real engines do.
void fill_skin_background(IndexedImage& skin, const Palette& palette);

}  // namespace bulkhead::render
