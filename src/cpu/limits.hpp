// What the host has too little memory for. Each of these throws errc::out_of_memory.
#pragma once

#include "core/problem.hpp"
#include "cpu/recipe.hpp"

namespace anyfft::detail::cpu {

// Before planning: arrays that no address space holds, and lengths far beyond this host.
void check_sizes(const Problem& problem);

// Before any table is made. Tables and scratch come piece by piece and each piece alone might be granted, so
// making them would take long and then fail, or end the process.
void check_lines(const Problem& problem, const Recipe& recipe, bool external_scratch);

// Scratch is granted before it is touched, so a shortage would otherwise end the process in mid-transform.
void check_room_for_data(const Problem& problem, Bytes own_bytes);

}  // namespace anyfft::detail::cpu
