# The plots of docs/performance.md, from the CSV output of the benchmarks:
#   gnuplot -c bench/plot.gp docs/cpu-results.csv "the faster peer" > docs/cpu-speed.svg
#   gnuplot -c bench/plot.gp docs/gpu-results.csv cuFFT > docs/gpu-speed.svg
set terminal svg size 860,340 font "sans-serif,13" background "white"
set datafile separator comma
set datafile columnheaders

groups = system("tail -n +2 ".ARG1." | cut -d, -f1 | uniq | xargs")
set xrange [0.5:words(groups) + 0.5]
set xtics 100 nomirror scale 0
set for [i = 1:words(groups)] xtics add (word(groups, i) i)
set logscale y 2
set yrange [0.6:7]
set ytics (0.75, 1, 1.5, 2, 3, 4, 6) nomirror format "%g×"
set ylabel "Speed over ".ARG2
set grid ytics linetype 1 linecolor "#e4e4e4"
set border 3
set key top right horizontal

# Cases keep the list's order within their group.
group(name) = sum [i = 1:words(groups)] (word(groups, i) eq name ? i : 0)
last = ""
place(name) = (seen = name eq last ? seen + 1 : 0, last = name, group(name) - 0.3 + 0.1 * (seen / 2))
speed(precision) = strcol("precision") eq precision ? column("speed") : NaN

plot 1 linecolor "#555555" notitle, \
  ARG1 using (place(strcol("group"))):(speed("f32")) pointtype 7 pointsize 0.7 linecolor "#1f6fb4" title "f32", \
  ARG1 using (place(strcol("group"))):(speed("f64")) pointtype 9 pointsize 0.8 linecolor "#d9720f" title "f64"
