package io.npukit.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;

/** What to ask of the API server. The path is encoded, and may have a query. */
record Request(String method, String path, Optional<JsonObject> body) {
  Request {
    if (!isPath(path)) {
      throw new IllegalArgumentException(
          "Expected an encoded path that starts with a slash, as KubeClient.path gives, got "
              + Names.printable(path));
    }
  }

  static Request get(String path) {
    return new Request("GET", path, Optional.empty());
  }

  Request with(Map<String, String> parameters) {
    String query = query(parameters);
    return new Request(method, path + (path.contains("?") ? query.replace('?', '&') : query), body);
  }

  String contentType() {
    return method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
  }

  static String query(Map<String, String> parameters) {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    new TreeMap<>(parameters).forEach((key, value) -> query.add(encode(key) + "=" + encode(value)));
    return query.toString();
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  @Override
  public String toString() {
    return method + " " + path.replaceFirst("\\?.*", "");
  }

  private static boolean isPath(String path) {
    try {
      return path.startsWith("/") && !path.startsWith("//") && new URI(path).getFragment() == null;
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
