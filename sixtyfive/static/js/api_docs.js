// Starts Swagger UI on the API's page. Its requests go out as whoever is logged in, or with the
// token given under "Authorize".
const root = document.getElementById("api");

function addCsrfToken(request) {
  if (root.dataset.csrf) request.headers["X-CSRFToken"] = root.dataset.csrf;
  return request;
}

SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  defaultModelsExpandDepth: -1,
  docExpansion: "none",
  filter: true,
  tryItOutEnabled: true,
  requestInterceptor: addCsrfToken,
});
