// Replays the pictures and sentences that K-Means Lab recorded. Nothing is computed here.
"use strict";

const STOP_MS = 900;
const FADE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 350;
const LONGEST_PLAY_MS = 25000; // a playback of many stops goes faster

const pictures = JSON.parse(document.getElementById("pictures").textContent);
for (const image of document.images) pictures[image.dataset.picture] = image.src;

// Lays a shot's text, unseen, over its picture, so that it can be selected, found and read out.
function letter(figure, film, shot) {
  const layer = figure.querySelector(".lettering");
  layer.replaceChildren(...shot[2].map((index) => {
    const [text, transform, x, y, size, textLength] = film.letterings[index];
    const piece = document.createElementNS(layer.namespaceURI, "text");
    const attributes = { transform, x, y, textLength, "font-size": size, lengthAdjust: "spacingAndGlyphs" };
    for (const name in attributes) piece.setAttribute(name, attributes[name]);
    piece.textContent = text;
    return piece;
  }));
}

// A shot's key picture and its patch, decoded, so that they appear together and without a blink.
async function develop(film, [key, patch]) {
  const images = (patch === null ? [key] : [key, patch]).map((index) =>
    Object.assign(new Image(), { src: pictures[index], alt: index === key ? film.name : "" }));
  await Promise.allSettled(images.map((image) => image.decode()));
  const shot = Object.assign(document.createElement("div"), { className: "shot" });
  shot.append(...images);
  return shot;
}

function fadeIn(figure, shot, duration) {
  const earlier = [...figure.querySelectorAll(".shot")];
  earlier[earlier.length - 1].after(shot);
  shot.animate({ opacity: [0, 1] }, duration).finished.then(() => earlier.forEach((one) => one.remove()));
}

function drawCurve(polygon, stops) {
  const heights = stops.map((stop) => stop.height);
  const low = Math.min(...heights), range = Math.max(...heights) - low || 1;
  const points = heights.map((height, at) => `${at / (stops.length - 1)},${0.85 * (1 - (height - low) / range)}`);
  polygon.setAttribute("points", ["0,1", ...points, "1,1"].join(" "));
}

function setUp(scene) {
  const find = (selector) => scene.querySelector(selector);
  const { films, stops, opening } = JSON.parse(find("script").textContent);
  const figures = scene.querySelectorAll("figure");
  films.forEach((film, index) => {
    film.name = figures[index].querySelector("img").alt;
    letter(figures[index], film, film.shots[opening]);
  });
  if (!stops.length) return;

  const slider = find("input"), last = stops.length - 1;
  const pace = Math.min(STOP_MS, LONGEST_PLAY_MS / last);
  let at = stops.findIndex((stop) => stop.position === opening), timer = null;

  function narrate() {
    for (const part of ["heading", "sentence", "reading"]) find(`.${part}`).textContent = stops[at][part];
    slider.value = at;
    slider.setAttribute("aria-valuetext", stops[at].sentence);
    find(".back").setAttribute("aria-disabled", at === 0);
    find(".on").setAttribute("aria-disabled", at === last);
  }

  function show(wanted, fade) {
    if (wanted === at || !stops[wanted]) return;
    at = wanted;
    narrate();
    films.forEach(async (film, index) => {
      const shot = film.shots[stops[wanted].position];
      if (!shot) return; // this subject does not follow the playhead
      const developed = await develop(film, shot);
      if (wanted !== at) return;
      fadeIn(figures[index], developed, fade);
      letter(figures[index], film, shot);
    });
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    find(".play").textContent = "Play";
  }

  function advance() {
    show(at === last ? 0 : at + 1, Math.min(FADE_MS, pace / 2));
    if (at === last) pause();
  }

  function play() {
    timer = setInterval(advance, pace);
    find(".play").textContent = "Pause";
    advance();
  }

  find(".play").onclick = () => (timer === null ? play() : pause());
  find(".back").onclick = () => (pause(), show(at - 1, FADE_MS));
  find(".on").onclick = () => (pause(), show(at + 1, FADE_MS));
  slider.oninput = () => (pause(), show(slider.valueAsNumber, 0));
  addEventListener("beforeprint", pause);
  drawCurve(find("polygon"), stops);
  narrate();
  find(".transport").hidden = false;
}

// The window's own keys, which the notes speak of. They act on the slide that fills most of the screen.
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  const slides = [...document.querySelectorAll(".slide")];
  const shares = slides.map((slide) => {
    const { top, bottom, height } = slide.getBoundingClientRect();
    return (Math.min(bottom, innerHeight) - Math.max(top, 0)) / Math.min(height, innerHeight);
  });
  const at = shares.indexOf(Math.max(...shares));
  const turned = slides[at + { PageDown: 1, PageUp: -1 }[event.key]];
  const does = { ArrowLeft: ".back", ArrowRight: ".on", " ": ".play" }[event.key];
  const taken = event.target.matches(event.key === " " ? "button, summary" : "input");
  const buttons = does && !taken ? [...slides[at].querySelectorAll(does)].filter((one) => one.offsetParent) : [];
  buttons.forEach((button) => button.click());
  turned?.scrollIntoView();
  if (turned || buttons.length) event.preventDefault();
}

document.querySelectorAll(".scene").forEach(setUp);
addEventListener("keydown", onKey);
