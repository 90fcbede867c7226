// What libanyfft_mpi exported in release 0.1, for programs that were built then. It only forwards.
#include <anyfft/mpi.h>

#include <anyfft/onemkl/distributed.hpp>
#include <memory>
#include <new>
#include <string>
#include <utility>

#include "legacy/release_0_1.hpp"

namespace anyfft {
namespace mpi {

struct box {
  std::vector<std::int64_t> lower, upper, strides;
};

struct problem {
  anyfft::precision precision;
  anyfft::kind kind;
  std::vector<std::int64_t> lengths;
  std::int64_t count;
  box in, out;
  anyfft::placement placement;
  double scale;
};

}  // namespace mpi

namespace legacy {
namespace {

anyfft_mpi_box c_box_of(const mpi::box& given) {
  return {given.lower.size(), given.lower.data(),
          given.upper.size() == given.lower.size() ? given.upper.data() : nullptr, given.strides.size(),
          given.strides.data()};
}

anyfft_mpi_problem c_problem_of(const mpi::problem& given) {
  anyfft_mpi_problem result = ANYFFT_MPI_PROBLEM_INIT;
  result.precision = static_cast<anyfft_precision>(given.precision);
  result.kind = static_cast<anyfft_kind>(given.kind);
  result.dimensions = given.lengths.size();
  result.lengths = given.lengths.data();
  result.count = given.count;
  result.in = c_box_of(given.in);
  result.out = c_box_of(given.out);
  result.placement = static_cast<anyfft_placement>(given.placement);
  result.scale = given.scale;
  return result;
}

mpi::problem with_boxes(mpi::problem problem, const anyfft_mpi_problem& filled) {
  for (const auto& [box, from] : {std::pair{&problem.in, filled.in}, {&problem.out, filled.out}}) {
    box->lower.assign(from.lower, from.lower + from.entries);
    box->upper.assign(from.upper, from.upper + from.entries);
    box->strides.assign(from.strides, from.strides + from.stride_count);
  }
  return problem;
}

using Handle = std::unique_ptr<anyfft_mpi_plan, void (*)(anyfft_mpi_plan*)>;

struct MpiPlan {
  void execute(const anyfft_array* in, const anyfft_array& out, const resources& resources) const {
    const anyfft_resources brought = to_c(resources);
    throw_if_failed(anyfft_mpi_execute_typed(handle.get(), in, &out, &brought));
  }

  mpi::problem problem;
  std::string recipe;
  Handle handle{nullptr, anyfft_mpi_plan_destroy};
};

std::shared_ptr<MpiPlan> make_plan(MPI_Comm comm, const mpi::problem& problem, const options& options) {
  anyfft_mpi_problem c_problem = c_problem_of(problem);
  const anyfft_options c_options = to_c(options);
  anyfft_mpi_plan* made = nullptr;
  throw_if_failed(anyfft_mpi_plan_create(comm, &c_problem, &c_options, &made));
  Handle handle(made, anyfft_mpi_plan_destroy);
  std::shared_ptr<MpiPlan> plan;
  anyfft_status status = anyfft_mpi_plan_problem(made, &c_problem);
  try {
    plan = std::make_shared<MpiPlan>(MpiPlan{with_boxes(problem, c_problem), anyfft_mpi_plan_recipe(made)});
  } catch (const std::bad_alloc&) {
    status = anyfft_set_error(ANYFFT_OUT_OF_MEMORY, "lengths", "there is too little host memory");
  }
  throw_if_failed(anyfft_mpi_agree(made, status));
  plan->handle = std::move(handle);
  return plan;
}

}  // namespace
}  // namespace legacy

namespace mpi {

ANYFFT_API box block(const std::vector<std::int64_t>& shape, const std::vector<int>& grid, int rank) {
  box result{shape, shape, {}};
  legacy::throw_if_failed(anyfft_mpi_block(shape.size(), shape.data(),
                                           grid.size() == shape.size() ? grid.data() : nullptr, rank,
                                           result.lower.data(), result.upper.data()));
  return result;
}

ANYFFT_API problem slabs(MPI_Comm comm, precision precision, kind kind,
                         const std::vector<std::int64_t>& lengths, placement placement) {
  const problem open{precision, kind, lengths, 1, {}, {}, placement, 1};
  anyfft_mpi_problem filled = legacy::c_problem_of(open);
  std::vector<std::int64_t> bounds(4 * lengths.size());
  legacy::throw_if_failed(anyfft_mpi_slabs(comm, &filled, bounds.data()));
  return legacy::with_boxes(open, filled);
}

class ANYFFT_API plan {
 public:
  plan(MPI_Comm comm, const mpi::problem& problem, const anyfft::options& options);
  void execute(const detail::Array<const void>& in, const detail::Array<void>& out,
               const anyfft::resources& resources) const;
  void execute(const detail::Array<void>& data, const anyfft::resources& resources) const;
  [[nodiscard]] const mpi::problem& problem() const noexcept;
  [[nodiscard]] std::size_t in_bytes() const noexcept;
  [[nodiscard]] std::size_t out_bytes() const noexcept;
  [[nodiscard]] std::size_t scratch_bytes() const noexcept;
  [[nodiscard]] const std::string& recipe() const noexcept;

 private:
  [[nodiscard]] const legacy::MpiPlan& state() const {
    return *static_cast<const legacy::MpiPlan*>(state_.get());
  }

  std::shared_ptr<const void> state_;
};

plan::plan(MPI_Comm comm, const mpi::problem& problem, const anyfft::options& options)
    : state_(legacy::make_plan(comm, problem, options)) {}

void plan::execute(const detail::Array<const void>& in, const detail::Array<void>& out,
                   const anyfft::resources& resources) const {
  const anyfft_array input = legacy::to_c(in);
  state().execute(&input, legacy::to_c(out), resources);
}

void plan::execute(const detail::Array<void>& data, const anyfft::resources& resources) const {
  state().execute(nullptr, legacy::to_c(data), resources);
}

const problem& plan::problem() const noexcept { return state().problem; }
std::size_t plan::in_bytes() const noexcept { return anyfft_mpi_plan_in_bytes(state().handle.get()); }
std::size_t plan::out_bytes() const noexcept { return anyfft_mpi_plan_out_bytes(state().handle.get()); }
std::size_t plan::scratch_bytes() const noexcept {
  return anyfft_mpi_plan_scratch_bytes(state().handle.get());
}
const std::string& plan::recipe() const noexcept { return state().recipe; }

}  // namespace mpi

namespace detail::onemkl {

using legacy::throw_if_failed;

// The library's half of oneMKL's distributed descriptor, when it threw that release's errors.
class ANYFFT_API Distributed {
 public:
  Distributed(MPI_Comm comm, oneapi::mkl::dft::precision precision, oneapi::mkl::dft::domain domain,
              const Integers& lengths);
  ~Distributed();

  void set(config_param param, const Value& value);
  void set(distributed_config_param param, std::int64_t value);
  void set(distributed_config_param param, const Integers& lower, const Integers& upper,
           const Integers& strides);
  void get(config_param param, const Destination& destination) const;
  void get(distributed_config_param param, std::int64_t* value) const;
  void get(distributed_config_param param, Integers* lower, Integers* upper, Integers* strides) const;
  void commit(const std::function<Site()>& locate);
  void compute(bool forward, bool one_array, const void* in, void* out, const std::function<void()>& await);

 private:
  Distributed(MPI_Comm comm, oneapi::mkl::dft::precision precision, oneapi::mkl::dft::domain domain,
              const Integers& lengths, anyfft_status status)
      : today_(comm, precision, domain, lengths, status) {
    throw_if_failed(status);
  }

  DistributedDescriptor today_;
};
static_assert(sizeof(Distributed) == sizeof(void*));

Distributed::Distributed(MPI_Comm comm, oneapi::mkl::dft::precision precision,
                         oneapi::mkl::dft::domain domain, const Integers& lengths)
    : Distributed(comm, precision, domain, lengths, ANYFFT_OK) {}

Distributed::~Distributed() = default;

void Distributed::set(config_param param, const Value& value) { throw_if_failed(today_.set(param, value)); }

void Distributed::set(distributed_config_param param, std::int64_t value) {
  throw_if_failed(today_.set(param, value));
}

void Distributed::set(distributed_config_param param, const Integers& lower, const Integers& upper,
                      const Integers& strides) {
  throw_if_failed(today_.set(param, lower, upper, strides));
}

void Distributed::get(config_param param, const Destination& destination) const {
  throw_if_failed(today_.get(param, destination));
}

void Distributed::get(distributed_config_param param, std::int64_t* value) const {
  throw_if_failed(today_.get(param, value));
}

void Distributed::get(distributed_config_param param, Integers* lower, Integers* upper,
                      Integers* strides) const {
  throw_if_failed(today_.get(param, lower, upper, strides));
}

void Distributed::commit(const std::function<Site()>& locate) { throw_if_failed(today_.commit(locate)); }

void Distributed::compute(bool forward, bool one_array, const void* in, void* out,
                          const std::function<void()>& await) {
  throw_if_failed(today_.compute(forward, one_array, in, out, await));
}

}  // namespace detail::onemkl
}  // namespace anyfft
