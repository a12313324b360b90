package io.npukit.e2e.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.npukit.crypto.kubeconfig.TlsIdentity;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Json;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * An admission webhook that sees the operator's writes to Nodes, NPUNodes and pods, and holds each
 * until a test has judged it. So a test can act between any two of them.
 */
final class WriteGate implements AutoCloseable {
  private static final String PATH =
      "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/gate";
  private static final String PASSWORD = "not-secret";

  private final OperatorRig rig;
  private final HttpsServer server;
  private final Predicate<JsonObject> admits;
  private volatile boolean asked;

  /** Returns once the API server asks it. The predicate gets an AdmissionRequest at a time. */
  WriteGate(OperatorRig rig, Predicate<JsonObject> admits) throws Exception {
    this.rig = rig;
    this.admits = admits;
    KeyStore keys = selfSigned(rig.folder().resolve(UUID.randomUUID() + ".p12"));
    KeyManagerFactory managers = KeyManagerFactory.getInstance("SunX509");
    managers.init(keys, PASSWORD.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.createContext("/", this::review);
    server.start();
    register(TlsIdentity.pem("CERTIFICATE", keys.getCertificate("gate").getEncoded()));
  }

  @Override
  public void close() {
    rig.api().delete(PATH);
    server.stop(0);
  }

  private void register(String certificate) {
    rig.api()
        .apply(
            """
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingWebhookConfiguration
            metadata: {name: gate}
            webhooks:
            - name: gate.example.com
              admissionReviewVersions: [v1]
              sideEffects: None
              timeoutSeconds: 30
              clientConfig: {url: "https://127.0.0.1:%d/", caBundle: "%s"}
              matchConditions:
              - name: operator
                expression: request.userInfo.username == '%s' || request.dryRun
              rules:
              - apiGroups: ["", npukit.io]
                apiVersions: ["*"]
                operations: [CREATE, UPDATE, DELETE]
                resources: [nodes, pods, npunodes, npunodes/status]
            """
                .formatted(
                    server.getAddress().getPort(),
                    Base64.getEncoder().encodeToString(certificate.getBytes(UTF_8)),
                    OperatorRig.OPERATOR_USER));
    rig.await(
        "the API server to ask the gate",
        () -> {
          rig.api().create("/api/v1/nodes?dryRun=All", Api.yaml("metadata: {name: trial}"));
          return asked;
        });
  }

  private void review(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonObject review =
          JsonParser.parseString(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
              .getAsJsonObject();
      JsonObject request = review.remove("request").getAsJsonObject();
      asked = true;
      boolean allowed = KubeJson.text(request, "dryRun").equals("true") || admits.test(request);
      review.add("response", Json.object("uid", KubeJson.text(request, "uid"), "allowed", allowed));
      byte[] answer = review.toString().getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, answer.length);
      exchange.getResponseBody().write(answer);
    }
  }

  private static KeyStore selfSigned(Path file) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/keytool", "-keystore", file.toString()));
    String options =
        "-genkeypair -alias gate -keyalg EC -dname CN=gate -ext san=ip:127.0.0.1 -storepass ";
    command.addAll(List.of((options + PASSWORD).split(" ")));
    try (PluginProcess keytool = PluginProcess.start(command, Map.of())) {
      assertThat(keytool.awaitExit(OperatorRig.PATIENCE)).as(keytool.output()).isZero();
    }
    return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
  }
}
