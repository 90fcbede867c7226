// The anyfft command's arguments.
#include <CLI/CLI.hpp>
#include <iostream>
#include <string_view>

#include "commands.hpp"

namespace {

constexpr const char* shape_help =
    "A SHAPE is [KIND,][PRECISION,]LENGTHS[,BATCH][,LAYOUT], as in 1024, f32,2^20 or r2c,f64,480x640,10.\n"
    "KIND is c2c (the default), r2c, c2r, dct1 to dct4, dst1 to dst4, r2hc, hc2r or dht. "
    "The real-to-real kinds may also be given for each axis, as in dct2xdst1,48x64.\n"
    "PRECISION is f32 or f64 (the default). LENGTHS are slowest first.\n"
    "LAYOUT is packed (the default), inplace, or interleaved, where the stride is BATCH and the distance 1.\n"
    "A word by itself, such as float32, holds for every shape that does not say otherwise.\n"
    "A list has a shape on each line, or is a table with the columns kind, precision, lengths, batch and "
    "layout.";

// How many of the words are the command's own. The rest are a program to run, and its arguments.
int own_words(int argc, char** argv) {
  if (argc < 2 || argv[1] != std::string_view("run")) return argc;
  int count = 2;
  while (count < argc && argv[count][0] == '-') {
    if (argv[count++] == std::string_view("--")) break;
  }
  return count;
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace anyfft;
  cli::Arguments arguments;
  int (*chosen)(const cli::Arguments&) = nullptr;

  CLI::App app("Shows, checks and times AnyFFT's transforms, and runs programs on them.", "anyfft");
  app.set_version_flag("--version", ANYFFT_VERSION);
  app.require_subcommand(0, 1);
  const auto add = [&](const char* name, decltype(chosen) run, const char* description) {
    CLI::App* const command = app.add_subcommand(name, description)->callback([&, run] { chosen = run; });
    command->add_flag("--json", arguments.json, "Print JSON");
    return command;
  };
  add("info", cli::info, "The instruction sets, the devices, why an engine is missing, and the kernel cache");
  std::string engine_name;
  CLI::App* const bench = add("bench", cli::bench, "Time each shape");
  for (CLI::App* const command :
       {add("plan", cli::show_plans, "The recipe, passes and scratch of each shape; warms the kernel cache"),
        add("verify", cli::verify, "Check each shape against a wider reference"), bench}) {
    command->footer(shape_help);
    command
        ->add_option("SHAPE", arguments.shapes,
                     "What to transform, or a list whose name ends in .csv or .txt")
        ->type_name("");
    command->add_option("--list", arguments.lists, "A list of shapes with any name; - is standard input")
        ->type_name("FILE")
        ->allow_extra_args(false);
    command->add_option("--engine", engine_name, "cpu by default")
        ->transform(CLI::IsMember({"cpu", "cuda", "sycl"}, CLI::ignore_case));
    command->add_option("--threads", arguments.options.threads, "The most CPU threads; all CPUs by default")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""));
    command->add_flag("--in-place", arguments.in_place, "Write the output over the input");
    command->add_flag("--orthonormal", arguments.orthonormal, "Scale so as to keep the sum of squares");
  }
  bench->add_flag("--compare", arguments.compare, "Also time whichever of FFTW, MKL and cuFFT is installed")
      ->excludes("--orthonormal");
#ifndef _WIN32
  app.add_subcommand("run", "Run an unmodified program on AnyFFT, in place of FFTW and of oneMKL's DFT")
      ->usage("anyfft run [--report] [--] PROGRAM [ARGUMENT...]")
      ->callback([&] { chosen = cli::run_program; })
      ->add_flag("--report", arguments.report, "End with the program's shapes and the time in each");
#endif

  const int count = own_words(argc, argv);
  arguments.program = argv + count;
  try {
    app.parse(count, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : cli::misused;
  }
  if (chosen == nullptr) {
    std::cerr << app.help();
    return cli::misused;
  }
  arguments.names_engine = !engine_name.empty();
  if (engine_name == "cuda") arguments.options.engine = engine::cuda;
  if (engine_name == "sycl") arguments.options.engine = engine::sycl;
  const int status = chosen(arguments);
  if (!std::cout.flush()) throw std::runtime_error("anyfft: could not write to standard output");
  return status;
} catch (const std::invalid_argument& error) {
  std::cerr << error.what() << '\n';
  return anyfft::cli::misused;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return anyfft::cli::failed;
}
