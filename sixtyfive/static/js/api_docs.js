// Starts Swagger UI on the API's page. Its requests go out as whoever is logged in, or with the
// token given under "Authorize".
const root = document.getElementById("api");

function addCsrfToken(request) {
  if (root.dataset.csrf) request.headers["X-CSRFToken"] = root.dataset.csrf;
  return request;
}

// Swagger UI leaves its text box without a name, and its code out of the keyboard's reach.
new MutationObserver(() => {
  for (const box of root.querySelectorAll("textarea")) box.ariaLabel = "Request body";
  for (const code of root.querySelectorAll("pre")) code.tabIndex = 0;
}).observe(root, { childList: true, subtree: true });

SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  defaultModelsExpandDepth: -1,
  docExpansion: "none",
  filter: true,
  // Its colours for numbers are too faint for WCAG AA.
  syntaxHighlight: false,
  tryItOutEnabled: true,
  requestInterceptor: addCsrfToken,
});
