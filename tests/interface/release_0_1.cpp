// A program written for release 0.1, which calls all that its libanyfft offered. It is built with that
// release's headers, which gives the binary of then; with today's; and with Clang and libc++.
#include <anyfft/anyfft.hpp>
#include <cstdio>
#include <cstdlib>

namespace {

using Complex = std::complex<double>;

void require(bool holds, int line = __builtin_LINE()) {
  if (holds) return;
  std::printf("line %d does not hold\n", line);
  std::exit(1);
}

template <class Action>
bool refuses(std::string_view parameter, const Action& action) {
  try {
    action();
  } catch (const anyfft::error& error) {
    return error.code() == anyfft::errc::invalid_argument && error.parameter() == parameter &&
           error.what() == "anyfft: " + std::string(parameter) + ": " + std::string(error.reason());
  }
  return false;
}

void one_line() {
  const std::vector<double> signal{2, 3, -1, 4};
  std::vector<double> back(4);
  std::vector<Complex> bins(3);
  anyfft::forward(signal.data(), bins.data(), {4});
  require(bins == std::vector<Complex>{8, {3, 1}, -6});
  anyfft::backward(bins.data(), back.data(), {4}, 0.25);
  require(back == signal);
}

void plans() {
  using namespace anyfft;
  problem rows = dense(precision::f64, kind::forward, {2}, 2, placement::in_place);
  require(rows.axes == std::vector<axis>{{2, 1, 1}} && rows.batch == std::vector<axis>{{2, 2, 2}});
  rows.scale = 2;
  validate(rows);
  std::vector<plan> copies(2, plan(rows, {engine::cpu, 1, -1, true}));
  clear_plan_cache();
  copies.pop_back();
  const plan& kept = copies[0];
  require(kept.problem() == rows && name(kept.engine()) == "cpu" && !kept.recipe().empty());
  require(kept.scratch_bytes() <= detail::max_scratch_bytes(rows, 1));
  std::vector<double> scratch(kept.scratch_bytes() / 8 + 1);
  std::vector<Complex> data{3, 1, {0, 1}, 0};
  kept.execute(data.data(), {nullptr, scratch.data()});
  require(data == std::vector<Complex>{8, 4, {0, 2}, {0, 2}});

  std::vector<float> real{0, 1, 2}, imag{0, 4, 3};
  const plan parts({precision::f32, kind::backward, {{2}}, {}, 1, 1, placement::in_place, storage::split, 1});
  parts.execute(split{real.data(), imag.data()});
  require(real == std::vector<float>{0, 3, -1} && imag == std::vector<float>{0, 7, 1});
}

void errors() {
  using namespace anyfft;
  const plan apart(dense(precision::f64, kind::forward, {2}));
  std::vector<Complex> in(2), out(2);
  require(refuses("axes", [] { validate({}); }));
  require(refuses("count", [] { dense(precision::f32, kind::forward, {4}, 0); }));
  require(refuses("threads", [&] { return plan(apart.problem(), {engine::cpu, -1}); }));
  require(refuses("placement", [&] { apart.execute(in.data()); }));
  require(refuses("in", [&] { apart.execute(reinterpret_cast<float*>(in.data()), out.data()); }));
  require(refuses("mine", [] { throw error(errc::invalid_argument, "mine", "is thrown by the program"); }));
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): that fails the test too.
  one_line();
  plans();
  errors();
}
