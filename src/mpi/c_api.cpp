// The C API of distributed transforms. In a collective function, even the arguments are read inside
// together().
#include <anyfft/mpi.h>

#include <anyfft/detail/c_boundary.hpp>
#include <optional>

#include "mpi/blocks.hpp"
#include "mpi/plan.hpp"

using namespace anyfft;
using namespace anyfft::detail;
using namespace anyfft::detail::distributed;

template <>
inline constexpr std::size_t anyfft::detail::first_size<anyfft_mpi_problem> =
    offsetof(anyfft_mpi_problem, r2r_kind_count);

struct anyfft_mpi_plan {
  std::optional<Communicator> comm;
  std::optional<Plan> plan;
  mpi::problem problem;  // With its strides.
  std::string recipe;
};

namespace {

mpi::box box_from(const std::string& side, const anyfft_mpi_box& given) {
  return {copy_of<std::int64_t>((side + ".lower").c_str(), given.lower, given.entries),
          copy_of<std::int64_t>((side + ".upper").c_str(), given.upper,
                                given.upper != nullptr ? given.entries : 0),
          copy_of<std::int64_t>((side + ".strides").c_str(), given.strides, given.stride_count)};
}

mpi::problem problem_from(const anyfft_mpi_problem* given) {
  const anyfft_mpi_problem known = read_struct("problem", given);
  return {static_cast<precision>(known.precision),
          static_cast<kind>(known.kind),
          copy_of<std::int64_t>("lengths", known.lengths, known.dimensions),
          known.count,
          box_from("in", known.in),
          box_from("out", known.out),
          static_cast<placement>(known.placement),
          known.scale,
          copy_of<r2r_kind>("r2r_kinds", known.r2r_kinds, known.r2r_kind_count),
          known.transposed_in != 0,
          known.transposed_out != 0,
          known.only_moves != 0};
}

// Writes the box's bounds from `room` on.
anyfft_mpi_box write_box(const mpi::box& box, std::int64_t* room) {
  std::int64_t* const upper = std::ranges::copy(box.lower, room).out;
  std::ranges::copy(box.upper, upper);
  return {box.lower.size(), room, upper, 0, nullptr};
}

}  // namespace

anyfft_status anyfft_mpi_block(size_t entries, const int64_t* shape, const int* grid, int rank,
                               int64_t* lower, int64_t* upper) {
  if (entries == 0) return ANYFFT_OK;
  return as_status(
      [&] { write_block(entries, shape, grid, rank, &non_null("lower", lower), &non_null("upper", upper)); });
}

anyfft_status anyfft_mpi_slabs(MPI_Comm comm, anyfft_mpi_problem* problem, int64_t* bounds) {
  return as_status([&] {
    const auto [rank, ranks] = membership(comm);
    const anyfft_mpi_problem known = read_struct("problem", problem);
    const std::span lengths(known.lengths, known.lengths != nullptr ? known.dimensions : 0);
    if (!lengths.empty() && bounds == nullptr) refuse_null("bounds");
    const auto kind = static_cast<anyfft::kind>(known.kind);
    const bool backward = kind == kind::backward || kind == kind::real_backward;
    problem->in = write_box(slab(lengths, holds_half(kind, false), backward ? 1 : 0, rank, ranks), bounds);
    problem->out = write_box(slab(lengths, holds_half(kind, true), backward ? 0 : 1, rank, ranks),
                             bounds + 2 * lengths.size());
  });
}

anyfft_status anyfft_mpi_plan_create(MPI_Comm comm, const anyfft_mpi_problem* problem,
                                     const anyfft_options* options, anyfft_mpi_plan** plan) {
  return as_status([&] {
    if (plan != nullptr) *plan = nullptr;
    auto made = with_communicator(comm, [] { return std::make_unique<anyfft_mpi_plan>(); });
    Communicator& own = *made->comm;
    mpi::problem given;
    anyfft::options chosen;
    std::shared_ptr<Device> device;
    own.together(Call::create, [&] {
      if (plan == nullptr) refuse_null("plan");
      given = problem_from(problem);
      chosen = from_c(options);
      device = make_device(chosen, own.cpu_sharers());
    });
    const Task task = agreed_task(own, given);
    made->plan.emplace(own, device, std::span(&task, 1), chosen.external_scratch);
    own.together(Call::plan, [&] {
      made->problem = with_strides(given, task.problem);
      made->recipe = made->plan->recipe(0);
    });
    *plan = made.release();
  });
}

void anyfft_mpi_plan_destroy(anyfft_mpi_plan* plan) { delete plan; }

anyfft_status anyfft_mpi_plan_problem(const anyfft_mpi_plan* plan, anyfft_mpi_problem* problem) {
  return as_status([&] { write_struct("problem", to_c(non_null("plan", plan).problem), problem); });
}

size_t anyfft_mpi_plan_in_bytes(const anyfft_mpi_plan* plan) {
  return plan != nullptr ? plan->plan->problem(0).array_bytes(false) : 0;
}

size_t anyfft_mpi_plan_out_bytes(const anyfft_mpi_plan* plan) {
  return plan != nullptr ? plan->plan->problem(0).array_bytes(true) : 0;
}

size_t anyfft_mpi_plan_scratch_bytes(const anyfft_mpi_plan* plan) {
  return plan != nullptr ? plan->plan->scratch_bytes() : 0;
}

const char* anyfft_mpi_plan_recipe(const anyfft_mpi_plan* plan) {
  return plan != nullptr ? plan->recipe.c_str() : "";
}

anyfft_status anyfft_mpi_execute(anyfft_mpi_plan* plan, const void* in, void* out,
                                 const anyfft_resources* resources) {
  const anyfft_array input = Input(in), output = Output(out);
  return anyfft_mpi_execute_typed(plan, &input, &output, resources);
}

anyfft_status anyfft_mpi_execute_typed(anyfft_mpi_plan* plan, const anyfft_array* in, const anyfft_array* out,
                                       const anyfft_resources* resources) {
  return as_status([&] {
    const anyfft_array* const input = in != nullptr ? in : out;
    anyfft::resources brought;
    non_null("plan", plan).comm->together(Call::execute, [&] {
      const anyfft_array& output = non_null("out", out);
      brought = from_c(resources);
      plan->plan->check_arrays(0, *input, output, in == nullptr, brought.scratch);
    });
    plan->plan->execute(0, Call::execute, input->data, const_cast<void*>(out->data), brought);
  });
}

anyfft_status anyfft_mpi_agree(anyfft_mpi_plan* plan, anyfft_status status) {
  return as_status(
      [&] { non_null("plan", plan).comm->together(Call::agree, [&] { throw_if_failed(status); }); });
}
