package io.npukit.e2e.cluster;

import io.npukit.testkit.cluster.ControlPlane;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.Base64;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;

/** A new key, and the control plane's certificate for it, in the PEM forms that users have. */
record KubeConfigFormsKey(KeyPair keys, String certificate) {
  /** What {@code openssl ecparam -genkey} writes before a P-256 key. */
  static final String EC_PARAMETERS =
      "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n";

  static KubeConfigFormsKey issue(ControlPlane plane, String user, String algorithm)
      throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
    if (!algorithm.equals("Ed25519")) {
      generator.initialize(algorithm.equals("RSA") ? 2048 : 256);
    }
    KeyPair keys = generator.generateKeyPair();
    return new KubeConfigFormsKey(
        keys, plane.issueClientCertificate(user, keys.getPublic(), Duration.ofHours(1)));
  }

  String pkcs8() {
    return pem("PRIVATE KEY", keys.getPrivate().getEncoded());
  }

  /** PKCS#1 for RSA, and SEC1 for EC. */
  String traditional() throws IOException {
    PrivateKeyInfo info = PrivateKeyInfo.getInstance(keys.getPrivate().getEncoded());
    ASN1Encodable key = info.parsePrivateKey();
    String algorithm = keys.getPrivate().getAlgorithm();
    if (algorithm.equals("EC")) {
      key =
          new ECPrivateKey(
              256,
              ECPrivateKey.getInstance(key).getKey(),
              info.getPrivateKeyAlgorithm().getParameters());
    }
    return pem(algorithm + " PRIVATE KEY", key.toASN1Primitive().getEncoded());
  }

  private static String pem(String type, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(type, body, type);
  }
}
