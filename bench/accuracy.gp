# The accuracy plot, from the output of accuracy.py:
#   gnuplot -c bench/accuracy.gp docs/accuracy.csv > docs/accuracy.svg
set terminal svg size 860,320 font "sans-serif,13" background "white"
set datafile separator comma
set datafile columnheaders

set logscale x
set xrange [3:1.5e6]
set xtics nomirror format "10^{%T}"
set xlabel "Length"
set yrange [0:14]
set ytics nomirror
set grid ytics linetype 1 linecolor "#e4e4e4"
set border 3
set key top left reverse Left samplen 2

bound(n, c) = c * sqrt(n < 4 ? 2 : log(n) / log(2))
error(library, factors) = strcol("factors") eq factors ? column(library) : NaN

set multiplot layout 1,2
do for [panel = 1:2] {
  factors = word("small large", panel)
  set title panel == 1 ? "Prime factors up to 31" : "A larger prime factor"
  set ylabel panel == 1 ? "Error, in units of rounding" : " "
  plot bound(x, 1.5 * panel) linecolor "#555555" dashtype 2 title "AnyFFT's bound", \
    ARG1 using "length":(error("scipy", factors)) pointtype 9 pointsize 0.5 linecolor "#d9720f" title "SciPy", \
    ARG1 using "length":(error("anyfft", factors)) pointtype 7 pointsize 0.45 linecolor "#1f6fb4" title "AnyFFT"
  unset key
}
unset multiplot
