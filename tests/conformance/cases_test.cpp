// Configurations that other FFT libraries got wrong.
#include <cmath>

#include "conformance/conformance.hpp"

namespace anyfft::verify {
namespace {

TEST(Cases, VideoAlongTime) {
  for (const std::int64_t pixels : {82944, 82950, 82939}) {
    problem video = interleaved(precision::f64, kind::forward, 75, pixels);
    video.placement = placement::in_place;
    EXPECT_TRUE(is_right(video));
  }
}

TEST(Cases, TwoInterleavedLongTransforms) {
  EXPECT_TRUE(is_right(interleaved(precision::f64, kind::forward, 4096, 2)));
}

TEST(Cases, StridedRealRowsHaveTheKnownBins) {
  std::vector<double> reals{2, 7, 3, -21, -1, 11, 4, 1};
  reals.resize(8 + 12);
  execute_on_target(interleaved(precision::f64, kind::real_forward, 4, 2), reals, 8);
  const std::vector<double> bins{8, 0, -2, 0, 3, 1, -4, 22, -6, 0, 38, 0};
  for (int i = 0; i < 12; ++i) EXPECT_NEAR(reals[8 + i], bins[i], 1e-14) << i;
}

TEST(Cases, CubeOfEightHasTheKnownBins) {
  std::vector<float> reals{0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0};
  execute_on_target(dense(precision::f32, kind::forward, {2, 2, 2}, 1, placement::in_place), reals, 0);
  EXPECT_EQ(reals, (std::vector<float>{28, 0, -4, 0, -8, 0, 0, 0, -16, 0, 0, 0, 0, 0, 0, 0}));
}

TEST(Cases, OffsetsAndColumnMajorOrder) {
  for (const precision precision : precisions) {
    EXPECT_TRUE(is_right({precision, kind::forward, {{60}}, {}, 7, 7, placement::in_place}));
    for (const placement placement : placements) {
      EXPECT_TRUE(is_right({precision, kind::forward, {{12, 1, 1}, {20, 12, 12}}, {}, 0, 0, placement}));
    }
  }
}

TEST(Cases, AliasedInput) {
  for (const precision precision : precisions) {
    EXPECT_TRUE(is_right({precision, kind::forward, {{6, 0, 10}, {10, 1, 1}}}));
    EXPECT_TRUE(is_right({precision, kind::forward, {{6, 1, 10}, {10, 0, 1}}}));
    EXPECT_TRUE(is_right({precision, kind::forward, {{6, 10, 10}, {10, 1, 1}}, {{5, 0, 60}}}));
    EXPECT_TRUE(is_right({precision, kind::real_forward, {{400}}, {{98, 160, 201}}}));
  }
}

TEST(Cases, ScaleOnSpecialisedPaths) {
  const auto normalised = [](problem problem) {
    for (const axis& each : problem.axes) problem.scale /= static_cast<double>(each.length);
    return problem;
  };
  EXPECT_TRUE(is_right(normalised(dense(precision::f32, kind::backward, {2048, 2048}))));
  for_each_transform([&](precision precision, kind kind) {
    for (const Lengths& lengths : std::vector<Lengths>{{2}, {16}, {17}, {64}, {127}, {1024}, {4, 4, 4}}) {
      for (const placement placement : placements) {
        ASSERT_TRUE(is_right(normalised(dense(precision, kind, lengths, 1, placement))));
      }
    }
  });
}

TEST(Cases, StrideOfAnAxisOfLengthOneIsIgnored) {
  for_each_transform([](precision precision, kind kind) {
    for (const Lengths& lengths : std::vector<Lengths>{{2, 1}, {5, 1}, {2, 3, 1}, {1}, {1, 6}, {1, 1, 1}}) {
      for (const placement placement : placements) {
        problem problem = dense(precision, kind, lengths, 3, placement);
        for (axis& each : problem.axes) {
          if (each.length == 1) each = {1, INT64_MIN, 0};
        }
        ASSERT_TRUE(is_right(problem));
      }
    }
  });
}

TEST(Cases, RealBackwardKeepsItsInput) {
  for (const precision precision : precisions) {
    for (const Lengths& lengths :
         std::vector<Lengths>{{4, 4, 4}, {9, 14}, {64, 64}, {5, 7, 3}, {3, 4, 5, 6}}) {
      EXPECT_TRUE(is_right(dense(precision, kind::real_backward, lengths)));
    }
  }
}

TEST(Cases, LengthsOfRealPrograms) {
  for_each_transform([](precision precision, kind kind) {
    for (const Lengths& lengths : std::vector<Lengths>{{44, 52, 56}, {84, 368}, {392, 396}}) {
      ASSERT_TRUE(is_right(dense(precision, kind, lengths)));
    }
    for (const std::int64_t n : {139, 839, 1200, 1536})
      ASSERT_TRUE(is_right(dense(precision, kind, {n}, 14)));
  });
}

TEST(Cases, ScratchStopsGrowingWithTheBatch) {
  options options = target().options();
  options.external_scratch = true;
  for_each_transform([&](precision precision, kind kind) {
    for (const Lengths& lengths : std::vector<Lengths>{{1152}, {4099}, {100000}, {64, 48}}) {
      const auto scratch_bytes = [&](std::int64_t count) {
        return plan(dense(precision, kind, lengths, count), options).scratch_bytes();
      };
      EXPECT_LE(scratch_bytes(std::int64_t{178958} * 4), scratch_bytes(178958))
          << describe(dense(precision, kind, lengths));
    }
  });
}

TEST(Cases, ExtremeScales) {
  const auto expect_right = [](problem request, double scale) {
    request.scale = scale;
    const double size = std::exp2(std::round(-0.8 * std::log2(std::abs(scale))));
    const auto resize = [&](Values& input) {
      for (auto& value : input) value *= size;
    };
    EXPECT_TRUE(is_right(request, {.edit = resize}));
  };
  for (const kind each : kinds) {
    for (const double scale : {0x1p-64, 1e-20, 1e-36, 1e-40, -1e-41, 0x1p64, 2e38}) {
      for (const std::int64_t length : {64, 1009, 10007})
        expect_right(dense(precision::f32, each, {length}), scale);
      expect_right(interleaved(precision::f32, each, 64, 40), scale);
      expect_right(dense(precision::f32, each, {6, 15}, 50, placement::in_place), scale);
    }
    expect_right(interleaved(precision::f64, each, 64, 40), 1e-310);
  }
}

}  // namespace
}  // namespace anyfft::verify
