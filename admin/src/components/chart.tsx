import {
  BarController,
  BarElement,
  CategoryScale,
  Chart as ChartJs,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js';
import { useEffect, useRef, type ReactNode } from 'react';

ChartJs.register(BarController, BarElement, LineController, LineElement, PointElement);
ChartJs.register(CategoryScale, LinearScale, Filler, Tooltip);

interface ChartProps {
  type: 'bar' | 'line';
  name: string;
  points: { label: string; value: number }[];
  unit?: '%';
}

function draw(canvas: HTMLCanvasElement, type: ChartProps['type'], unit = ''): ChartJs {
  const style = getComputedStyle(canvas);
  const [accent, wash, line, quiet] = ['accent', 'accent-wash', 'line', 'quiet'].map((name) =>
    style.getPropertyValue(`--${name}`),
  );
  const ticks = { color: quiet, font: { family: style.fontFamily, size: 11 } };
  return new ChartJs(canvas, {
    type,
    data: { datasets: [] },
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: 'en-GB',
      interaction: { mode: 'index', intersect: false },
      elements: {
        bar: { backgroundColor: accent, borderRadius: 2 },
        line: { borderColor: accent, backgroundColor: wash, borderWidth: 2, fill: true },
        point: { backgroundColor: accent, radius: 2 },
      },
      plugins: { tooltip: { displayColors: false, callbacks: { label: (item) => item.formattedValue + unit } } },
      scales: {
        x: { grid: { display: false }, ticks: { ...ticks, maxRotation: 0, maxTicksLimit: 6, autoSkipPadding: 16 } },
        y: {
          beginAtZero: true,
          max: unit ? 100 : undefined,
          border: { display: false },
          grid: { color: line },
          ticks: {
            ...ticks,
            precision: 0,
            maxTicksLimit: type === 'line' ? 5 : 3,
            callback: (value) => value.toLocaleString('en-GB') + unit,
          },
        },
      },
    },
  });
}

export function Chart({ type, name, points, unit }: ChartProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<ChartJs>(null);

  useEffect(() => {
    chart.current = draw(canvas.current!, type, unit);
    return () => chart.current?.destroy();
  }, [type, unit]);

  useEffect(() => {
    if (!chart.current) return;
    chart.current.data = {
      labels: points.map(({ label }) => label),
      datasets: [{ data: points.map(({ value }) => value) }],
    };
    chart.current.update();
  }, [points]);

  const spoken = points.filter(({ value }) => value > 0).map(({ label, value }) => `${label}: ${value}${unit ?? ''}`);
  return (
    <div className={`chart chart--${type}`}>
      <canvas ref={canvas} role="img" aria-label={`${name}. ${spoken.join('; ') || 'None'}`} />
    </div>
  );
}
