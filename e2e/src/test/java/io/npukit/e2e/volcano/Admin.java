package io.npukit.e2e.volcano;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.cluster.ControlPlane;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * The API server with full rights. It is quicker than kubectl and shares no code with the plugin.
 */
final class Admin {
  private static final Gson GSON = new Gson().newBuilder().serializeNulls().create();

  private final URI server;
  private final String token;
  private final HttpClient client;

  Admin(ControlPlane plane) throws IOException, GeneralSecurityException {
    server = plane.server();
    token = plane.kubectl("config", "view", "--raw", "-o=jsonpath={.users[0].user.token}");
    KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
    trusted.load(null, null);
    try (InputStream pem = Files.newInputStream(plane.certificateAuthority())) {
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        trusted.setCertificateEntry("ca" + trusted.size(), each);
      }
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    client = HttpClient.newBuilder().sslContext(tls).version(HttpClient.Version.HTTP_1_1).build();
  }

  /** Returns the map of strings at a path in an object; an absent one is empty. */
  static Map<String, String> strings(JsonObject object, String... path) {
    JsonObject at = object;
    for (String step : path) {
      at = at.has(step) ? at.getAsJsonObject(step) : new JsonObject();
    }
    Map<String, String> map = new TreeMap<>();
    at.asMap().forEach((key, value) -> map.put(key, value.getAsString()));
    return map;
  }

  /** Returns the text at a path in an object; an absent one is empty. */
  static String text(JsonObject object, String... path) {
    JsonElement at = object;
    for (String step : path) {
      at = at.getAsJsonObject().get(step);
      if (at == null) {
        return "";
      }
    }
    return at.getAsString();
  }

  Optional<JsonObject> find(String path) {
    HttpResponse<String> response = send("GET", path, "");
    return response.statusCode() == 404 ? Optional.empty() : Optional.of(body(response));
  }

  JsonObject get(String path) {
    return body(send("GET", path, ""));
  }

  /** The object is made of maps, lists, strings and numbers. */
  JsonObject create(String collection, Object object) {
    return body(send("POST", collection, GSON.toJson(object)));
  }

  void createIfAbsent(String collection, Object object) {
    HttpResponse<String> response = send("POST", collection, GSON.toJson(object));
    if (response.statusCode() != 409) {
      body(response);
    }
  }

  /** Sends a JSON merge patch, in which null removes a key. */
  void patch(String path, Object patch) {
    body(send("PATCH", path, GSON.toJson(patch)));
  }

  void delete(String path) {
    body(send("DELETE", path, ""));
  }

  private static JsonObject body(HttpResponse<String> response) {
    if (response.statusCode() / 100 != 2) {
      throw new AssertionError(response + ": " + response.body());
    }
    return JsonParser.parseString(response.body()).getAsJsonObject();
  }

  private HttpResponse<String> send(String method, String path, String body) {
    String type = method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
    HttpRequest request =
        HttpRequest.newBuilder(server.resolve(path))
            .timeout(Rig.PATIENCE)
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", type)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    try {
      return client.send(request, HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
