// The parts of this folder that most others use.
#pragma once

#include "os/cpus.hpp"
#include "os/environment.hpp"
#include "os/fork.hpp"
#include "os/libraries.hpp"
#include "os/memory.hpp"
#include "os/thread_count.hpp"
