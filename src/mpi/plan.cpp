// The native front of distributed transforms.
#include <anyfft/mpi.hpp>
#include <optional>

#include "mpi/commit.hpp"

namespace anyfft {
namespace detail::distributed {

class Plan {
 public:
  void commit(const mpi::problem& given, const options& options) {
    std::shared_ptr<Backend> backend;
    comm->together(Call::create, [&] { backend = make_backend(options, comm->sharers()); });
    const Task task = agreed_task(*comm, given);
    request = task.request;
    external_scratch_ = options.external_scratch;
    committed = distributed::commit(*comm, backend, {&task, 1}, external_scratch_);
    comm->together(Call::commit, [&] {
      problem = with_strides(given, request);
      recipe = committed.runners[0]->recipe();
    });
  }

  void execute(const Input& in, const Output& out, bool one_array, const resources& resources) {
    comm->together(Call::execute, [&] {
      if (one_array && !request.transform.in_place)
        refuse("placement", "is out of place, but the call has only one array");
      check_type(false, in.holds);
      check_type(true, out.holds);
      request.check_arrays(in.data, out.data, "placement");
      if (external_scratch_ && resources.scratch == nullptr && committed.scratch_bytes != 0) {
        refuse("scratch", "is a null pointer, but the plan was made with external_scratch and needs " +
                              std::to_string(committed.scratch_bytes) + " bytes");
      }
    });
    Workspace workspace = committed.workspace;
    if (resources.scratch != nullptr)
      workspace.scratch = {Backend::Memory(), static_cast<std::byte*>(resources.scratch)};
    committed.runners[0]->run(*comm, Call::execute, in.data, const_cast<void*>(out.data), workspace,
                              resources.stream);
  }

  std::optional<Communicator> comm;
  Request request{};
  Committed committed;
  mpi::problem problem;
  std::string recipe;

 private:
  void check_type(bool output, unsigned given) const {
    const Transform& transform = request.transform;
    const bool single = transform.precision == precision::f32, reals = transform.has_reals(output);
    const unsigned needed =
        (single ? ANYFFT_HOLDS_F32 : ANYFFT_HOLDS_F64) | (reals ? ANYFFT_HOLDS_REAL : ANYFFT_HOLDS_COMPLEX);
    // One array holds the reals and then the bins, so it may have either type.
    if (transform.in_place && transform.is_real() && (given & ANYFFT_HOLDS_SPLIT) == 0)
      given |= ANYFFT_HOLDS_REAL | ANYFFT_HOLDS_COMPLEX;
    if ((given & needed) == needed) return;
    const std::string real = single ? "float" : "double";
    refuse(output ? "out" : "in", "has the wrong element type: this plan takes a pointer to " +
                                      (reals ? real : "std::complex<" + real + ">"));
  }

  bool external_scratch_ = false;
};

}  // namespace detail::distributed

namespace mpi {

problem slabs(MPI_Comm comm, precision precision, kind kind, const std::vector<std::int64_t>& lengths,
              placement placement) {
  using namespace detail::distributed;
  problem result{.precision = precision, .kind = kind, .lengths = lengths, .placement = placement};
  const Transform transform = validated_transform(result);
  const auto [rank, ranks] = membership(comm);
  const bool backward = transform.is_backward();
  (backward ? result.out : result.in) = slab(transform, transform.is_real(), 0, rank, ranks);
  (backward ? result.in : result.out) = slab(transform, false, 1, rank, ranks);
  return result;
}

plan::plan(MPI_Comm comm, const mpi::problem& problem, const options& options)
    : plan_(detail::distributed::with_communicator(
          comm, [] { return std::make_shared<detail::distributed::Plan>(); })) {
  plan_->commit(problem, options);
}

void plan::execute(const detail::Input& in, const detail::Output& out, const resources& resources) const {
  plan_->execute(in, out, false, resources);
}

void plan::execute(const detail::Output& data, const resources& resources) const {
  detail::Input in(data.data);
  in.holds = data.holds;
  plan_->execute(in, data, true, resources);
}

const problem& plan::problem() const noexcept { return plan_->problem; }
std::size_t plan::in_bytes() const noexcept { return plan_->request.array_bytes(false); }
std::size_t plan::out_bytes() const noexcept { return plan_->request.array_bytes(true); }
std::size_t plan::scratch_bytes() const noexcept { return plan_->committed.scratch_bytes; }
const std::string& plan::recipe() const noexcept { return plan_->recipe; }

}  // namespace mpi
}  // namespace anyfft
