package io.npukit.testkit.cluster;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** The throwaway CA whose client certificates one API server accepts. Thread-safe. */
final class ClientAuthority {
  private static final String NAME = "npukit-test-client-ca";
  private static final Duration BACKDATING = Duration.ofMinutes(5);

  private final SecureRandom random = new SecureRandom();
  private final KeyPair keys;

  ClientAuthority() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      keys = generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new ClusterException("Cannot make a key for the client CA: " + e, e);
    }
  }

  /** Returns a certificate for the CA itself, in PEM. */
  String selfSigned() {
    return sign(NAME, keys.getPublic(), Duration.ofDays(365), true);
  }

  /** Returns a client's certificate, in PEM. */
  String issue(String user, PublicKey key, Duration life) {
    return sign(user, key, life, false);
  }

  private String sign(String subject, PublicKey key, Duration life, boolean authority) {
    Instant now = Instant.now();
    Instant end = now.plus(life);
    Instant start = (life.isNegative() ? end : now).minus(BACKDATING);
    var builder =
        new JcaX509v3CertificateBuilder(
            commonName(NAME),
            new BigInteger(100, random),
            Date.from(start),
            Date.from(end),
            commonName(subject),
            key);
    try {
      builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(authority));
      builder.addExtension(
          Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth));
      var signer = new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate());
      byte[] encoded = builder.build(signer).getEncoded();
      return "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
          .formatted(Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(encoded));
    } catch (IOException | OperatorCreationException e) {
      throw new ClusterException("Cannot sign a certificate for %s: %s".formatted(subject, e), e);
    }
  }

  private static X500Name commonName(String name) {
    return new X500NameBuilder().addRDN(BCStyle.CN, name).build();
  }
}
