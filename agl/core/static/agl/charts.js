// Draws every canvas[data-chart] with the Chart.js that the admin theme already ships.
(() => {
  const COLOURS = ["#8b5cf6", "#06b6d4", "#f59e0b", "#10b981", "#f43f5e", "#64748b", "#3b82f6"];
  const INK = "#8b93a1"; // legible on both the light and the dark theme
  const colour = (index) => COLOURS[index % COLOURS.length];

  function format(value, unit) {
    const number = value.toLocaleString("en", { maximumSignificantDigits: unit ? 3 : 21 });
    return unit === "$" ? `$${number}` : number + unit;
  }

  function draw(canvas) {
    const { kind, labels, series, unit, maximum } = JSON.parse(canvas.dataset.chart);
    const isRound = kind === "doughnut";
    const stacked = kind === "bar";
    const datasets = Object.entries(series).map(([label, data], index) => ({
      label,
      data,
      backgroundColor: isRound ? labels.map((_, slice) => colour(slice)) : colour(index),
      borderColor: colour(index),
      borderWidth: kind === "line" ? 2 : 0,
      pointRadius: labels.length > 60 ? 0 : 3,
      maxBarThickness: 40,
      spanGaps: true,
      clip: false,
    }));
    const scales = {
      x: { stacked, grid: { display: false }, ticks: { color: INK, autoSkipPadding: 24, maxRotation: 0 } },
      y: {
        stacked,
        beginAtZero: true,
        max: maximum ?? undefined,
        grid: { color: `${INK}33` },
        ticks: { color: INK, precision: unit ? undefined : 0, callback: (value) => format(value, unit) },
      },
    };
    new Chart(canvas, {
      type: kind,
      data: { labels, datasets },
      options: {
        animation: false,
        maintainAspectRatio: false,
        scales: isRound ? {} : scales,
        plugins: {
          legend: {
            display: isRound || datasets.length > 1,
            position: isRound ? "right" : "bottom",
            labels: { color: INK, boxWidth: 12 },
          },
          tooltip: { callbacks: { label: (item) => `${item.dataset.label}: ${format(item.raw, unit)}` } },
        },
      },
    });
  }

  document.addEventListener("DOMContentLoaded", () => {
    document.querySelectorAll("canvas[data-chart]").forEach(draw);
  });
})();
