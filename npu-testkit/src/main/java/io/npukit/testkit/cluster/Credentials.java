package io.npukit.testkit.cluster;

import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.UUID;

/** The throwaway secrets of one control plane. */
final class Credentials {
  private final String adminToken = UUID.randomUUID().toString();

  String tokenFile() {
    return adminToken + ",admin,admin,system:masters\n";
  }

  /** Returns the admin's KubeConfig. The certificate's path is relative to the KubeConfig. */
  String kubeconfig(String address, String certificate) {
    return """
        apiVersion: v1
        kind: Config
        current-context: test
        clusters:
        - name: test
          cluster:
            server: https://%s
            tls-server-name: kubernetes
            certificate-authority: %s
        users:
        - name: admin
          user:
            token: %s
        contexts:
        - name: test
          context:
            cluster: test
            user: admin
        """
        .formatted(address, certificate, adminToken);
  }

  /** Returns a new key, in PEM, that signs the tokens of service accounts. */
  static String newSigningKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      byte[] key = generator.generateKeyPair().getPrivate().getEncoded();
      return "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
          .formatted(Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(key));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every Java runtime has RSA", e);
    }
  }
}
