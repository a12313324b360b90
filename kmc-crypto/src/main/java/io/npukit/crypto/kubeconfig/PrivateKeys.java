package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.KubeConfigException.invalid;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.RSAPrivateKey;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;

/** Turns a PEM private key into the JDK's own kind, and proves that it fits its certificate. */
final class PrivateKeys {
  private static final byte MESSAGE = 1;

  private PrivateKeys() {}

  static PrivateKey read(Pem pem, X509Certificate certificate) throws KubeConfigException {
    Pem.Block block = onlyKey(pem);
    byte[] der = Pem.base64(block.body, pem.subject);
    PrivateKey key;
    byte[] signature;
    try {
      key = fromPkcs8(block.type.equals("PRIVATE KEY") ? der : Legacy.toPkcs8(block.type, der));
      signature = sign(key);
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      throw invalid(
          pem.subject
              + " holds a key that is damaged or of an unsupported kind."
              + " Give an RSA, EC (P-256, P-384, P-521) or Ed25519 key in PKCS#1, SEC1 or PKCS#8.");
    }
    if (!verifies(certificate, key, signature)) {
      throw invalid(
          pem.subject
              + " does not match the client certificate."
              + " Give the key that it was issued for, and put it first in a chain.");
    }
    return key;
  }

  private static Pem.Block onlyKey(Pem pem) throws KubeConfigException {
    List<Pem.Block> keys =
        pem.blocks.stream().filter(block -> block.type.endsWith("PRIVATE KEY")).toList();
    if (keys.isEmpty()) {
      throw invalid(pem.subject + " holds no PEM block of a PRIVATE KEY. Give the key in PEM.");
    }
    if (keys.size() > 1) {
      throw invalid(pem.subject + " holds several private keys, which is ambiguous. Keep one.");
    }
    Pem.Block key = keys.get(0);
    if (key.type.startsWith("ENCRYPTED") || key.body.contains("Proc-Type:")) {
      throw invalid(
          pem.subject
              + " is protected by a passphrase, which a service cannot type."
              + " Remove it first: openssl pkey -in KEY -out PLAIN.");
    }
    return key;
  }

  private static PrivateKey fromPkcs8(byte[] der) throws GeneralSecurityException {
    InvalidKeySpecException failure = new InvalidKeySpecException();
    for (String algorithm : List.of("RSA", "EC", "Ed25519")) {
      try {
        PrivateKey key =
            KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(der));
        if (key instanceof RSAPrivateCrtKey rsa && hasOversizedPart(rsa)) {
          break;
        }
        return key;
      } catch (InvalidKeySpecException e) {
        failure = e;
      }
    }
    throw failure;
  }

  /** The JDK bounds only the modulus, and signing with a huge prime would take minutes. */
  private static boolean hasOversizedPart(RSAPrivateCrtKey key) {
    BigInteger modulus = key.getModulus();
    return Stream.of(
            key.getPrimeP(), key.getPrimeQ(), key.getPrimeExponentP(), key.getPrimeExponentQ())
        .anyMatch(part -> part.compareTo(modulus) > 0);
  }

  /** Fails for a curve that the JDK can name but not use. */
  private static byte[] sign(PrivateKey key) throws GeneralSecurityException {
    Signature signer = signatureFor(key);
    signer.initSign(key);
    signer.update(MESSAGE);
    return signer.sign();
  }

  private static boolean verifies(X509Certificate certificate, PrivateKey key, byte[] signature) {
    try {
      Signature verifier = signatureFor(key);
      verifier.initVerify(certificate.getPublicKey());
      verifier.update(MESSAGE);
      return verifier.verify(signature);
    } catch (GeneralSecurityException | RuntimeException e) {
      return false;
    }
  }

  private static Signature signatureFor(PrivateKey key) throws GeneralSecurityException {
    return Signature.getInstance(
        switch (key.getAlgorithm()) {
          case "RSA" -> "SHA256withRSA";
          case "EC" -> "SHA256withECDSA";
          default -> "Ed25519";
        });
  }

  /** A class of its own, so that a PKCS#8 key loads none of Bouncy Castle's ASN.1. */
  private static final class Legacy {
    static byte[] toPkcs8(String type, byte[] der) throws IOException {
      return switch (type) {
        case "RSA PRIVATE KEY" ->
            new PrivateKeyInfo(
                    new AlgorithmIdentifier(PKCSObjectIdentifiers.rsaEncryption, DERNull.INSTANCE),
                    RSAPrivateKey.getInstance(der))
                .getEncoded();
        case "EC PRIVATE KEY" -> {
          ECPrivateKey key = ECPrivateKey.getInstance(der);
          yield new PrivateKeyInfo(
                  new AlgorithmIdentifier(
                      X9ObjectIdentifiers.id_ecPublicKey, key.getParametersObject()),
                  key)
              .getEncoded();
        }
        default -> throw new IOException("Unsupported kind of key.");
      };
    }
  }
}
