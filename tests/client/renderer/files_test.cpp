#include <gtest/gtest.h>
#include <stb_image_write.h>

#include "renderer/assets/model_mesh.h"
#include "renderer/assets/retouch.h"
#include "renderer/common/colour.h"
#include "shared/media/model_names.h"
#include "shared/media/picture_files.h"
#include "shared/media/png.h"
#include "tests/support/chance.h"
#include "tests/support/sample_media.h"

namespace bulkhead::testing {
namespace {

constexpr Rgba kRed{100, 0, 0}, kGreen{0, 100, 0}, kBlack{0, 0, 0};
using Pixels = std::vector<Rgba>;

template <typename T>
std::string complaint(const Result<T>& result) {
  return result ? "" : result.error().message;
}

TEST(PictureFiles, EachFormatGivesItsPixels) {
  EXPECT_EQ(decode_pcx(sample_pcx(3, {kSampleRed, kSampleGreen, kSampleHole}))->pixels,
            (Pixels{kRed, kGreen, kBlack}));
  EXPECT_EQ(read_wal(sample_wal(1, {7, 9}))->indexes, (Bytes{7, 9}));
  EXPECT_EQ(decode_true_colour(sample_tga())->pixels, (Pixels{kRed, kGreen}));
  const Image image{{1, 2}, {kRed, {1, 2, 3, 4}}};
  EXPECT_EQ(decode_true_colour(encode_png(image))->pixels, image.pixels);
  EXPECT_TRUE(encode_png({{9, 9}, {kRed}}).empty());
}

TEST(PictureFiles, ThePaddingOfRowsIsLeftOut) {
  Bytes file = sample_pcx(2, {1, 9, 2, 9});
  file[8] = 0;  // The right edge.
  EXPECT_EQ(read_pcx(file)->image.indexes, (Bytes{1, 2}));
}

TEST(PictureFiles, ASizePastTheLimitIsRefusedBeforeDecoding) {
  Bytes tga = sample_tga();
  tga[13] = 0x40;
  EXPECT_EQ(complaint(decode_true_colour(tga)),
            "the picture is 16386 by 1, but a side must be from 1 to 4096");
  tga[13] = 1;
  EXPECT_EQ(complaint(decode_true_colour(tga)), "the picture ends before its last row; it may be cut short");
}

TEST(PictureFiles, APngIsReadWithAnEmptyBlockAndRefusedWithOneThatClaimsGigabytes) {
  constexpr int kEndOfHeader = 33;
  Bytes png = encode_png({{1, 1}, Pixels(1, kRed)});
  png.insert(png.begin() + kEndOfHeader, {0, 0, 0, 0, 'I', 'D', 'A', 'T', 0x35, 0xaf, 0x06, 0x1e});
  const Result<Image> image = decode_true_colour(png);
  ASSERT_EQ(complaint(image), "");
  EXPECT_EQ(image->pixels, Pixels(1, kRed));

  png.resize(kEndOfHeader + 8);
  png[kEndOfHeader] = 0x7f;
  EXPECT_TRUE(complaint(decode_true_colour(png)).starts_with("the picture is damaged or cut short"));
}

TEST(PictureFiles, AJpegIsReadUnlessItsTablesAreDamaged) {
  std::string jpeg;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  stbi_write_jpg_to_func(append, &jpeg, 3, 2, sizeof(Rgba), Pixels(6, kRed).data(), 100);
  const Result<Image> image = decode_true_colour(as_bytes(jpeg));
  ASSERT_EQ(complaint(image), "");
  ASSERT_EQ(image->pixels.size(), 6U);
  EXPECT_NEAR(image->pixels[5].r, kRed.r, 2);
  EXPECT_NEAR(image->pixels[5].b, kRed.b, 2);
  EXPECT_EQ(image->pixels[5].a, 255);

  // A Huffman table with 255 codes of each of the 16 lengths, where 256 in all are allowed.
  jpeg.insert(2, "\xff\xc4\x10\x03\x13" + std::string(16, '\xff') + std::string(16 * 255, 'A'));
  EXPECT_TRUE(complaint(decode_true_colour(as_bytes(jpeg))).starts_with("the picture is damaged"));
}

TEST(Retouch, HolesAndTheBackgroundOfASkinTakeTheColoursBesideThem) {
  Image image{{3, 1}, {kRed, {9, 9, 9, 0}, kGreen}};
  render::bleed_into_holes(image);
  EXPECT_EQ(image.pixels[1], (Rgba{50, 50, 0, 0}));

  IndexedImage skin{{4, 1}, {7, 7, 3, 7}};
  render::fill_skin_background(skin, fallback_palette());
  EXPECT_EQ(skin.indexes, (Bytes{0, 3, 3, 7}));
}

TEST(Gamma, TheCurveIsCloseToThePower) {
  for (const float gamma : {0.5F, 0.8F, 1.2F, 1.5F, 2.0F, 3.0F}) {
    const render::GammaCurve curve = render::gamma_curve(gamma);
    for (int level = 0; level < 256; ++level) {
      const float root = std::sqrt(level / 255.0F);
      const float shown = root * (curve[0] + root * (curve[1] + root * (curve[2] + root * curve[3])));
      ASSERT_NEAR(shown * 255, std::pow(level / 255.0F, 1 / gamma) * 255, gamma > 2 ? 6 : 2)
          << gamma << " " << level;
    }
  }
}

TEST(ModelFiles, SkinsAreNamedUnlessTheFileIsDamaged) {
  const std::vector<std::string> names{"a.pcx", "b.pcx"};
  for (Bytes file : {sample_md2({"a.pcx", "b.pcx"}), sample_sp2({"a.pcx", "b.pcx"})}) {
    EXPECT_EQ(skins_named_in(file), names);
    while (!file.empty()) {
      file.pop_back();
      ASSERT_TRUE(skins_named_in(file).empty()) << file.size();
    }
  }
}

TEST(ModelFiles, ARefusalSaysWhatIsWrong) {
  Bytes file = sample_md2({});
  file[72] = 4;  // The first triangle's first vertex.
  EXPECT_EQ(complaint(Md2::parse(file)),
            "triangle 0 uses a vertex or a texture coordinate that the model lacks");
  file[41] = 0x10;  // The count of frames.
  EXPECT_EQ(complaint(Md2::parse(file)), "the model has 4098 frames, but must have from 1 to 1024");
}

TEST(ModelFiles, TrianglesShareCornersAndAMeshKeepsToItsBudget) {
  const Md2 model = *Md2::parse(sample_md2({}));
  EXPECT_EQ(render::ModelMesh::of(model, 1000)->corners.size(), 8U);
  EXPECT_FALSE(render::ModelMesh::of(model, 100));
}

TEST(MediaFiles, DamageGivesAnErrorOrSomethingWhole) {
  Chance chance(1);
  for (const Bytes& sound : {sample_pcx(4, Bytes(16, 1)), sample_wal(4, Bytes(16, 1)), sample_tga(),
                             encode_png({{4, 4}, Pixels(16)}), sample_md2({"a.pcx"})}) {
    for (int round = 0; round < 500; ++round) {
      Bytes file = sound;
      file[chance.below(std::min<std::size_t>(file.size(), 160))] = chance.below(256);
      if (chance.one_in(4)) file.resize(chance.below(file.size()));
      for (const Result<Image>& image : {decode_pcx(file), decode_true_colour(file)}) {
        ASSERT_TRUE(!image || image->is_whole());
      }
      const Result<IndexedImage> wal = read_wal(file);
      ASSERT_TRUE(!wal || wal->coloured({}).is_whole());
      const Result<Md2> model = Md2::parse(file);
      ASSERT_TRUE(!model || render::ModelMesh::of(*model, 1 << 20));
    }
  }
}

}  // namespace
}  // namespace bulkhead::testing
