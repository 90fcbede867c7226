#include "guest/process.hpp"

#include <gtest/gtest.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace anyfft::guest {
namespace {

bool is_new_process() { return std::getenv("IS_NEW_PROCESS") != nullptr; }

// Nothing that the user has set for OpenMP or oneMKL is passed on.
std::string inherited_variables() {
  std::string variables;
  for (const std::string name : {"LD_LIBRARY_PATH", "TMPDIR"}) {
    if (const char* value = std::getenv(name.c_str()))
      variables.append(name).append("='").append(value) += "' ";
  }
  return variables;
}

}  // namespace

void in_new_process(const std::string& launcher, const std::function<void()>& body) {
  if (is_new_process()) return body();
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const std::string command = "timeout -s KILL 120 env -i IS_NEW_PROCESS=1 " + inherited_variables() +
                              launcher + " '" + std::filesystem::read_symlink("/proc/self/exe").string() +
                              "' --gtest_filter=" + test.test_suite_name() + "." + test.name() + " 2>&1";
  std::FILE* const pipe = popen(command.c_str(), "r");
  ASSERT_NE(pipe, nullptr);
  std::string output;
  for (int each = 0; (each = std::fgetc(pipe)) != EOF;) output += static_cast<char>(each);
  const bool passed = pclose(pipe) == 0 && output.find("[  PASSED  ] 1 test") != std::string::npos;
  EXPECT_TRUE(passed) << command << "\n" << output;
}

void on_two_cpus(const std::string& launcher, const std::function<void()>& body) {
  if (!is_new_process() && own_cpus() < 2) GTEST_SKIP() << "There is only one CPU.";
  in_new_process(launcher, body);
}

bool holds_in_child(const std::function<bool()>& body) {
  const pid_t child = fork();
  if (child == 0) _exit(body() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

int own_cpus() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 0;
}

void pin_to_one_cpu() {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
}

}  // namespace anyfft::guest
