// Types a line in. The whole line is in place from the start, so nothing moves as it appears.

const MS_PER_CHARACTER = 16;
const LONGEST_MS = 700;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const frames = new WeakMap();

export function typeIn(element, text, { delay = 0, instantly = false } = {}) {
  cancelAnimationFrame(frames.get(element));
  const finish = () => {
    element.classList.remove("typing");
    element.textContent = text;
  };
  if (instantly || reducedMotion.matches || document.hidden) return finish();

  const characters = [...text];
  const duration = Math.min(characters.length * MS_PER_CHARACTER, LONGEST_MS);
  const start = performance.now() + delay;
  const typed = document.createElement("span");
  const rest = Object.assign(document.createElement("span"), { className: "untyped" });
  element.classList.add("typing");
  element.replaceChildren(typed, rest);

  const draw = () => {
    const share = Math.max(performance.now() - start, 0) / duration;
    if (!(share < 1)) return finish();
    const count = Math.floor(share * characters.length);
    typed.textContent = characters.slice(0, count).join("");
    rest.textContent = characters.slice(count).join("");
    frames.set(element, requestAnimationFrame(draw));
  };
  draw();
}
