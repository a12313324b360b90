package io.npukit.operator.webhook;

import io.npukit.crypto.kubeconfig.TlsIdentity;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.util.IPAddress;

/**
 * Issues P-256 certificates. The JDK signs, and Bouncy Castle only encodes, since the runnable jar
 * lacks its provider.
 */
final class Signer {
  /** For an API server whose clock is behind. */
  private static final Duration BACKDATING = Duration.ofHours(1);

  private Signer() {}

  static KeyPair newKeys() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    return generator.generateKeyPair();
  }

  /** Returns a CA's own certificate, in PEM. Its name tells it from the CA before it. */
  static String authority(KeyPair keys, Instant now, Duration life)
      throws GeneralSecurityException, IOException {
    X500Name name = new X500Name("CN=npukit-webhook-ca-" + now.getEpochSecond());
    ExtensionsGenerator extensions = new ExtensionsGenerator();
    extensions.addExtension(Extension.basicConstraints, true, new BasicConstraints(0));
    extensions.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
    V3TBSCertificateGenerator draft = draft(name, keys.getPublic(), now, life, extensions);
    return sign(draft, name, keys.getPrivate());
  }

  /** Returns the certificate of a server with a DNS name or an IP address, in PEM. */
  static String server(
      TlsIdentity authority, String host, PublicKey key, Instant now, Duration life)
      throws GeneralSecurityException, IOException {
    int kind = IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName;
    ExtensionsGenerator extensions = new ExtensionsGenerator();
    extensions.addExtension(Extension.basicConstraints, true, new BasicConstraints(false));
    extensions.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
    extensions.addExtension(
        Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth));
    extensions.addExtension(
        Extension.subjectAlternativeName, false, new GeneralNames(new GeneralName(kind, host)));
    X500Name issuer =
        X500Name.getInstance(authority.chain().get(0).getSubjectX500Principal().getEncoded());
    return sign(
        draft(new X500Name("CN=npukit-webhook"), key, now, life, extensions),
        issuer,
        authority.key());
  }

  /** Tells whether a certificate is one that {@link #server} gave for a host. */
  static boolean names(X509Certificate certificate, String host)
      throws GeneralSecurityException, IOException {
    // The JDK spells out an IPv6 address in its own way. A literal is not looked up.
    String name = IPAddress.isValid(host) ? InetAddress.getByName(host).getHostAddress() : host;
    Collection<List<?>> names = certificate.getSubjectAlternativeNames();
    return names != null && names.stream().anyMatch(entry -> name.equals(entry.get(1)));
  }

  private static V3TBSCertificateGenerator draft(
      X500Name subject, PublicKey key, Instant now, Duration life, ExtensionsGenerator extensions) {
    V3TBSCertificateGenerator draft = new V3TBSCertificateGenerator();
    draft.setSerialNumber(
        new ASN1Integer(new BigInteger(120, new SecureRandom()).add(BigInteger.ONE)));
    draft.setSubject(subject);
    draft.setSubjectPublicKeyInfo(SubjectPublicKeyInfo.getInstance(key.getEncoded()));
    draft.setStartDate(new Time(Date.from(now.minus(BACKDATING)), Locale.US));
    draft.setEndDate(new Time(Date.from(now.plus(life)), Locale.US));
    draft.setExtensions(extensions.generate());
    return draft;
  }

  private static String sign(V3TBSCertificateGenerator draft, X500Name issuer, PrivateKey key)
      throws GeneralSecurityException, IOException {
    AlgorithmIdentifier algorithm = new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);
    draft.setIssuer(issuer);
    draft.setSignature(algorithm);
    TBSCertificate content = draft.generateTBSCertificate();
    Signature signature = Signature.getInstance("SHA256withECDSA");
    signature.initSign(key);
    signature.update(content.getEncoded("DER"));
    ASN1Encodable[] parts = {content, algorithm, new DERBitString(signature.sign())};
    return TlsIdentity.pem("CERTIFICATE", new DERSequence(parts).getEncoded("DER"));
  }
}
