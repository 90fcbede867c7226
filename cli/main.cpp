// The anyfft command's arguments.
#include <CLI/CLI.hpp>
#include <iostream>
#include <string_view>

#include "commands.hpp"

namespace {

constexpr const char* shape_help =
    "A SHAPE is KIND,PRECISION,LENGTHS[,BATCH[,LAYOUT]], as in c2c,f32,4096 or r2c,f64,480x640,10. "
    "KIND is c2c, r2c, c2r, or a real-to-real kind: dct1 to dct4, dst1 to dst4, r2hc, hc2r or dht. "
    "Those may also be given for each axis, as in dct2xdst1,f64,48x64. "
    "PRECISION is f32 or f64. LENGTHS are slowest first. "
    "LAYOUT is packed (the default) or interleaved, where the stride is BATCH and the distance 1.";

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
  std::string engine_name = "cpu";
  for (CLI::App* const command :
       {add("plan", cli::show_plans, "The recipe, passes and scratch of each shape; warms the kernel cache"),
        add("verify", cli::verify, "Check each shape against a wider reference"),
        add("bench", cli::bench, "Time each shape")}) {
    command->footer(shape_help);
    command->add_option("SHAPE", arguments.shapes, "What to transform")->required()->type_name("");
    command->add_option("--engine", engine_name, "cpu by default")->check(CLI::IsMember({"cpu", "cuda"}));
    command->add_option("--threads", arguments.options.threads, "The most CPU threads; all CPUs by default")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""));
    command->add_flag("--in-place", arguments.in_place, "Write the output over the input");
    command->add_flag("--orthonormal", arguments.orthonormal, "Scale so as to keep the sum of squares");
  }
  app.add_subcommand("run", "Run an unmodified program on AnyFFT, in place of FFTW and of oneMKL's DFT")
      ->usage("anyfft run [--report] [--] PROGRAM [ARGUMENT...]")
      ->callback([&] { chosen = cli::run_program; })
      ->add_flag("--report", arguments.report, "End with the program's shapes and the time in each");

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
  if (engine_name == "cuda") arguments.options.engine = engine::cuda;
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
