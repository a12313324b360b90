package io.npukit.kube;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What one source held when it was read, and the files that it was read from. */
record Login(
    Sources.Kind kind,
    String source,
    Endpoint endpoint,
    Optional<Token> token,
    String identity,
    List<Path> files) {
  /** Returns the validity of each certificate and token, the first to end first. */
  List<Validity> validities() {
    Stream<Validity> certificates =
        endpoint.clientChain().stream()
            .map(
                certificate ->
                    new Validity(
                        "client certificate",
                        Optional.of(certificate.getNotBefore().toInstant()),
                        certificate.getNotAfter().toInstant()));
    return Stream.concat(certificates, token.flatMap(Token::validity).stream())
        .sorted(Comparator.comparing(Validity::end))
        .toList();
  }

  /** Returns cause and remedy if a part of this has expired. */
  Optional<String> expiredAt(Instant now) {
    return validities().stream()
        .filter(validity -> validity.isOver(now))
        .findFirst()
        .map(validity -> expiryMessage(validity, now));
  }

  String expiryMessage(Validity validity, Instant now) {
    String remedy =
        switch (kind) {
          case IMPORT -> "Import a new KubeConfig with cert-importer";
          case FLAG, VARIABLE -> "Put new credentials in that file";
          case SERVICE_ACCOUNT -> "Check the node's clock, and that the kubelet renews the token";
        };
    return "The %s in %s %s at %s. %s; no restart is needed."
        .formatted(
            validity.what(),
            source,
            validity.isOver(now) ? "expired" : "expires",
            validity.end(),
            remedy);
  }

  /** Tells whether the two differ at most by a renewed token. */
  boolean canShareConnections(Login other) {
    return endpoint.equals(other.endpoint) && identity.equals(other.identity);
  }

  /** Makes text from the network fit for a message. */
  String quote(String text) {
    return Names.printable(token.map(secret -> secret.redact(text)).orElse(text));
  }

  @Override
  public String toString() {
    return "%s: server %s, identity %s".formatted(source, endpoint, identity);
  }
}
