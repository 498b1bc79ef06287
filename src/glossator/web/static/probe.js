import { api, asker, make, onSubmit, percent } from "./shared.js";

export function probeView(view) {
  const [form, ask] = [view.querySelector("form"), asker(view, undefined, true)];

  function draw(job) {
    const running = job.state === "running";
    form.querySelector("button").disabled = running;
    form.querySelector("[role=status]").textContent = running
      ? `Decoder ${Math.max(job.decoders, 1)} of ${job.vectors.length + 1}: ${percent(job.fraction)}`
      : `Compares ${job.vectors.join(", ")} and spelling alone`;
    if (running) setTimeout(() => ask(api("probe"), draw), 1000);
    if (job.error) throw new Error(job.error);
    if (job.state !== "done") return [];
    return [
      make("p", {}, make("a", { href: "api/probe/report", download: "probe.html" }, "Save the report")),
      make("iframe.card", { src: "api/probe/report", title: "The probe's report" }),
    ];
  }

  onSubmit(form, ({ steps }) => ask(api("probe", { steps: Number(steps) }), draw));
  ask(api("probe"), draw);
}
