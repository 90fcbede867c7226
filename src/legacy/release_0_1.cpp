// What libanyfft exported in release 0.1, for programs that were built then. It only forwards to the C API.
#include "legacy/release_0_1.hpp"

#include <memory>
#include <sstream>
#include <string>

namespace anyfft {

struct problem {
  anyfft::precision precision;
  anyfft::kind kind;
  std::vector<anyfft_axis> axes, batch;
  std::int64_t in_offset, out_offset;
  anyfft::placement placement;
  anyfft::storage storage;
  double scale;
};

namespace legacy {
namespace {

constexpr std::string_view prefix = "anyfft: ", separator = ": ";

anyfft_problem c_problem_of(const problem& given) {
  anyfft_problem result = ANYFFT_PROBLEM_INIT;
  result.precision = static_cast<anyfft_precision>(given.precision);
  result.kind = static_cast<anyfft_kind>(given.kind);
  result.rank = given.axes.size();
  result.axes = given.axes.data();
  result.batch_rank = given.batch.size();
  result.batch = given.batch.data();
  result.in_offset = given.in_offset;
  result.out_offset = given.out_offset;
  result.placement = static_cast<anyfft_placement>(given.placement);
  result.storage = static_cast<anyfft_storage>(given.storage);
  result.scale = given.scale;
  return result;
}

struct Plan {
  Plan(const problem& given, const options& options) : request(given) {
    const anyfft_problem c_problem = c_problem_of(given);
    const anyfft_options c_options = to_c(options);
    anyfft_plan* made = nullptr;
    throw_if_failed(anyfft_plan_create(&c_problem, &c_options, &made));
    handle.reset(made);
    anyfft_plan_keep(made);  // That release's one-line calls make a plan like any other.
    recipe = anyfft_plan_recipe(made);
  }

  void execute(const anyfft_array* in, const anyfft_array& out, const resources& resources) const {
    const anyfft_resources brought = to_c(resources);
    throw_if_failed(anyfft_execute_typed(handle.get(), in, &out, &brought));
  }

  problem request;
  std::unique_ptr<anyfft_plan, void (*)(anyfft_plan*)> handle{nullptr, anyfft_plan_destroy};
  std::string recipe;
};

}  // namespace
}  // namespace legacy

error::error(errc code, std::string_view parameter, std::string_view reason)
    : std::runtime_error(
          std::string(legacy::prefix).append(parameter).append(legacy::separator).append(reason)),
      code_(code),
      parameter_size_(parameter.size()) {}

std::string_view error::parameter() const noexcept {
  return {what() + legacy::prefix.size(), parameter_size_};
}

std::string_view error::reason() const noexcept {
  return what() + legacy::prefix.size() + parameter_size_ + legacy::separator.size();
}

class ANYFFT_API plan {
 public:
  plan(const anyfft::problem& problem, const anyfft::options& options);
  void execute(const detail::Array<const void>& in, const detail::Array<void>& out,
               const anyfft::resources& resources) const;
  void execute(const detail::Array<void>& data, const anyfft::resources& resources) const;
  [[nodiscard]] const anyfft::problem& problem() const noexcept;
  [[nodiscard]] anyfft::engine engine() const noexcept;
  [[nodiscard]] const std::string& recipe() const noexcept;
  [[nodiscard]] std::size_t scratch_bytes() const noexcept;

 private:
  [[nodiscard]] const legacy::Plan& state() const { return *static_cast<const legacy::Plan*>(state_.get()); }

  std::shared_ptr<const void> state_;
};

plan::plan(const anyfft::problem& problem, const anyfft::options& options)
    : state_(std::make_shared<const legacy::Plan>(problem, options)) {}

void plan::execute(const detail::Array<const void>& in, const detail::Array<void>& out,
                   const anyfft::resources& resources) const {
  const anyfft_array input = legacy::to_c(in);
  state().execute(&input, legacy::to_c(out), resources);
}

void plan::execute(const detail::Array<void>& data, const anyfft::resources& resources) const {
  state().execute(nullptr, legacy::to_c(data), resources);
}

const problem& plan::problem() const noexcept { return state().request; }
engine plan::engine() const noexcept { return anyfft::engine{anyfft_plan_engine(state().handle.get())}; }
const std::string& plan::recipe() const noexcept { return state().recipe; }
std::size_t plan::scratch_bytes() const noexcept { return anyfft_plan_scratch_bytes(state().handle.get()); }

ANYFFT_API problem dense(precision precision, kind kind, const std::vector<std::int64_t>& lengths,
                         std::int64_t count, placement placement) {
  problem result{precision, kind, {}, {}, 0, 0, placement, storage{ANYFFT_INTERLEAVED}, 1};
  anyfft_problem layout = legacy::c_problem_of(result);
  std::vector<anyfft_axis> axes(lengths.size() + 1);
  legacy::throw_if_failed(anyfft_dense(&layout, lengths.size(), lengths.data(), count, axes.data()));
  result.axes.assign(layout.axes, layout.axes + layout.rank);
  result.batch.assign(layout.batch, layout.batch + layout.batch_rank);
  return result;
}

ANYFFT_API void validate(const problem& problem) {
  const anyfft_problem request = legacy::c_problem_of(problem);
  legacy::throw_if_failed(anyfft_validate(&request));
}

ANYFFT_API std::string_view name(engine engine) noexcept {
  return anyfft_engine_name(static_cast<anyfft_engine>(engine));
}

ANYFFT_API void clear_plan_cache() { anyfft_clear_plan_cache(); }

namespace detail {

ANYFFT_API std::size_t max_scratch_bytes(const problem& problem, int threads) {
  const anyfft_problem request = legacy::c_problem_of(problem);
  std::size_t bytes = 0;
  legacy::throw_if_failed(anyfft_max_scratch_bytes(&request, threads, &bytes));
  return bytes;
}

struct Inventory {
  std::vector<std::string> instruction_sets;
  int cpus;
  std::size_t memory_bytes;
  std::string kernel_cache;
};

ANYFFT_API Inventory inventory() {
  anyfft_host host = ANYFFT_HOST_INIT;
  legacy::throw_if_failed(anyfft_describe_host(&host));
  Inventory found{{}, static_cast<int>(host.threads), host.memory_bytes, host.kernel_cache};
  std::istringstream names(host.instruction_sets);
  for (std::string each; names >> each;) found.instruction_sets.push_back(each);
  return found;
}

// Only that release's libanyfft_sycl calls these two, for kernels that today's plans do not fit.
namespace portable {

class Device;
struct Capabilities;

ANYFFT_API int attach(const std::shared_ptr<Device>& /*device*/) {
  throw error(errc{ANYFFT_UNAVAILABLE - 1}, "engine",
              std::string("libanyfft_sycl is of release 0.1, but libanyfft is ") + anyfft_version() +
                  ". Install the two together");
}

ANYFFT_API void announce(const Capabilities& /*capabilities*/) {}

}  // namespace portable
}  // namespace detail
}  // namespace anyfft
