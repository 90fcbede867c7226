// A queue as an argument of the C and C++ APIs. The program does not link libanyfft_sycl: libanyfft loads it.
#include <anyfft/anyfft.h>

#include <algorithm>
#include <anyfft/sycl.hpp>
#include <complex>
#include <future>
#include <optional>

#include "support/expect.hpp"

namespace anyfft::verify {
namespace {

using Complex = std::complex<float>;
using Shared = std::vector<Complex, sycl::usm_allocator<Complex, sycl::usm::alloc::shared>>;

constexpr std::int64_t needs_scratch = 100003;

sycl::queue& default_queue() {
  static auto* const queue = new sycl::queue;
  return *queue;
}

problem in_place(std::int64_t length, kind kind = kind::forward) {
  return dense(precision::f32, kind, {length}, 1, placement::in_place);
}

options on_queue() { return {.engine = engine::sycl, .queue = &default_queue()}; }

Shared impulse(std::int64_t length, float height = 1) {
  Shared data(length, Complex(), default_queue());
  data[0] = height;
  return data;
}

bool is_flat(const Shared& bins, float height) {
  return std::ranges::all_of(bins, [&](Complex bin) { return std::abs(bin - height) < 1e-4F; });
}

TEST(Queue, ACallStartsAfterItsDependencies) {
  sycl::queue& queue = default_queue();
  Shared signal = impulse(1024, 0), spectrum = impulse(1024, 0);
  Complex *const in = signal.data(), *const out = spectrum.data();
  std::promise<void> go;
  const sycl::event filled = queue.submit([&](sycl::handler& group) {
    group.host_task([in, started = go.get_future().share()] {
      started.wait();
      in[0] = 3;
    });
  });

  const anyfft::plan plan(anyfft::dense(anyfft::precision::f32, anyfft::kind::forward, {1024}),
                          {.engine = anyfft::engine::sycl, .queue = &queue});
  sycl::event done = anyfft::submit(plan, in, out, {filled});
  go.set_value();
  done.wait();
  EXPECT_EQ(plan.engine(), engine::sycl);
  EXPECT_TRUE(is_flat(spectrum, 3));
}

TEST(Queue, InC) {
  const std::int64_t length = 60;
  std::array<anyfft_axis, 2> axes{};
  anyfft_problem problem = ANYFFT_PROBLEM_INIT;
  problem.precision = ANYFFT_F32;
  ASSERT_EQ(anyfft_dense(&problem, 1, &length, 1, axes.data()), ANYFFT_OK);
  sycl::queue& queue = default_queue();
  anyfft_options options = ANYFFT_OPTIONS_INIT;
  options.engine = ANYFFT_ENGINE_SYCL;
  options.queue = &queue;
  anyfft_plan* plan = nullptr;
  ASSERT_EQ(anyfft_plan_create(&problem, &options, &plan), ANYFFT_OK) << anyfft_error_message();

  Shared in = impulse(length, 2), out = impulse(length, 0);
  sycl::event done;
  anyfft_submission submission = ANYFFT_SUBMISSION_INIT;
  submission.event = &done;
  anyfft_resources resources = ANYFFT_RESOURCES_INIT;
  resources.submission = &submission;
  EXPECT_EQ(anyfft_execute(plan, in.data(), out.data(), &resources), ANYFFT_OK);
  done.wait();
  EXPECT_TRUE(is_flat(out, 2));

  submission.dependency_count = 1;
  EXPECT_EQ(anyfft_execute(plan, in.data(), out.data(), &resources), ANYFFT_INVALID_ARGUMENT);
  EXPECT_STREQ(anyfft_error_parameter(), "submission.dependencies");
  anyfft_plan_destroy(plan);
}

TEST(Queue, IsCopiedAndOrdersPlainCalls) {
  std::optional<sycl::queue> given(std::in_place, default_queue().get_context(), default_queue().get_device(),
                                   sycl::property::queue::in_order{});
  sycl::queue same = *given;
  const plan cached(in_place(60), on_queue());  // On another queue, which the next must not take over.
  const plan forward(in_place(60), {.engine = engine::sycl, .queue = &*given});
  given.reset();
  Shared data = impulse(60, 0);
  same.fill(data.data(), Complex(1), data.size());
  forward.execute(data.data());
  forward.execute(data.data());
  same.wait();
  EXPECT_TRUE(is_flat(data, 60));
}

TEST(Queue, TakesACosineTransform) {
  problem cosine = in_place(4, kind::real_to_real);
  cosine.r2r_kinds = {r2r_kind::dct1};
  std::vector<float, sycl::usm_allocator<float, sycl::usm::alloc::shared>> data({1, 2, 3, 4},
                                                                                default_queue());
  submit(plan(cosine, on_queue()), data.data()).wait();
  EXPECT_TRUE(std::ranges::equal(data, std::array{15.0F, -4.0F, 0.0F, -1.0F},
                                 [](float a, float b) { return std::abs(a - b) < 1e-5F; }));
}

TEST(Scratch, IsThePlansOrTheGroupsOrTheCalls) {
  options grouped = on_queue(), external = on_queue();
  grouped.scratch_group = &grouped;
  external.external_scratch = true;
  const problem forward = in_place(needs_scratch), backward = in_place(needs_scratch, kind::backward);
  const plan bringing(forward, external);
  ASSERT_GT(bringing.scratch_bytes(), 0);
  EXPECT_GE(detail::max_scratch_bytes(forward, 1), bringing.scratch_bytes());

  std::vector<Shared> data(5, impulse(needs_scratch));
  Shared scratch = impulse(static_cast<std::int64_t>(bringing.scratch_bytes() / sizeof(Complex)));
  EXPECT_TRUE(refuses("scratch", [&] { submit(bringing, data[0].data()); }));
  std::vector<sycl::event> calls{submit(bringing, data[0].data(), {}, scratch.data())};
  {  // Nothing orders these calls, and their plans go before they end.
    const plan own(forward, on_queue()), first(forward, grouped), second(backward, grouped);
    for (const plan* each : {&own, &own, &first, &second})
      calls.push_back(submit(*each, data[calls.size()].data()));
  }
  sycl::event::wait(calls);
  for (const Shared& each : data) EXPECT_TRUE(is_flat(each, 1));
}

TEST(Refusals, NameWhatIsMissingOrOutOfPlace) {
  EXPECT_TRUE(
      refuses("queue", [] { const plan made(in_place(8), {.engine = engine::sycl}); }, errc::unavailable));
  EXPECT_TRUE(refuses("queue", [] { const plan made(in_place(8), {.queue = &default_queue()}); }));
  EXPECT_TRUE(refuses("axes[0].length", [] { const plan made({.axes = {{0}}}, {.engine = engine::sycl}); }));

  Shared data = impulse(1024);
  const plan queued(in_place(8), on_queue());
  EXPECT_TRUE(refuses("stream", [&] { queued.execute(data.data(), {.stream = &default_queue()}); }));
  for (const std::int64_t length : {8, 1024})
    EXPECT_TRUE(refuses("submission", [&] { submit(plan(in_place(length)), data.data()); }));
  default_queue().wait();
  EXPECT_EQ(data[1], Complex());
}

}  // namespace
}  // namespace anyfft::verify
