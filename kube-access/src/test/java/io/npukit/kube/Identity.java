package io.npukit.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A key made for one test, and a self-signed certificate for it. */
record Identity(KeyPair keys, X509Certificate certificate) {
  static Identity client(String name) throws Exception {
    return client(name, Duration.ofDays(360));
  }

  static Identity client(String name, Duration life) throws Exception {
    return create(name, life, new GeneralName(GeneralName.dNSName, "client"));
  }

  static Identity server(int nameType, String name) throws Exception {
    return create("server", Duration.ofDays(1), new GeneralName(nameType, name));
  }

  static Identity loopbackServer() throws Exception {
    return server(GeneralName.iPAddress, "127.0.0.1");
  }

  String certificatePem() throws GeneralSecurityException {
    return pem("CERTIFICATE", certificate.getEncoded());
  }

  /** Returns the fields of a KubeConfig's user. */
  String asUser() throws GeneralSecurityException {
    return "client-certificate-data: %s, client-key-data: %s"
        .formatted(
            base64(certificatePem()), base64(pem("PRIVATE KEY", keys.getPrivate().getEncoded())));
  }

  static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  static String jwt(String subject, Instant issued, Duration life) {
    String claims =
        "{\"sub\":\"%s\",\"iat\":%d,\"exp\":%d}"
            .formatted(subject, issued.getEpochSecond(), issued.plus(life).getEpochSecond());
    return "e30.%s.unsigned"
        .formatted(Base64.getUrlEncoder().withoutPadding().encodeToString(claims.getBytes(UTF_8)));
  }

  private static Identity create(String name, Duration life, GeneralName alternative)
      throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    KeyPair keys = generator.generateKeyPair();
    X500Name subject = new X500Name("CN=" + name);
    Instant start = Instant.now().minusSeconds(60);
    var signed =
        new JcaX509v3CertificateBuilder(
                subject,
                BigInteger.ONE,
                Date.from(start),
                Date.from(start.plus(life)),
                subject,
                keys.getPublic())
            .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(alternative))
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()));
    return new Identity(keys, new JcaX509CertificateConverter().getCertificate(signed));
  }

  private static String pem(String type, byte[] content) {
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
        .formatted(type, Base64.getMimeEncoder().encodeToString(content), type);
  }
}
