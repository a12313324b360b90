package io.npukit.crypto.kubeconfig;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A key made at run time, with a self-signed certificate. */
record Identity(KeyPair keys, X509Certificate certificate, String certificatePem) {
  static final Instant START = Instant.parse("2020-01-01T00:00:00Z");
  static final Instant END = Instant.parse("2030-01-01T00:00:00Z");

  static Identity of(String name, String algorithm) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
      if (!algorithm.equals("Ed25519")) {
        generator.initialize(algorithm.equals("RSA") ? 2048 : 256);
      }
      KeyPair keys = generator.generateKeyPair();
      String signature =
          switch (algorithm) {
            case "RSA" -> "SHA256withRSA";
            case "EC" -> "SHA256withECDSA";
            default -> algorithm;
          };
      var subject = new X500Principal("CN=" + name);
      var holder =
          new JcaX509v3CertificateBuilder(
                  subject,
                  BigInteger.ONE,
                  Date.from(START),
                  Date.from(END),
                  subject,
                  keys.getPublic())
              .build(new JcaContentSignerBuilder(signature).build(keys.getPrivate()));
      return new Identity(
          keys,
          new JcaX509CertificateConverter().getCertificate(holder),
          Pem.write("CERTIFICATE", holder.getEncoded()));
    } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  String pkcs8() {
    return Pem.write("PRIVATE KEY", keys.getPrivate().getEncoded());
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
    return Pem.write(algorithm + " PRIVATE KEY", key.toASN1Primitive().getEncoded());
  }
}
