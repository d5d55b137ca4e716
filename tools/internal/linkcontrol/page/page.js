const sampleSeconds = 0.5;
const shownSeconds = 60;
const margin = { left: 52, right: 16, top: 12, bottom: 22 };

// A figure is NaN where there was no packet to measure, and its line has a gap there.
const figures = {
  rate: (way) => (way.arrived_bytes * 8) / 1000 / sampleSeconds,
  delay: (way) => (way.arrived ? way.delay_ms : Number.NaN),
  drops: (way) => (100 * way.dropped) / way.sent,
};

const element = (id) => document.getElementById(id);
const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const written = (value) => (Number.isFinite(value) ? value.toFixed(1) : "–");

function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 3, 4, 6, 8, 10].find((step) => step * power >= value);
}

function drawAxes(pen, x, y, top) {
  pen.font = "13px system-ui, sans-serif";
  pen.fillStyle = colour("rule");
  for (const value of [0, top / 2, top]) pen.fillRect(margin.left, y(value), x(0) - margin.left, 1);
  pen.fillStyle = colour("faint");
  pen.textAlign = "right";
  for (const value of [0, top / 2, top]) pen.fillText(value, margin.left - 6, y(value) + 4);
  pen.textAlign = "center";
  for (const age of [60, 40, 20, 0]) pen.fillText(age ? `−${age} s` : "now", x(age), y(0) + 18);
}

function drawLine(pen, way, values, x, y) {
  pen.strokeStyle = colour(way);
  pen.lineWidth = 2;
  pen.setLineDash(way === "up" ? [5, 4] : []);
  pen.beginPath();
  values.forEach((value, i) => {
    const age = (values.length - 1 - i) * sampleSeconds;
    if (!Number.isFinite(values[i - 1])) pen.moveTo(x(age + sampleSeconds / 2), y(value));
    pen.lineTo(x(age), y(value));
  });
  pen.stroke();
}

function plot(section, figure, samples) {
  const up = samples.map((sample) => figure(sample.up));
  const down = samples.map((sample) => figure(sample.down));
  section.querySelector("output").textContent = `up ${written(up.at(-1))}, down ${written(down.at(-1))}`;

  const canvas = section.querySelector("canvas");
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const top = roundUp(Math.max(1, ...[...up, ...down].filter(Number.isFinite)));
  const width = canvas.clientWidth - margin.left - margin.right;
  const height = canvas.clientHeight - margin.top - margin.bottom;
  const x = (age) => margin.left + width * (1 - age / shownSeconds);
  const y = (value) => margin.top + height * (1 - value / top);
  drawAxes(pen, x, y, top);
  drawLine(pen, "down", down, x, y);
  drawLine(pen, "up", up, x, y);
}

function describe(state) {
  if (state.outage_seconds > 0) return `Cut for ${state.outage_seconds.toFixed(1)} s more.`;
  const count = state.clients.length;
  if (count === 0) return "No client has sent anything yet.";
  if (count === 1) return "1 client so far.";
  return `${count} clients so far. The plots are of all together.`;
}

async function refresh() {
  try {
    const state = await (await fetch("state")).json();
    element("status").textContent = describe(state);
    element("laid").textContent = state.conditions ? `In force: ${state.conditions}` : "As the link started.";
    for (const [id, figure] of Object.entries(figures)) plot(element(id), figure, state.samples);
  } catch {
    element("status").textContent = "The link does not answer. Is it still running?";
  }
  setTimeout(refresh, sampleSeconds * 1000);
}

async function send(method, path, body) {
  try {
    const answer = await fetch(path, { method, body });
    element("problem").textContent = await answer.text();
  } catch {
    element("problem").textContent = "The link does not answer.";
  }
}

function sendOnSubmit(method, path) {
  const form = element(path);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const given = [...form.elements].filter((field) => field.name && field.value);
    const pairs = given.map((field) => `${field.name}: ${field.value}${field.dataset.unit ?? ""}`);
    send(method, path, `{${pairs.join(", ")}}`);
  });
}

sendOnSubmit("PUT", "conditions");
sendOnSubmit("POST", "outage");
element("conditions").addEventListener("reset", () => send("DELETE", "conditions"));
refresh();
