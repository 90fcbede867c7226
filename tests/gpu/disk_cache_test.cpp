#include "gpu/run/disk_cache.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace anyfft::detail::gpu {
namespace {

namespace fs = std::filesystem;

class DiskCacheTest : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(directory); }

  [[nodiscard]] std::vector<fs::path> files() const {
    std::vector<fs::path> found;
    for (const auto& entry : fs::recursive_directory_iterator(directory)) {
      if (entry.is_regular_file()) found.push_back(entry);
    }
    return found;
  }

  // Each in a process of its own, all at once.
  template <class Work>
  static void expect_true_in_children(int count, const Work& work) {
    for (int i = 0; i < count; ++i) {
      if (fork() == 0) _exit(work() ? 0 : 1);
    }
    for (int i = 0, status = 1; i < count; ++i) {
      wait(&status);
      EXPECT_EQ(status, 0);
    }
  }

  fs::path directory = fs::path(testing::TempDir()) / ("anyfft-cache-" + std::to_string(getpid()));
  std::string value = std::string(5000, 'x') + '\0' + "end";
};

TEST_F(DiskCacheTest, FindsWhatAnotherStored) {
  DiskCache(directory).store("key", value);
  EXPECT_EQ(DiskCache(directory).find("key"), value);
  EXPECT_EQ(DiskCache(directory).find("other"), std::nullopt);
}

TEST_F(DiskCacheTest, MissesOnACorruptEntryAndThenMendsIt) {
  const DiskCache cache(directory);
  for (const int place : {0, 21, 3000}) {
    cache.store("key", value);
    ASSERT_EQ(cache.find("key"), value);
    std::fstream(files().at(0)).seekp(place).put('?');
    EXPECT_EQ(cache.find("key"), std::nullopt) << place;
    cache.store("key", value);
    fs::resize_file(files().at(0), place);
    EXPECT_EQ(cache.find("key"), std::nullopt) << place;
  }
}

TEST_F(DiskCacheTest, MissesWhereItCannotWrite) {
  std::ofstream(directory) << "A file is in the way.";
  const DiskCache cache(directory);
  cache.store("key", value);
  EXPECT_EQ(cache.find("key"), std::nullopt);
}

TEST_F(DiskCacheTest, LeavesNothingOnAFullDisk) {
  expect_true_in_children(1, [&] {
    const rlimit room{1000, 1000};
    if (std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR || setrlimit(RLIMIT_FSIZE, &room) != 0) return false;
    DiskCache(directory).store("key", value);
    return files().empty();
  });
}

TEST_F(DiskCacheTest, KeepsToItsLimitAndToItsOwnFiles) {
  constexpr std::uintmax_t limit = 64 * 12000;
  const DiskCache cache(directory, limit);
  cache.store("first", value);
  const fs::path foreign = files().at(0).replace_filename("notes.txt");
  std::ofstream(foreign) << value;
  for (int i = 0; i < 500; ++i) cache.store(std::to_string(i), value);
  EXPECT_LE(files().size() * value.size(), limit);
  EXPECT_GE(files().size(), 64);
  EXPECT_TRUE(fs::exists(foreign));
}

TEST_F(DiskCacheTest, NeverShowsHalfAnEntry) {
  const DiskCache cache(directory);
  expect_true_in_children(4, [&] {
    for (int i = 0; i < 100; ++i) {
      cache.store("key", value);
      if (cache.find("key") != value) return false;
    }
    return true;
  });
}

TEST_F(DiskCacheTest, IsMovedOrSwitchedOffByTheEnvironment) {
  expect_true_in_children(1, [&] {
    const auto with = [](const char* name, const char* setting) {
      setenv(name, setting, 1);
      return DiskCache::default_directory();
    };
    unsetenv("ANYFFT_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    return with("HOME", "/home") == "/home/.cache/anyfft" &&
           with("XDG_CACHE_HOME", "/xdg") == "/xdg/anyfft" && with("ANYFFT_CACHE_DIR", "/own") == "/own" &&
           with("ANYFFT_CACHE_DIR", "off").empty();
  });
  const DiskCache off("");
  off.store("key", value);
  EXPECT_EQ(off.find("key"), std::nullopt);
}

}  // namespace
}  // namespace anyfft::detail::gpu
