#include <fftw3.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace {

const std::string block = "(fftw-3.3.10 fftw_wisdom #x1 #x2 #x3 #x4\n  (a_solver 0 #x5 #x6)\n)\n";

bool plans(int n, unsigned flags, int sign = FFTW_FORWARD) {
  fftw_plan plan = fftw_plan_dft_1d(n, nullptr, nullptr, sign, flags);
  fftw_destroy_plan(plan);
  return plan != nullptr;
}

std::string exported() {
  char* const text = fftw_export_wisdom_to_string();
  std::string copy = text;
  std::free(text);
  return copy;
}

std::string contents(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

class Wisdom : public testing::Test {
 protected:
  void SetUp() override { TearDown(); }
  void TearDown() override {
    fftw_cleanup();
    fftwf_cleanup();
    std::filesystem::remove(path);
  }

  const std::string path = testing::TempDir() + "anyfft-wisdom-" + std::to_string(getpid());
};

TEST_F(Wisdom, HoldsWhatWasPlannedWithEnoughEffort) {
  EXPECT_FALSE(plans(16, FFTW_WISDOM_ONLY | FFTW_ESTIMATE));
  ASSERT_TRUE(plans(16, FFTW_MEASURE));
  ASSERT_TRUE(plans(16, FFTW_ESTIMATE));
  EXPECT_TRUE(plans(16, FFTW_WISDOM_ONLY));
  EXPECT_TRUE(plans(16, FFTW_WISDOM_ONLY | FFTW_ESTIMATE | FFTW_EXHAUSTIVE));
  EXPECT_FALSE(plans(16, FFTW_WISDOM_ONLY | FFTW_PATIENT));
  EXPECT_FALSE(plans(16, FFTW_WISDOM_ONLY | FFTW_UNALIGNED));
  EXPECT_FALSE(plans(16, FFTW_WISDOM_ONLY, FFTW_BACKWARD));
  EXPECT_EQ(fftwf_plan_dft_1d(16, nullptr, nullptr, FFTW_FORWARD, FFTW_WISDOM_ONLY), nullptr);
  fftw_forget_wisdom();
  EXPECT_FALSE(plans(16, FFTW_WISDOM_ONLY));
}

TEST_F(Wisdom, MakesARoundTrip) {
  const std::string empty = exported();
  ASSERT_TRUE(plans(16, FFTW_MEASURE) && plans(17, FFTW_PATIENT));
  const std::string text = exported();
  EXPECT_NE(text, empty);
  ASSERT_EQ(fftw_export_wisdom_to_filename(path.c_str()), 1);
  EXPECT_EQ(contents(path), text);
  fftw_forget_wisdom();
  ASSERT_EQ(fftw_import_wisdom_from_filename(path.c_str()), 1);
  EXPECT_EQ(exported(), text);
  EXPECT_TRUE(plans(17, FFTW_WISDOM_ONLY | FFTW_PATIENT));
  EXPECT_FALSE(plans(18, FFTW_WISDOM_ONLY));

  fftw_forget_wisdom();
  ASSERT_EQ(fftw_export_wisdom_to_filename(path.c_str()), 1);
  EXPECT_EQ(contents(path), empty);
}

TEST_F(Wisdom, OfFormat1IsStillRead) {
  ASSERT_EQ(fftw_import_wisdom_from_filename(STORED_WISDOM), 1);
  EXPECT_TRUE(plans(1024, FFTW_WISDOM_ONLY | FFTW_PATIENT));
  EXPECT_FALSE(plans(1024, FFTW_WISDOM_ONLY | FFTW_EXHAUSTIVE));
  fftw_plan plan = fftw_plan_r2r_2d(6, 8, nullptr, nullptr, FFTW_REDFT10, FFTW_DHT, FFTW_WISDOM_ONLY);
  EXPECT_NE(plan, nullptr);
  fftw_destroy_plan(plan);
}

TEST_F(Wisdom, OfALaterFormatKeepsOnlyItsBlock) {
  ASSERT_EQ(fftw_import_wisdom_from_string((block + ";anyfft-wisdom 2\n;0123456789abcdef 1\n;end\n").c_str()),
            1);
  EXPECT_EQ(exported(), block + ";anyfft-wisdom 1\n;end\n");
}

TEST_F(Wisdom, RefusesJunkAndKeepsWhatItHas) {
  ASSERT_TRUE(plans(16, FFTW_MEASURE));
  const std::string before = exported();
  for (const char* junk : {"", "junk", "()", "(fftw-3.3.10)", "(fftw-3.3.10 fftw_wisdom ((a)))"})
    EXPECT_EQ(fftw_import_wisdom_from_string(junk), 0) << junk;
  for (std::size_t size = 0; size + 1 < block.size(); ++size)
    EXPECT_EQ(fftw_import_wisdom_from_string(block.substr(0, size).c_str()), 0) << size;
  EXPECT_EQ(fftwf_import_wisdom_from_string(block.c_str()), 0);
  EXPECT_EQ(fftw_import_wisdom_from_filename(path.c_str()), 0);
  EXPECT_EQ(fftw_export_wisdom_to_filename((path + "/in/no/folder").c_str()), 0);
  EXPECT_EQ(exported(), before);
}

TEST_F(Wisdom, AFileKeepsItsOwnBlockBeforeAnotherBuilds) {
  std::ofstream(path) << block;
  ASSERT_EQ(fftw_import_wisdom_from_string("(fftw-3.3.8 fftw_wisdom #x9\n (other))"), 1);
  ASSERT_EQ(fftw_export_wisdom_to_filename(path.c_str()), 1);
  EXPECT_EQ(contents(path), block + ";anyfft-wisdom 1\n;end\n");
}

TEST_F(Wisdom, BothPrecisionsShareAStream) {
  std::stringstream stream;
  const auto write = [](char character, void* to) { static_cast<std::stringstream*>(to)->put(character); };
  const auto read = [](void* from) { return static_cast<std::stringstream*>(from)->get(); };
  stream << block;
  fftwf_export_wisdom(write, &stream);
  stream << std::string(256, ' ');
  fftw_export_wisdom(write, &stream);
  stream << block << "rest";
  std::ofstream(path) << stream.str();

  EXPECT_TRUE(fftw_import_wisdom(read, &stream) && fftwf_import_wisdom(read, &stream) &&
              fftw_import_wisdom(read, &stream));
  EXPECT_EQ(stream.get(), '(');
  FILE* const file = std::fopen(path.c_str(), "r");
  EXPECT_TRUE(fftw_import_wisdom_from_file(file) && fftwf_import_wisdom_from_file(file) &&
              fftw_import_wisdom_from_file(file) && fftw_import_wisdom_from_file(file));
  EXPECT_EQ(std::getc(file), 'r');
  EXPECT_EQ(std::fclose(file), 0);
}

}  // namespace
