package io.npukit.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the kubelet gives a pod: two variables, and a folder with a token and a CA. */
final class ServiceAccount {
  private static final String FOLDER = "var/run/secrets/kubernetes.io/serviceaccount";

  private final List<Path> roots;
  private final String host;
  private final String port;

  ServiceAccount(List<Path> roots, Map<String, String> environment) {
    this.roots = roots;
    this.host = environment.getOrDefault("KUBERNETES_SERVICE_HOST", "").strip();
    this.port = environment.getOrDefault("KUBERNETES_SERVICE_PORT", "").strip();
  }

  /** Returns empty outside a pod, and in a pod that has no token mounted. */
  Optional<Login> read() throws CredentialException {
    Optional<Path> tokenFile = locate("token");
    if (tokenFile.isEmpty()) {
      return Optional.empty();
    }
    Path authorityFile = tokenFile.get().resolveSibling("ca.crt");
    Token token = Token.read(tokenFile.get());
    var endpoint =
        new Endpoint(
            server(),
            Optional.empty(),
            authorities(authorityFile),
            false,
            List.of(),
            Optional.empty());
    return Optional.of(
        new Login(
            Sources.Kind.SERVICE_ACCOUNT,
            "the pod's ServiceAccount",
            endpoint,
            Optional.of(token),
            token.subject().orElse("a token"),
            List.of(tokenFile.get(), authorityFile)));
  }

  Optional<String> namespace() {
    Optional<Path> file = locate("namespace");
    if (file.isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(new String(CredentialFiles.read(file.get()), UTF_8).strip())
          .filter(Names::isNamespace);
    } catch (CredentialException e) {
      // The namespace is a hint and no credential, so it must not stop a start.
      return Optional.empty();
    }
  }

  private Optional<Path> locate(String name) {
    if (host.isEmpty()) {
      return Optional.empty();
    }
    return roots.stream()
        .map(root -> root.resolve(FOLDER).resolve(name))
        .filter(file -> !CredentialFiles.isAbsent(file))
        .findFirst();
  }

  private URI server() throws CredentialException {
    int number = port.matches("[0-9]{1,5}") ? Integer.parseInt(port) : 0;
    if (number < 1 || number > 65535) {
      throw new CredentialException(
          "KUBERNETES_SERVICE_PORT is \"%s\". Set it to the API server's port."
              .formatted(Names.printable(port)));
    }
    String advice =
        "KUBERNETES_SERVICE_HOST is not a host name or an IP address. Set it to the API server's,"
            + " with no scheme and no port.";
    if (!host.matches("[A-Za-z0-9.:\\[\\]-]+")) {
      throw new CredentialException(advice);
    }
    try {
      // This constructor puts an IPv6 address in brackets.
      return new URI("https", null, host, number, null, null, null);
    } catch (URISyntaxException e) {
      throw new CredentialException(advice, false, e);
    }
  }

  private static List<X509Certificate> authorities(Path file) throws CredentialException {
    var content = new ByteArrayInputStream(CredentialFiles.read(file));
    List<X509Certificate> found;
    try {
      found =
          CertificateFactory.getInstance("X.509").generateCertificates(content).stream()
              .map(X509Certificate.class::cast)
              .toList();
    } catch (CertificateException e) {
      // The parser's message may quote the file, which might be a key put there by mistake.
      found = List.of();
    }
    if (found.isEmpty()) {
      throw new CredentialException(
          "%s holds no readable certificate. Check the ConfigMap kube-root-ca.crt."
              .formatted(file));
    }
    return found;
  }
}
