#include "mpi/harness.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <anyfft/detail/footprint.hpp>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <new>
#include <random>
#include <thread>
#include <utility>

namespace anyfft::verify {
namespace {

int own_rank = 0, world_size = 1, longest = 0;
bool spoil = false;
thread_local std::int64_t allocations_left = -1;
std::vector<std::function<void()>> last_actions;

// One side of a problem on this rank.
class LocalArray {
 public:
  LocalArray(const mpi::problem& problem, bool output)
      : box_(output ? problem.out : problem.in),
        shape_(problem.lengths),
        single_(problem.precision == precision::f32) {
    parts_ = detail::holds_reals(problem.kind, output) ? 1 : 2;
    if (detail::holds_half(problem.kind, output)) shape_.back() = shape_.back() / 2 + 1;
    if (box_.lower.size() == shape_.size()) {
      std::int64_t distance = 0, reach = 1;
      for (std::size_t i = 0; i < shape_.size(); ++i) {
        distance = std::max(distance, (box_.upper[i] - box_.lower[i]) * box_.strides[i]);
        reach += (box_.upper[i] - box_.lower[i] - 1) * box_.strides[i];
      }
      box_.lower.insert(box_.lower.begin(), 0);
      box_.upper.insert(box_.upper.begin(), problem.count);
      box_.strides.insert(box_.strides.begin(), std::max(distance, reach));
    }
    shape_.insert(shape_.begin(), problem.count);
  }

  [[nodiscard]] std::int64_t global_size() const {
    std::int64_t size = 1;
    for (const std::int64_t length : shape_) size *= length;
    return size;
  }
  [[nodiscard]] std::size_t element_bytes() const { return parts_ * (single_ ? 4 : 8); }

  // Calls visit(index in the global array, byte in the local one).
  void for_each(const std::function<void(std::int64_t, std::size_t)>& visit, std::size_t axis = 0,
                std::int64_t index = 0, std::int64_t place = 0) const {
    if (axis == shape_.size()) return visit(index, place * element_bytes());
    for (std::int64_t k = box_.lower[axis]; k < box_.upper[axis]; ++k)
      for_each(visit, axis + 1, index * shape_[axis] + k,
               place + (k - box_.lower[axis]) * box_.strides[axis]);
  }

  [[nodiscard]] Value random(std::mt19937& generator) const {
    std::uniform_real_distribution<float> uniform(-1, 1);
    return {uniform(generator), parts_ == 2 ? uniform(generator) : 0};
  }
  void store(std::byte* at, Value value) const {
    const std::complex<float> narrow(value);
    const std::complex<double> wide(value);
    std::memcpy(at, single_ ? static_cast<const void*>(&narrow) : &wide, element_bytes());
  }
  [[nodiscard]] Value load(const std::byte* at) const {
    std::complex<float> narrow;
    std::complex<double> wide;
    std::memcpy(single_ ? static_cast<void*>(&narrow) : &wide, at, element_bytes());
    return single_ ? Value(narrow) : Value(wide);
  }

 private:
  mpi::box box_;
  Lengths shape_;
  bool single_;
  std::size_t parts_;
};

// Of each array of the batch.
problem whole_of(const mpi::problem& problem) {
  anyfft::problem whole = dense(problem.precision, problem.kind, problem.lengths);
  whole.r2r_kinds = problem.r2r_kinds;
  return whole;
}

Values right_output(const mpi::problem& problem, const Values& input) {
  if (problem.only_moves) return input;
  if (problem.kind != kind::real_to_real) return reference(problem.kind, problem.lengths, input);
  const std::vector<Halves> halves = reference_for_f64(whole_of(problem), {input.begin(), input.end()});
  return {halves.begin(), halves.end()};
}

class FailurePrinter : public testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (result.failed()) std::cerr << "Rank " << own_rank << ": " << result;
  }
};

}  // namespace

int rank() { return own_rank; }
int ranks() { return world_size; }
bool is_last_rank() { return own_rank == world_size - 1; }

// MPI's own waiting spins, which is slow with more ranks than cores.
double sum_over_ranks(double value) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  for (int done = 0; done == 0; std::this_thread::yield()) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  return value;
}

testing::AssertionResult computes(const mpi::problem& problem, std::size_t in_bytes, std::size_t out_bytes,
                                  const std::function<void(const Call&)>& run) {
  constexpr std::ptrdiff_t guard = 256;
  const LocalArray in(problem, false), out(problem, true);
  const bool in_place = problem.placement == placement::in_place;
  const auto out_start = static_cast<std::ptrdiff_t>(in_place ? guard : (in_bytes / guard + 3) * guard);
  std::mt19937 generator(1);
  double error = 0, size = 0, faults = 0;
  for (std::int64_t points = 0; points < pooled_points; points += out.global_size()) {
    Values input(in.global_size());
    for (Value& value : input) value = in.random(generator);
    const Values expected = right_output(problem, input);

    std::vector<std::byte> block(out_start + out_bytes + guard, std::byte{0xff});  // NaN.
    in.for_each([&](std::int64_t index, std::size_t at) {
      at + in.element_bytes() <= in_bytes ? in.store(&block[guard + at], input[index]) : void(++faults);
    });
    std::vector<std::byte> before = block;
    run({.block = block, .in = guard, .out = out_start});
    out.for_each([&](std::int64_t index, std::size_t at) {
      if (at + out.element_bytes() > out_bytes) return void(++faults);
      const Value right = expected[index] * static_cast<long double>(problem.scale);
      error += static_cast<double>(std::norm(out.load(&block[out_start + at]) - right));
      size += static_cast<double>(std::norm(right));
      std::memcpy(&before[out_start + at], &block[out_start + at], out.element_bytes());
    });
    if (in_place)
      in.for_each([&](std::int64_t, std::size_t at) {
        std::memcpy(&before[guard + at], &block[guard + at], in.element_bytes());
      });
    if (block != before) ++faults;
  }
  error = sum_over_ranks(error);
  error = std::sqrt(error / sum_over_ranks(size));
  const double bound = problem.only_moves ? 0 : error_bound(whole_of(problem));
  if (faults != 0)
    return testing::AssertionFailure() << "an array is too small, or bytes outside the output changed";
  if (!(error <= bound))
    return testing::AssertionFailure() << "the error is " << error << ", above " << bound;
  return testing::AssertionSuccess();
}

void after_finalize(std::function<void()> action) { last_actions.push_back(std::move(action)); }

std::shared_ptr<void> starve_last_rank() {
  if (!is_last_rank()) return nullptr;
  rlimit before{};
  getrlimit(RLIMIT_AS, &before);
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit tight{pages * getpagesize() + (32 << 20), before.rlim_max};
  setrlimit(RLIMIT_AS, &tight);
  return {nullptr, [before](void*) { setrlimit(RLIMIT_AS, &before); }};
}

std::int64_t fail_allocation(std::int64_t after) { return std::exchange(allocations_left, after); }

void spoil_next_send() { spoil = true; }
int longest_send() { return std::exchange(longest, 0); }

}  // namespace anyfft::verify

void* operator new(std::size_t bytes) {
  using anyfft::verify::allocations_left;
  const bool fails = allocations_left == 0;
  if (allocations_left >= 0) --allocations_left;
  void* const block = fails ? nullptr : std::malloc(std::max<std::size_t>(bytes, 1));
  return block != nullptr ? block : throw std::bad_alloc();
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(bytes); }
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }

// Through MPI's profiling interface. A spoilt call has a rank that does not exist, so the error is MPI's own.
int MPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request* request) {
  using namespace anyfft::verify;
  longest = std::max(longest, count);
  return PMPI_Isend(buf, count, datatype, std::exchange(spoil, false) ? world_size : dest, tag, comm,
                    request);
}

int main(int argc, char** argv) {
  using namespace anyfft::verify;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &world_size);
  testing::InitGoogleTest(&argc, argv);
  if (own_rank != 0) {
    testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new FailurePrinter);
  }
  const int status = RUN_ALL_TESTS();
  sum_over_ranks(0);
  MPI_Finalize();
  for (const auto& action : last_actions) action();
  last_actions.clear();
  return status != 0 || testing::UnitTest::GetInstance()->Failed() ? 1 : 0;
}
