// anyfft verify: each shape against a wider reference.
#include "each_shape.hpp"
#include "sycl.hpp"
#include "verify/cuda.hpp"
#include "verify/problems.hpp"

namespace anyfft::cli {
namespace {

class OnQueue final : public verify::Target {
 public:
  using Target::Target;

  void lend(std::span<std::byte> block, const Use& use) const override {
    const std::shared_ptr<std::byte> memory = sycl_queue().allocate(block.size());
    sycl_queue().copy(memory.get(), block.data(), block.size());
    use(memory.get(), nullptr);
    sycl_queue().copy(block.data(), memory.get(), block.size());
  }
};

std::unique_ptr<verify::Target> target_for(const options& options) {
  if (options.engine == engine::sycl) return std::make_unique<OnQueue>(options);
  if (options.engine == engine::cuda) return std::make_unique<verify::Gpu>();
  return std::make_unique<verify::Target>(options);
}

// As measured. The reference takes a convolution for prime factors above 61.
double checker_bytes(const problem& problem) {
  double bytes = 250 * points_of(problem.axes) * points_of(problem.batch);
  for (std::int64_t length : verify::logical_lengths(problem)) {
    if (problem.kind == kind::real_to_real) bytes += 1000 * static_cast<double>(length);
    for (int factor = 2; factor <= 61; ++factor) {
      while (length % factor == 0) length /= factor;
    }
    bytes += 750 * static_cast<double>(length);
  }
  return bytes;
}

void verify_shape(const problem& problem, const options& options, Report& report) {
  require_memory(checker_bytes(problem));
  report.json["recipe"] = plan(problem, options).recipe();
  std::vector problems{problem};
  if (problem.kind == kind::forward) problems.emplace_back(problem).kind = kind::backward;
  verify::Verdict worst;
  for (const anyfft::problem& each : problems) {
    const verify::Verdict verdict = verify::check(*target_for(options), each);
    if (!verdict.failure.empty()) throw std::runtime_error(verdict.failure);
    if (verdict.error >= worst.error) worst = verdict;
  }
  report.json.update({{"error", worst.error}, {"bound", worst.bound}});
  report.text << "ok: the error is " << worst.error << ", within " << worst.bound;
}

}  // namespace

int verify(const Arguments& arguments) {
  return for_each_shape(arguments, {arguments.options.engine}, verify_shape);
}

}  // namespace anyfft::cli
