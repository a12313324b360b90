package io.npukit.crypto.kubeconfig;

import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;

/** A chain of certificates, and the key of the first. Not a record, which would print the key. */
public final class TlsIdentity {
  private final List<X509Certificate> chain;
  private final PrivateKey key;

  private TlsIdentity(List<X509Certificate> chain, PrivateKey key) {
    this.chain = chain;
    this.key = key;
  }

  /**
   * Reads PEM texts, in the forms that a KubeConfig may have. Messages call them by the two names.
   *
   * @throws KubeConfigException if one is damaged, or the key is not the first certificate's
   */
  public static TlsIdentity read(String chainName, String chainPem, String keyName, String keyPem)
      throws KubeConfigException {
    List<X509Certificate> chain = new Pem(chainPem, chainName).certificates();
    return new TlsIdentity(chain, PrivateKeys.read(new Pem(keyPem, keyName), chain.get(0)));
  }

  /** Returns one PEM block, such as a {@code CERTIFICATE}. */
  public static String pem(String type, byte[] der) {
    return Pem.write(type, der);
  }

  /** Returns the certificates, in the order in which they were written. */
  public List<X509Certificate> chain() {
    return chain;
  }

  /** Returns the key of the first certificate. */
  public PrivateKey key() {
    return key;
  }
}
