// A C99 program that calls every function of <anyfft/mpi.h>, on two ranks.
#include <anyfft/mpi.h>
#include <complex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(holds) require(holds, __LINE__)

static void require(int holds, int line) {
  if (holds) return;
  printf("line %d does not hold; the last error is \"%s\"\n", line, anyfft_error_message());
  exit(1);
}

static int refused(anyfft_status status, anyfft_status code, const char* parameter) {
  return status == code && strcmp(anyfft_error_parameter(), parameter) == 0;
}

// The manual's sample.
static anyfft_status transform(MPI_Comm comm, const double* field, double complex* modes) {
  const int64_t lengths[] = {4, 6};
  int64_t bounds[4 * 2];
  anyfft_mpi_problem problem = ANYFFT_MPI_PROBLEM_INIT;
  problem.kind = ANYFFT_REAL_FORWARD;
  problem.dimensions = 2;
  problem.lengths = lengths;

  anyfft_mpi_plan* plan = NULL;
  anyfft_status status = anyfft_mpi_slabs(comm, &problem, bounds);
  if (status == ANYFFT_OK) status = anyfft_mpi_plan_create(comm, &problem, NULL, &plan);
  if (status == ANYFFT_OK) status = anyfft_mpi_execute(plan, field, modes, NULL);
  anyfft_mpi_plan_destroy(plan);
  return status;
}

// An impulse in row 2, which rank 1 holds, gives bins that alternate from row to row.
static void slabs(int rank) {
  double field[2 * 6] = {0};
  double complex modes[4 * 2];
  field[0] = rank == 1 ? 3 : 0;
  REQUIRE(transform(MPI_COMM_WORLD, field, modes) == ANYFFT_OK);
  for (int i = 0; i < 4 * 2; ++i) REQUIRE(cabs(modes[i] - (i / 2 % 2 == 0 ? 3 : -3)) < 1e-14);
  REQUIRE(refused(transform(MPI_COMM_WORLD, rank == 1 ? NULL : field, modes), ANYFFT_INVALID_ARGUMENT, "in"));
  REQUIRE(strstr(anyfft_error_reason(), "on rank 1") != NULL);
  REQUIRE(refused(transform(MPI_COMM_NULL, field, modes), ANYFFT_INVALID_ARGUMENT, "comm"));
}

// Each rank has one column of a 2 by 2 array, with a gap between its elements.
static anyfft_mpi_plan* columns(int rank) {
  const int64_t lengths[] = {2, 2}, strides[] = {2, 1};
  const int grid[] = {1, 2};
  int64_t lower[2], upper[2];
  REQUIRE(anyfft_mpi_block(2, lengths, grid, rank, lower, upper) == ANYFFT_OK);
  const anyfft_mpi_box box = {2, lower, upper, 2, strides};
  // The struct as it first was, which ends after the scale.
  const anyfft_mpi_problem problem = {.size = offsetof(anyfft_mpi_problem, r2r_kind_count),
                                      .precision = ANYFFT_F32,
                                      .kind = ANYFFT_FORWARD,
                                      .dimensions = 2,
                                      .lengths = lengths,
                                      .count = 1,
                                      .in = box,
                                      .out = box,
                                      .placement = ANYFFT_IN_PLACE,
                                      .scale = 2,
                                      .only_moves = 1};
  anyfft_options options = ANYFFT_OPTIONS_INIT;
  options.external_scratch = 1;
  anyfft_mpi_plan* plan = NULL;
  REQUIRE(anyfft_mpi_plan_create(MPI_COMM_WORLD, &problem, &options, &plan) == ANYFFT_OK);
  return plan;
}

static void boxes(int rank) {
  anyfft_mpi_plan* plan = columns(rank);
  anyfft_mpi_problem kept = ANYFFT_MPI_PROBLEM_INIT;
  REQUIRE(anyfft_mpi_plan_problem(plan, &kept) == ANYFFT_OK);
  REQUIRE(kept.scale == 2 && kept.out.lower[1] == rank && kept.out.stride_count == 2 &&
          kept.out.strides[0] == 2);
  float complex data[4] = {1 + rank, 77, 3 + rank, 77};
  REQUIRE(anyfft_mpi_plan_in_bytes(plan) == sizeof data && anyfft_mpi_plan_out_bytes(plan) == sizeof data);
  REQUIRE(strstr(anyfft_mpi_plan_recipe(plan), "exchange") != NULL);

  anyfft_array array = {data, NULL, ANYFFT_HOLDS_F32 | ANYFFT_HOLDS_COMPLEX};
  REQUIRE(refused(anyfft_mpi_execute_typed(plan, NULL, &array, NULL), ANYFFT_INVALID_ARGUMENT, "scratch"));
  anyfft_resources resources = ANYFFT_RESOURCES_INIT;
  resources.scratch = malloc(anyfft_mpi_plan_scratch_bytes(plan));
  REQUIRE(anyfft_mpi_execute_typed(plan, NULL, &array, &resources) == ANYFFT_OK);
  REQUIRE(data[0] == (rank == 0 ? 20 : -4) && data[1] == 77 && data[2] == (rank == 0 ? -8 : 0));

  REQUIRE(refused(anyfft_mpi_execute_typed(plan, NULL, rank == 1 ? NULL : &array, &resources),
                  ANYFFT_INVALID_ARGUMENT, "out"));
  if (rank == 1) resources.size = 0;
  REQUIRE(
      refused(anyfft_mpi_execute(plan, data, data, &resources), ANYFFT_INVALID_ARGUMENT, "resources.size"));
  free(resources.scratch);

  REQUIRE(anyfft_mpi_agree(plan, ANYFFT_OK) == ANYFFT_OK);
  const anyfft_status own = rank == 1 ? anyfft_set_error(ANYFFT_OUT_OF_MEMORY, "mine", "failed") : ANYFFT_OK;
  REQUIRE(refused(anyfft_mpi_agree(plan, own), ANYFFT_OUT_OF_MEMORY, "mine"));
  anyfft_mpi_plan_destroy(plan);
}

// Rank 0 gives the good problem, and rank 1 the other.
static anyfft_status create(int rank, const anyfft_mpi_problem* good, const anyfft_mpi_problem* other) {
  anyfft_mpi_plan* plan = NULL;
  const anyfft_status status = anyfft_mpi_plan_create(MPI_COMM_WORLD, rank == 0 ? good : other, NULL, &plan);
  REQUIRE((plan != NULL) == (status == ANYFFT_OK));
  anyfft_mpi_plan_destroy(plan);
  return status;
}

static void mistakes(int rank) {
  const int64_t lengths[] = {4, 6}, bad_lengths[] = {4, 0};
  int64_t bounds[8], bad_bounds[8];
  anyfft_mpi_problem good = ANYFFT_MPI_PROBLEM_INIT;
  good.dimensions = 2;
  good.lengths = lengths;
  REQUIRE(refused(anyfft_mpi_slabs(MPI_COMM_WORLD, &good, NULL), ANYFFT_INVALID_ARGUMENT, "bounds"));
  REQUIRE(anyfft_mpi_slabs(MPI_COMM_WORLD, &good, bounds) == ANYFFT_OK);
  REQUIRE(refused(create(rank, &good, NULL), ANYFFT_INVALID_ARGUMENT, "problem"));

  anyfft_mpi_problem bad = good;
  for (int i = 0; i < 2; ++i) {
    bad.lengths = i == 0 ? bad_lengths : NULL;
    REQUIRE(anyfft_mpi_slabs(MPI_COMM_WORLD, &bad, bad_bounds) == ANYFFT_OK);
    REQUIRE(refused(create(rank, &good, &bad), ANYFFT_INVALID_ARGUMENT, "lengths"));
  }
  bad = good;
  bad.kind = ANYFFT_REAL_TO_REAL;
  REQUIRE(refused(create(rank, &good, &bad), ANYFFT_INVALID_ARGUMENT, "r2r_kinds"));

  // The struct of a later release.
  struct {
    anyfft_mpi_problem known;
    int64_t added;
  } later = {good, 0};
  later.known.size = sizeof later;
  REQUIRE(create(rank, &good, &later.known) == ANYFFT_OK);
  later.added = 1;
  REQUIRE(refused(create(rank, &good, &later.known), ANYFFT_UNSUPPORTED, "problem"));

  anyfft_mpi_plan* plan = NULL;
  REQUIRE(refused(anyfft_mpi_plan_create(MPI_COMM_WORLD, &good, NULL, rank == 1 ? NULL : &plan),
                  ANYFFT_INVALID_ARGUMENT, "plan"));
  REQUIRE(refused(anyfft_mpi_execute(NULL, bounds, bounds, NULL), ANYFFT_INVALID_ARGUMENT, "plan"));
  REQUIRE(anyfft_mpi_plan_in_bytes(NULL) == 0 && *anyfft_mpi_plan_recipe(NULL) == 0);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  slabs(rank);
  boxes(rank);
  mistakes(rank);
  MPI_Finalize();
  return 0;
}
