// A touch screen has no pointer, so a tap shows a name's tooltip at the foot of the page. The next tap hides it.
document.addEventListener("click", (event) => {
  const note = document.getElementById("definition") ?? document.body.appendChild(document.createElement("div"));
  note.id = "definition";
  note.textContent = event.target.closest(".result [title]")?.title ?? "";
});

// On a phone, a result lies below the boxes, off the screen.
function showResult(id) {
  const result = document.getElementById(id);
  if (result.getBoundingClientRect().top > 0.6 * window.innerHeight) {
    // Gradio draws the result a moment after it has come.
    setTimeout(() => result.scrollIntoView({ behavior: "smooth", block: "start" }), 100);
  }
}
