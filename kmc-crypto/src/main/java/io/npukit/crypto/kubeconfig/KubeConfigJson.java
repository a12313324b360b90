package io.npukit.crypto.kubeconfig;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.npukit.crypto.Secret;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;

/** Writes what gets sealed: a KubeConfig of one context that refers to no file. */
final class KubeConfigJson {
  private static final String NAME = "imported";

  private KubeConfigJson() {}

  static Secret write(KubeConfig config) {
    JsonObject context = new JsonObject();
    context.addProperty("cluster", NAME);
    context.addProperty("user", NAME);

    JsonObject top = new JsonObject();
    top.addProperty("apiVersion", "v1");
    top.addProperty("kind", "Config");
    top.add("clusters", listOf("cluster", cluster(config)));
    top.add("users", listOf("user", user(config)));
    top.add("contexts", listOf("context", context));
    top.addProperty("current-context", NAME);
    return Secret.ofUtf8(top.toString());
  }

  private static JsonObject cluster(KubeConfig config) {
    JsonObject cluster = new JsonObject();
    cluster.addProperty("server", config.server().toString());
    config.tlsServerName().ifPresent(name -> cluster.addProperty("tls-server-name", name));
    if (config.insecure()) {
      cluster.addProperty("insecure-skip-tls-verify", true);
    }
    addCertificates(cluster, "certificate-authority-data", config.certificateAuthorities());
    return cluster;
  }

  private static JsonObject user(KubeConfig config) {
    JsonObject user = new JsonObject();
    addCertificates(user, "client-certificate-data", config.clientCertificates());
    config
        .clientKey()
        .map(key -> base64(Pem.write("PRIVATE KEY", key.getEncoded())))
        .ifPresent(data -> user.addProperty("client-key-data", data));
    config.token().ifPresent(token -> user.addProperty("token", token.revealUtf8()));
    return user;
  }

  private static void addCertificates(JsonObject to, String key, List<X509Certificate> all) {
    StringBuilder pem = new StringBuilder();
    for (X509Certificate certificate : all) {
      try {
        pem.append(Pem.write("CERTIFICATE", certificate.getEncoded()));
      } catch (CertificateEncodingException e) {
        throw new IllegalStateException("A certificate that was parsed has no encoding.", e);
      }
    }
    if (!all.isEmpty()) {
      to.addProperty(key, base64(pem.toString()));
    }
  }

  private static JsonArray listOf(String kind, JsonObject value) {
    JsonObject entry = new JsonObject();
    entry.addProperty("name", NAME);
    entry.add(kind, value);
    JsonArray list = new JsonArray();
    list.add(entry);
    return list;
  }

  private static String base64(String pem) {
    return Base64.getEncoder().encodeToString(pem.getBytes(US_ASCII));
  }
}
