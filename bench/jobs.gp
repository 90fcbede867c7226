# The plot of docs/jobs.md, from the columns that the two benchmarks of jobs write with --csv:
#   gnuplot -c bench/jobs.gp docs/jobs-results.csv > docs/jobs-speed.svg
set terminal svg size 860,440 font "sans-serif,13" background "white"
set datafile separator comma
set datafile columnheaders

set logscale x 2
set xrange [0.9:24]
set xtics (1, 2, 3, 5, 10, 20) nomirror format "%g×"
set xlabel "Speed"
set yrange [12.6:-0.6]
set ytics nomirror scale 0
set grid linetype 1 linecolor "#e4e4e4"
set border 3
set tmargin 3
set key at screen 0.5, 0.98 center top horizontal maxrows 1 samplen 1

plot ARG1 using "gpu_over_peer":0:ytic(strcol("job")." ".strcol("gpu_data")) \
    pointtype 7 linecolor "#1f6fb4" title "H100, over PyTorch or CuPy", \
  ARG1 using "cpu_over_scipy":0 pointtype 9 linecolor "#d9720f" title "CPU, over SciPy", \
  ARG1 using "cpu_over_hand":0 pointtype 4 pointsize 0.8 linecolor "#555555" title "CPU, over the job by hand"
