// What can be checked with NVRTC and no GPU.
#include "backends/cuda/compiler.hpp"

#include <algorithm>
#include <set>

#include "gpu/devices.hpp"
#include "gpu/operands.hpp"
#include "gpu/run/launches.hpp"
#include "gpu/run/source.hpp"
#include "gpu/samples.hpp"
#include "support/expect.hpp"

namespace anyfft::verify {
namespace {

namespace cuda = detail::cuda;
namespace gpu = detail::gpu;

constexpr int any_driver = 13000;

// The branches of the kernel's source that a shape takes.
std::set<std::string> features(const gpu::Pass& pass) {
  const gpu::Shape& shape = pass.shape;
  std::set<std::string> found{shape.wide ? "wide" : "narrow"};
  if (shape.ahead != 0) found.insert(shape.range != 0 ? "prefetch a range" : "prefetch points");
  if (shape.collected != 0) found.insert("collect");
  if (shape.in.type != gpu::Stored::native)
    found.insert("load type " + std::to_string(static_cast<int>(shape.in.type)));
  if (shape.out.type != gpu::Stored::native)
    found.insert("store type " + std::to_string(static_cast<int>(shape.out.type)));
  found.insert("load format " + std::to_string(static_cast<int>(shape.in.format)));
  found.insert("store format " + std::to_string(static_cast<int>(shape.out.format)));
  for (const auto& [chain, way] : {std::pair(pass.loads, std::string("load ")), {pass.stores, "store "}}) {
    for (const gpu::AnyOperation& any : chain)
      found.insert(way + std::visit([](const auto& each) { return each.name; }, any));
  }
  for (const auto& stage : std::span(shape.stages, shape.stage_count)) {
    if (stage.share != 0) found.insert(&stage == shape.stages ? "first stage sends" : "later stage sends");
    found.insert("butterfly " + std::to_string(static_cast<int>(stage.butterfly)));
  }
  return found;
}

void expect_every_family_compiles(Limits limits, int architecture) {
  const cuda::Compiler compiler(any_driver);
  std::set<std::string> covered;
  std::vector<AnyJob> samples = job_samples();
  for (const problem& sample : kernel_samples()) samples.emplace_back(sample);
  for (const AnyJob& sample : samples) {
    const detail::Problem problem = problem_of(sample);
    if (problem.split) limits.max_groups = 1;  // From here on, positions have 64 bits.
    for (const gpu::Pass& pass : gpu::plan(problem, limits).passes) {
      if (std::ranges::includes(covered, features(pass))) continue;
      const std::string source = cuda::kernel_source(pass, static_cast<int>(problem.real_bytes()));
      EXPECT_TRUE(compiler.compile(source, architecture).starts_with("\177ELF")) << describe(pass);
      covered.merge(features(pass));
    }
  }
  // A new operation needs a sample.
  const auto expect_compiled = [&]<class... Operations>(const std::variant<Operations...>& /*any*/) {
    for (const std::string& name : {std::string(Operations::name)...})
      EXPECT_TRUE(covered.contains("load " + name) || covered.contains("store " + name)) << name;
  };
  expect_compiled(gpu::AnyOperation{});
  constexpr int widths = 2, formats = 2 * 3, types = 4 + 2, butterflies = 8, operations = 2 * 9 + 5;
  EXPECT_GE(covered.size(),
            widths + formats + types + butterflies + operations + (limits.max_cluster > 1 ? 5 : 2))
      << testing::PrintToString(covered);
}

TEST(Compiler, TakesEveryFamilyForTuring) { expect_every_family_compiles(t4, 75); }
TEST(Compiler, TakesEveryFamilyForHopper) { expect_every_family_compiles(h100, 90); }

void compile_with_code(kind kind, const std::string& load, const std::string& store) {
  const problem request = dense(
      {.precision = precision::f32, .kind = kind, .load = {.source = load}, .store = {.source = store}}, {4});
  const gpu::Pass pass = gpu::plan(detail::validated(request), h100).passes.at(0);
  const auto compile = [](const std::string& source) {
    return cuda::Compiler(any_driver).compile(source, 90);
  };
  EXPECT_TRUE(gpu::compile_callers_code(pass, cuda::kernel_source(pass, 4), compile).starts_with("\177ELF"));
}

TEST(Compiler, TakesTheCallersCode) {
  compile_with_code(kind::real_forward, "x = expf(x) * offset;  // A comment.",
                    "x *= 0.5; x *= x; x.im = x.re;");
}

TEST(Compiler, NamesTheCodeThatDoesNotCompile) {
  EXPECT_TRUE(
      refuses("load.source", [] { compile_with_code(kind::real_forward, "x.re = 0;", "x.re = 0;"); }));
  EXPECT_TRUE(refuses("store.source", [] { compile_with_code(kind::forward, "int unused;", "x = y;"); }));
  EXPECT_TRUE(refuses("store.source", [] { compile_with_code(kind::forward, "", "{"); }));
}

TEST(Compiler, SaysWhenNoNvrtcSuitsTheDriver) {
  EXPECT_TRUE(refuses("engine", [] { cuda::Compiler{11080}; }, errc::unavailable));
}

TEST(Compiler, SaysWhenItDoesNotKnowTheDevice) {
  EXPECT_TRUE(refuses("device", [] { return cuda::Compiler(any_driver).compile("", 1); }, errc::unsupported));
}

TEST(Engine, SaysWhenThereIsNoDriverOrDevice) {
  try {
    const plan plan(dense(precision::f32, kind::forward, {8}), {.engine = engine::cuda, .device = 1000});
    FAIL() << "It made " << plan.recipe();
  } catch (const error& refusal) {
    EXPECT_EQ(refusal.code(), errc::unavailable);
    EXPECT_TRUE(refusal.parameter() == "device" ||
                refusal.reason().find("NVIDIA driver") != std::string::npos)
        << refusal.what();
  }
}

}  // namespace
}  // namespace anyfft::verify
