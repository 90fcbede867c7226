// The library learns some things once, and keeps workers and plans. So each test has a process of its own.
#pragma once

#include <functional>
#include <string>

namespace anyfft::guest {

// Starts this program again for the current test, and runs `body` there. `launcher` has variables to set, and
// may end in a command. A process that hangs is killed, and fails the test.
void in_new_process(const std::string& launcher, const std::function<void()>& body);

// The same, for a test that needs two real CPUs.
void on_two_cpus(const std::string& launcher, const std::function<void()>& body);

// Forks, and says whether `body` returned true in the child.
bool holds_in_child(const std::function<bool()>& body);

// Those in the calling thread's affinity mask.
int own_cpus();
void pin_to_one_cpu();

}  // namespace anyfft::guest
