package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.KubeConfigException.invalid;

import io.npukit.crypto.Secret;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;

/** A client certificate with its key, a token, or both. */
record User(
    List<X509Certificate> certificates,
    Optional<PrivateKey> key,
    Optional<Secret> token,
    Optional<Path> tokenFile) {
  private static final int MAX_TOKEN_LENGTH = 64 * 1024;
  private static final String REMEDY = "Give a client certificate with its key, or a token.";

  static User read(Section section, Material material, boolean keepTokenFile, List<String> warnings)
      throws KubeConfigException {
    refuse(section, "it runs a program, and the secret stays outside the sealed copy", "exec");
    refuse(section, "its tokens need a refresh that rewrites the file", "auth-provider");
    refuse(
        section,
        "impersonation keeps the stronger identity on the node",
        "as",
        "as-uid",
        "as-groups",
        "as-user-extra");
    refuse(section, "Kubernetes 1.19 removed basic authentication", "username", "password");

    Optional<Pem> certificate = material.pem(section, "client-certificate");
    Optional<Pem> key = material.pem(section, "client-key");
    if (certificate.isPresent() && key.isEmpty()) {
      throw invalid(
          "The " + section + " has a certificate without its key. Add client-key or its -data.");
    }
    if (key.isPresent() && certificate.isEmpty()) {
      throw invalid(
          "The "
              + section
              + " has a key without its certificate. Add client-certificate or its -data.");
    }
    Optional<Secret> token = token(section, material);
    if (certificate.isEmpty() && token.isEmpty()) {
      throw invalid("The " + section + " has no credential, and would be anonymous. " + REMEDY);
    }
    Optional<Path> link = Optional.empty();
    if (section.has("tokenFile")) {
      if (keepTokenFile) {
        link = Optional.of(material.path(section, "tokenFile"));
      } else {
        warnings.add(
            "The token of tokenFile is copied, and the copy goes stale when that file is rotated."
                + " Import again then.");
      }
    }
    if (certificate.isEmpty() || key.isEmpty()) {
      return new User(List.of(), Optional.empty(), token, link);
    }
    if (section.text("client-certificate").endsWith("kubelet-client-current.pem")) {
      warnings.add(
          "The kubelet rotates kubelet-client-current.pem, and a copy does not follow."
              + " Prefer an identity of the service's own.");
    }
    List<X509Certificate> chain = certificate.get().certificates();
    return new User(chain, Optional.of(PrivateKeys.read(key.get(), chain.get(0))), token, link);
  }

  private static void refuse(Section section, String reason, String... keys)
      throws KubeConfigException {
    for (String key : keys) {
      if (section.has(key)) {
        throw invalid(section.at(key) + " is refused: " + reason + ". Remove it. " + REMEDY);
      }
    }
  }

  private static Optional<Secret> token(Section section, Material material)
      throws KubeConfigException {
    boolean inFile = section.has("tokenFile");
    String token = inFile ? material.file(section, "tokenFile").strip() : section.text("token");
    if (token.isEmpty()) {
      return Optional.empty();
    }
    String subject = section.at(inFile ? "tokenFile" : "token");
    Material.refusePlaceholder(token, subject);
    if (token.length() > MAX_TOKEN_LENGTH) {
      throw invalid(subject + " gives a token of more than 64 KiB. Give the token alone.");
    }
    if (!token.chars().allMatch(character -> character > ' ' && character <= '~')) {
      throw invalid(
          subject
              + " gives a token with a space, a line break or a character outside ASCII."
              + " Give the token alone, on one line, without the word Bearer.");
    }
    return Optional.of(Secret.ofUtf8(token));
  }

  /** The JDK's keys may print their numbers. */
  @Override
  public String toString() {
    return "User[redacted]";
  }
}
