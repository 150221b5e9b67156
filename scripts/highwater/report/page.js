const style = {
  font: {family: "system-ui, sans-serif", size: 12, color: "#5b6876"},
  margin: {l: 56, r: 16, t: 30, b: 44},
  showlegend: true,
  legend: {orientation: "h", x: 0, y: 1.02, yanchor: "bottom"},
  // With nothing to drag or zoom, a swipe over a chart scrolls the page.
  dragmode: false,
  xaxis: {showgrid: false, zeroline: false, tickangle: 0, fixedrange: true},
  yaxis: {gridcolor: "#e9edf1", zerolinecolor: "#a9b6c4", fixedrange: true},
};

function draw(plot) {
  if (plot.data) return;
  const {data, layout} = JSON.parse(plot.dataset.figure);
  Plotly.newPlot(plot, data, {...layout, template: {layout: style}},
                 {displayModeBar: false, responsive: true});
}

// A project may have hundreds of models, so only the first are drawn before they come into view.
const plots = [...document.querySelectorAll(".plot")];
const nearView = new IntersectionObserver(
  entries => entries.filter(entry => entry.isIntersecting).forEach(entry => draw(entry.target)),
  {rootMargin: "600px"});
plots.slice(0, 8).forEach(draw);
plots.forEach(plot => nearView.observe(plot));
addEventListener("beforeprint", () => plots.forEach(draw));
