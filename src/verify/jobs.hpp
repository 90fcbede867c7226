// Runs any job on seeded random data, and checks the result against its definition, and that no other byte
// has changed. Where the direct sums would take long, it compares an evenly spread sample of the result.
#pragma once

#include "verify/check.hpp"
#include "verify/job_definitions.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {

// The only load or store code that the checker knows. It multiplies each element by an entry of a table in
// `user_data`, which its offset chooses.
transfer weighing(precision precision, bool complex, data_type type = data_type::native);

// A convolution's plan has no filter yet.
plan plan_job(const AnyJob& job, const options& options);

// Of the settings, it takes the seed, the external scratch and whether arrays are misaligned.
Verdict check_job(const Target& target, const AnyJob& job, const Settings& settings = {});

// `filter` is the caller's, and `prepared` is room for it.
struct JobCall : Call {
  std::ptrdiff_t filter = 0, prepared = 0, user_data = 0;
};

// With any other way to run it.
Verdict check_job(const std::function<void(const JobCall&)>& run, const AnyJob& job, const Settings& settings,
                  std::size_t scratch_bytes, std::size_t filter_bytes);

// Valid jobs of every sort, in any layout, with about `points` elements at most.
problem random_padded_problem(Random& random, std::int64_t points);
convolution random_convolution(Random& random, std::int64_t points);
stft random_stft(Random& random, std::int64_t points);

}  // namespace anyfft::verify
