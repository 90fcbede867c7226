// The C API from ISO C99.
#include <anyfft/anyfft.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require(condition, __LINE__)

static void require(int holds, int line) {
  if (holds) return;
  printf("line %d does not hold; the last failure was \"%s\"\n", line, anyfft_error_message());
  exit(1);
}

static int refused(anyfft_status status, const char* parameter) {
  return status == ANYFFT_INVALID_ARGUMENT && strcmp(anyfft_error_parameter(), parameter) == 0;
}

static int near(const double* actual, const double* expected, int count) {
  for (int i = 0; i < count; ++i) {
    if (!(fabs(actual[i] - expected[i]) < 1e-12)) return 0;
  }
  return 1;
}

// The manual's sample.
static int spectra(const float* samples, float* bins) {
  const int64_t length = 400;
  anyfft_axis axes[2];
  anyfft_problem problem = ANYFFT_PROBLEM_INIT;
  problem.precision = ANYFFT_F32;
  problem.kind = ANYFFT_REAL_FORWARD;

  anyfft_plan* plan = NULL;
  anyfft_status status = anyfft_dense(&problem, 1, &length, 1000, axes);  // 1,000 packed transforms.
  if (status == ANYFFT_OK) status = anyfft_plan_create(&problem, NULL, &plan);
  if (status == ANYFFT_OK) status = anyfft_execute(plan, samples, bins, NULL);
  if (status != ANYFFT_OK) puts(anyfft_error_message());
  anyfft_plan_destroy(plan);
  return status;
}

static void real_batch(void) {
  static float samples[400 * 1000], bins[2 * 201 * 1000];
  samples[400 * 999] = 3;
  REQUIRE(spectra(samples, bins) == ANYFFT_OK);
  REQUIRE(bins[0] == 0 && fabs(bins[2 * 201 * 1000 - 2] - 3.0) < 1e-5);
}

// The manual's sample of strides.
static void channels(void) {
  enum { n = 48000, bin_count = n / 2 + 1 };
  static float samples[3 * n], bins[2 * 3 * bin_count];
  for (int i = 0; i < 3 * n; ++i) samples[i] = (float)(i % 3);

  const anyfft_axis time = {n, 3, 1}, channel = {3, 1, bin_count};  // Length, input stride, output stride.
  anyfft_problem problem = ANYFFT_PROBLEM_INIT;
  problem.precision = ANYFFT_F32;
  problem.kind = ANYFFT_REAL_FORWARD;
  problem.rank = 1;
  problem.axes = &time;
  problem.batch_rank = 1;
  problem.batch = &channel;

  anyfft_plan* plan = NULL;
  REQUIRE(anyfft_plan_create(&problem, NULL, &plan) == ANYFFT_OK);
  REQUIRE(anyfft_execute(plan, samples, bins, NULL) == ANYFFT_OK);
  for (int i = 0; i < 3; ++i) REQUIRE(fabs(bins[2 * i * bin_count] - (double)i * n) < 0.1);
  anyfft_plan_destroy(plan);
}

static const anyfft_axis four = {4, 1, 1};

static anyfft_problem line_of_four(anyfft_kind kind) {
  anyfft_problem problem = ANYFFT_PROBLEM_INIT;
  problem.kind = kind;
  problem.rank = 1;
  problem.axes = &four;
  return problem;
}

static void cosine_in_place(void) {
  const anyfft_r2r_kind kind = ANYFFT_DCT1;
  anyfft_problem problem = line_of_four(ANYFFT_REAL_TO_REAL), kept = ANYFFT_PROBLEM_INIT;
  problem.placement = ANYFFT_IN_PLACE;
  problem.r2r_kind_count = 1;
  problem.r2r_kinds = &kind;
  anyfft_options options = ANYFFT_OPTIONS_INIT;
  options.external_scratch = 1;
  anyfft_plan* plan = NULL;
  REQUIRE(anyfft_plan_create(&problem, &options, &plan) == ANYFFT_OK);
  anyfft_clear_plan_cache();
  REQUIRE(anyfft_plan_problem(plan, &kept) == ANYFFT_OK);
  REQUIRE(kept.axes != &four && kept.axes[0].length == 4 && kept.r2r_kinds[0] == ANYFFT_DCT1);
  REQUIRE(strcmp(anyfft_engine_name(anyfft_plan_engine(plan)), "cpu") == 0 && *anyfft_plan_recipe(plan) != 0);

  size_t most = 0;
  REQUIRE(anyfft_max_scratch_bytes(&problem, 0, &most) == ANYFFT_OK &&
          most >= anyfft_plan_scratch_bytes(plan));
  anyfft_resources resources = ANYFFT_RESOURCES_INIT;
  resources.scratch = malloc(anyfft_plan_scratch_bytes(plan));
  double data[] = {1, 2, 3, 4};
  REQUIRE(anyfft_execute(plan, data, data, &resources) == ANYFFT_OK);
  REQUIRE(near(data, (const double[]){15, -4, 0, -1}, 4));
  free(resources.scratch);
  anyfft_plan_destroy(plan);
}

static void split_bins(void) {
  anyfft_problem problem = line_of_four(ANYFFT_REAL_FORWARD);
  problem.storage = ANYFFT_SPLIT;
  anyfft_plan* plan = NULL;
  REQUIRE(anyfft_plan_create(&problem, NULL, &plan) == ANYFFT_OK);
  const double in[] = {2, 3, -1, 4};
  double real[3], imag[3];
  REQUIRE(anyfft_execute_split(plan, in, NULL, real, imag, NULL) == ANYFFT_OK);
  REQUIRE(near(real, (const double[]){8, 3, -6}, 3) && near(imag, (const double[]){0, 1, 0}, 3));
  REQUIRE(refused(anyfft_execute(plan, in, real, NULL), "out"));
  anyfft_plan_destroy(plan);
}

static void bad_arguments(void) {
  anyfft_problem problem = line_of_four(ANYFFT_FORWARD);
  anyfft_plan* plan = NULL;
  double in[8] = {0}, out[8] = {7};
  REQUIRE(refused(anyfft_validate(NULL), "problem"));
  REQUIRE(strcmp(anyfft_error_message(), "anyfft: problem: is a null pointer") == 0);
  REQUIRE(strcmp(anyfft_error_reason(), "is a null pointer") == 0);
  REQUIRE(refused(anyfft_plan_create(&problem, NULL, NULL), "plan"));
  REQUIRE(refused(anyfft_execute(NULL, in, out, NULL), "plan"));
  REQUIRE(refused(anyfft_dense(&problem, 1, NULL, 1, NULL), "lengths"));
  REQUIRE(refused(anyfft_dense(&problem, 1, &four.length, 1, NULL), "axes"));
  REQUIRE(refused(anyfft_max_scratch_bytes(&problem, 0, NULL), "bytes"));

  REQUIRE(anyfft_plan_create(&problem, NULL, &plan) == ANYFFT_OK);
  const anyfft_array floats = {in, NULL, ANYFFT_HOLDS_F32 | ANYFFT_HOLDS_COMPLEX};
  const anyfft_array doubles = {out, NULL, ANYFFT_HOLDS_F64 | ANYFFT_HOLDS_COMPLEX};
  REQUIRE(refused(anyfft_execute(plan, NULL, out, NULL), "in"));
  REQUIRE(refused(anyfft_execute(plan, out, out, NULL), "placement"));
  REQUIRE(refused(anyfft_execute_typed(plan, &floats, &doubles, NULL), "in"));
  REQUIRE(refused(anyfft_execute_typed(plan, NULL, &doubles, NULL), "placement"));
  REQUIRE(refused(anyfft_execute_typed(plan, &doubles, NULL, NULL), "out"));
  REQUIRE(out[0] == 7);
  anyfft_plan_destroy(plan);

  problem.batch_rank = 1;
  REQUIRE(refused(anyfft_plan_create(&problem, NULL, &plan), "batch") && plan == NULL);
  problem = line_of_four(99);
  REQUIRE(refused(anyfft_validate(&problem), "kind"));
}

static void structs_of_other_releases(void) {
  struct {
    anyfft_problem known;
    int64_t later_field;
  } later = {line_of_four(ANYFFT_FORWARD), 0};
  later.known.size = sizeof later;
  REQUIRE(anyfft_validate(&later.known) == ANYFFT_OK);
  later.later_field = 1;
  REQUIRE(anyfft_validate(&later.known) == ANYFFT_UNSUPPORTED);
  later.known.size = 0;
  REQUIRE(refused(anyfft_validate(&later.known), "problem.size"));

  // The sizes that release 0.2 gave them, which every later one must take.
  REQUIRE(sizeof(anyfft_problem) >= 104 && sizeof(anyfft_options) >= 40 && sizeof(anyfft_resources) >= 32);
  anyfft_options options = ANYFFT_OPTIONS_INIT;
  anyfft_plan* plan = NULL;
  later.known.size = 104;
  options.size = 40;
  REQUIRE(anyfft_plan_create(&later.known, &options, &plan) == ANYFFT_OK);
  double in[8] = {0}, out[8];
  anyfft_resources resources = ANYFFT_RESOURCES_INIT;
  resources.size = 32;
  REQUIRE(anyfft_execute(plan, in, out, &resources) == ANYFFT_OK);
  resources.size = 0;
  REQUIRE(refused(anyfft_execute(plan, in, out, &resources), "resources.size"));
  anyfft_plan_destroy(plan);
}

// The manual's sample.
static int smooth(const double* signal, const double* taps, double* result) {
  const int64_t samples = 4, tap_count = 2;
  anyfft_convolution job = ANYFFT_CONVOLUTION_INIT;
  job.in = (anyfft_layout){1, &samples, NULL};
  job.filter = (anyfft_layout){1, &tap_count, NULL};

  anyfft_plan *bare = NULL, *plan = NULL;
  anyfft_status status = anyfft_plan_convolution(&job, NULL, &bare);
  if (status == ANYFFT_OK) status = anyfft_plan_with_filter(bare, taps, NULL, NULL, &plan);
  anyfft_plan_destroy(bare);
  if (status == ANYFFT_OK) status = anyfft_execute(plan, signal, result, NULL);
  anyfft_plan_destroy(plan);
  return status;
}

static void jobs(void) {
  const double signal[] = {1, 2, 3, 4}, ones[] = {1, 1}, sums[] = {1, 3, 5, 7, 4}, powers[] = {9, 1, 49, 1};
  double result[5];
  REQUIRE(smooth(signal, ones, result) == ANYFFT_OK && near(result, sums, 5));

  const int64_t samples = 4;
  anyfft_stft job = ANYFFT_STFT_INIT;
  job.in = (anyfft_layout){1, &samples, NULL};
  job.window_length = 2;
  job.spectrum = ANYFFT_POWER;
  anyfft_plan* plan = NULL;
  REQUIRE(refused(anyfft_plan_stft(&job, NULL, &plan), "window"));
  job.window = ones;
  REQUIRE(refused(anyfft_plan_stft(&job, NULL, &plan), "hop"));
  job.hop = 2;
  REQUIRE(anyfft_plan_stft(&job, NULL, &plan) == ANYFFT_OK && anyfft_plan_filter_bytes(plan) == 0);
  anyfft_layout out = ANYFFT_LAYOUT_INIT;
  REQUIRE(anyfft_plan_out_layout(plan, &out) == ANYFFT_OK && out.rank == 2 && out.shape[0] == 2);
  REQUIRE(anyfft_execute(plan, signal, result, NULL) == ANYFFT_OK && near(result, powers, 4));
  anyfft_problem problem = ANYFFT_PROBLEM_INIT;
  REQUIRE(refused(anyfft_plan_problem(plan, &problem), "plan"));
  anyfft_plan_destroy(plan);
}

static void host(void) {
  anyfft_host host = ANYFFT_HOST_INIT;
  REQUIRE(anyfft_describe_host(&host) == ANYFFT_OK);
  REQUIRE(host.threads >= 1 && host.memory_bytes > 0 && *host.instruction_sets != 0);
  REQUIRE(strchr(anyfft_version(), '.') != NULL);
}

int main(void) {
  real_batch();
  channels();
  cosine_in_place();
  split_bins();
  bad_arguments();
  structs_of_other_releases();
  jobs();
  host();
  return 0;
}
