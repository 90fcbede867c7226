#include "distributed_plan.hpp"

#include <cstring>
#include <optional>

#include "../plan.hpp"
#include "mpi/plan.hpp"

namespace ANYFFT_FFTW_NAMESPACE {
namespace {

namespace distributed = detail::distributed;
using distributed::Call;

class DistributedPlan final : public Delegate {
 public:
  // Collective.
  void prepare(const MpiRequest& request, mpi::problem& problem);

  void execute(void* in, void* out) override;
  [[nodiscard]] std::string description() const override { return plan_ ? plan_->recipe(0) : "nothing"; }

  std::optional<distributed::Communicator> comm;

 private:
  std::optional<distributed::Plan> plan_;  // Unless `howmany` is 0.
};

void DistributedPlan::prepare(const MpiRequest& request, mpi::problem& problem) {
  distributed::Communicator& own = *comm;
  std::shared_ptr<distributed::Device> device;
  own.together(Call::plan, [&] {
    problem = problem_of(request, {own.rank(), own.ranks()});
    device = distributed::make_host_device(FFTW(planner_nthreads)(), own.cpu_sharers());
  });
  own.require_same({{"howmany", request.extent.howmany}, {"flags", request.flags & mpi_flags}});
  // A rank that holds nothing may pass any pointers, and two null ones look in place.
  if (own.is_true_on_all(request.arrays.in == request.arrays.out)) problem.placement = placement::in_place;
  const distributed::Task task = agreed_task(own, problem);
  if (request.extent.howmany != 0) plan_.emplace(own, device, std::span(&task, 1), false);
}

// A rank whose arrays are not placed as planned copies its input, which the others need not know.
void DistributedPlan::execute(void* in, void* out) {
  if (!plan_) return;
  const distributed::RankProblem& problem = plan_->problem(0);
  const distributed::Transform& transform = problem.transform;
  const std::size_t in_bytes =
      problem.in.elements_to_allocate() * transform.element_bytes(transform.has_reals(false));
  std::vector<std::byte> copy;
  comm->together(Call::execute, [&] {
    if (transform.in_place != (in == out)) {
      if (!transform.in_place) copy.resize(in_bytes);
      void* const source = transform.in_place ? out : copy.data();
      if (in_bytes != 0 && in == nullptr) detail::refuse_null("in");
      if (in_bytes != 0 && source == nullptr) detail::refuse_null("out");
      if (in_bytes != 0) std::memmove(source, in, in_bytes);
      in = source;
    }
    plan_->check_arrays(0, detail::Input(in), detail::Output(out), false, nullptr);
  });
  plan_->execute(0, Call::execute, in, out, {});
}

// Its strides are those of no serial plan, so wisdom tells the two apart.
Shape shape_of(const MpiRequest& request, const mpi::problem& problem, int ranks) {
  Shape shape{.kind = problem.kind,
              .loops = {{request.extent.howmany, -ranks, request.flags & mpi_flags}},
              .r2r_kinds = problem.r2r_kinds};
  for (const std::int64_t length : problem.lengths) shape.axes.push_back({length, 0, 0});
  return shape;
}

}  // namespace

FFTW(plan) distributed_plan_or_null(distributed::Handle comm, const MpiRequest& request) noexcept try {
  auto made = distributed::with_communicator(comm, [] { return std::make_unique<DistributedPlan>(); });
  mpi::problem problem;
  made->prepare(request, problem);
  std::unique_ptr<FFTW(plan_s), decltype(&FFTW(destroy_plan))> plan(nullptr, FFTW(destroy_plan));
  made->comm->together(Call::plan, [&] {
    const Shape shape = shape_of(request, problem, made->comm->ranks());
    plan.reset(FFTW(anyfft_delegating_plan)(&shape, &request.arrays, request.flags));
    if (plan == nullptr) throw error(errc::unavailable, "flags", "need more wisdom or memory than there is");
  });
  plan->delegate_to(std::move(made));
  return plan.release();
} catch (const std::exception& failure) {
  explain(failure);
  return nullptr;
}

}  // namespace ANYFFT_FFTW_NAMESPACE
