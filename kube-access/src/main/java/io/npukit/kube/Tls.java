package io.npukit.kube;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** The TLS context of one endpoint. It shares no session with any other. */
final class Tls {
  private final Endpoint endpoint;
  private final X509TrustManager trust;
  private final SSLContext context = SSLContext.getInstance("TLS");
  private volatile boolean askedForCertificate;

  Tls(Endpoint endpoint) throws GeneralSecurityException, IOException {
    this.endpoint = endpoint;
    this.trust = endpoint.insecure() ? new AnyServer() : trustOf(endpoint);
    context.init(new KeyManager[] {new OneKey()}, new TrustManager[] {trust}, null);
  }

  X509TrustManager trust() {
    return trust;
  }

  SSLSocketFactory sockets() {
    SSLSocketFactory plain = context.getSocketFactory();
    return endpoint.tlsServerName().isEmpty()
        ? plain
        : new NamedServerSockets(plain, endpoint.tlsServerName().get());
  }

  boolean hasPresentedCertificate() {
    return askedForCertificate && endpoint.clientKey().isPresent();
  }

  private static X509TrustManager trustOf(Endpoint endpoint)
      throws GeneralSecurityException, IOException {
    KeyStore anchors = null;
    if (!endpoint.authorities().isEmpty()) {
      anchors = KeyStore.getInstance("PKCS12");
      anchors.load(null, null);
      for (X509Certificate authority : endpoint.authorities()) {
        anchors.setCertificateEntry("authority-" + anchors.size(), authority);
      }
    }
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(anchors);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }

  /**
   * Offers our certificate whatever issuers the server lists. The JDK's own manager would hold it
   * back, and the request would go out as anonymous.
   */
  private final class OneKey extends X509ExtendedKeyManager {
    private static final String ALIAS = "client";

    @Override
    public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
      askedForCertificate = true;
      return endpoint.clientKey().isPresent() ? ALIAS : null;
    }

    @Override
    public String[] getClientAliases(String type, Principal[] issuers) {
      return new String[] {ALIAS};
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
      return endpoint.clientChain().toArray(X509Certificate[]::new);
    }

    @Override
    public @Nullable PrivateKey getPrivateKey(String alias) {
      return endpoint.clientKey().orElse(null);
    }

    @Override
    public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
      return null;
    }

    @Override
    public String[] getServerAliases(String type, Principal[] issuers) {
      return new String[0];
    }
  }

  /** For {@code insecure-skip-tls-verify}, which an import accepts only when told to. */
  private static final class AnyServer implements X509TrustManager {
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      throw new CertificateException("This is a client.");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
